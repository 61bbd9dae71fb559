/* Arithmetic that rounds up, down or toward zero. Only PTX has instructions for it. Other devices round to
   nearest, so each function finds on which side of that result the exact one lies. */
#include <kernc/cuda_exact.h>

/* A number with the sign of x * y + z - r, where r is near x * y + z. */
__KERNC_DEVICE double __kernc_fma_error(double __x, double __y, double __z, double __r) {
  if (__x == 0 || __y == 0 || !__builtin_isfinite(__x) || !__builtin_isfinite(__y)) return __x * __y + __z - __r;
  if (__z == 0 && fabs(__r) > 0x1p-900) return fma(__x, __y, -__r);
  /* With the product scaled to about 1, nothing that matters overflows or underflows. */
  int __x_power, __y_power;
  __x = frexp(__x, &__x_power), __y = frexp(__y, &__y_power);
  double __addend = ldexp(__z, -__x_power - __y_power), __high = fma(__x, __y, 0.0);
  if (fabs(__addend) > 0x1p200) return __z - __r == 0 ? __high : __z - __r;
  if (__z != 0 && fabs(__addend) < 0x1p-200) __addend = copysign(0x1p-200, __z);
  double __low = fma(__x, __y, -__high), __rest = __addend + __low;
  double __excess = __high + __rest - ldexp(__r, -__x_power - __y_power);
  return __excess + __kernc_sum_error(__high, __rest) + __kernc_sum_error(__addend, __low);
}

template <class __T, class __Bits, cudaRoundMode __mode> struct __kernc_directed {
  /* A sum that cancels exactly is -0 when rounding down, which negating twice gives. */
  static constexpr __T __sign = __mode == cudaRoundMinInf ? -1 : 1;

  static __device__ __T __round(__T __r, double __error) {
    return __builtin_bit_cast(__T, __kernc_redirect(__builtin_bit_cast(__Bits, __r), __error, __mode));
  }
  static __device__ __T __add(__T __x, __T __y) {
    __T __r = __sign * (__sign * __x + __sign * __y);
    return __round(__r, (sizeof __r == 4 ? (double)__x + __y - __r : 0) + __kernc_sum_error(__x, __y));
  }
  static __device__ __T __mul(__T __x, __T __y) { return __round(__x * __y, __kernc_fma_error(__x, __y, 0, __x * __y)); }
  /* In double, since OpenCL rounds only that type's quotients and roots correctly. */
  static __device__ __T __div(double __x, double __y) {
    __T __r = __x / __y;
    return __round(__r, (__y < 0 ? 1 : -1) * __kernc_fma_error(__r, __y, 0, __x));
  }
  static __device__ __T __sqrt(double __x) {
    __T __r = sqrt(__x);
    return __round(__r, -__kernc_fma_error(__r, __r, 0, __x));
  }
  static __device__ __T __fma(__T __x, __T __y, __T __z) {
    __T __r = __sign * fma(__sign * __x, __y, __sign * __z);
    return __round(__r, __kernc_fma_error(__x, __y, __z, __r));
  }
};

#define __KERNC_ROUNDED_3(T, kind, name, instruction, result)                             \
  __KERNC_DEVICE T name(T __x, T __y, T __z) {                                            \
    __KERNC_PTX(T, kind, instruction " %0, %1, %2, %3;", kind(__x), kind(__y), kind(__z)) \
    return result;                                                                        \
  }
#define __KERNC_DIRECTED(T, Bits, kind, prefix, fma, mode, rounding, how)                                          \
  typedef __kernc_directed<T, Bits, rounding> __kernc_##T##mode;                                                   \
  __KERNC_ROUNDED_2(T, kind, prefix##add##mode, "add" how, __kernc_##T##mode::__add(__x, __y))                     \
  __KERNC_ROUNDED_2(T, kind, prefix##mul##mode, "mul" how, __kernc_##T##mode::__mul(__x, __y))                     \
  __KERNC_ROUNDED_2(T, kind, prefix##div##mode, "div" how, __kernc_##T##mode::__div(__x, __y))                     \
  __KERNC_ROUNDED_1(T, kind, prefix##rcp##mode, "rcp" how, __kernc_##T##mode::__div(1, __x))                       \
  __KERNC_ROUNDED_1(T, kind, prefix##sqrt##mode, "sqrt" how, __kernc_##T##mode::__sqrt(__x))                       \
  __KERNC_ROUNDED_3(T, kind, fma##mode, "fma" how, __kernc_##T##mode::__fma(__x, __y, __z))                        \
  __KERNC_DEVICE T prefix##sub##mode(T __x, T __y) { return prefix##add##mode(__x, -__y); }
/* The IEEE form never flushes subnormal numbers. */
#define __KERNC_DIRECTION(mode, rounding, how)                                                           \
  __KERNC_DIRECTED(float, unsigned, "f", __f, __fmaf, mode, rounding, how __KERNC_FTZ ".f32")            \
  __KERNC_DIRECTED(double, unsigned long, "d", __d, __fma, mode, rounding, how ".f64")                   \
  __KERNC_ROUNDED_3(float, "f", __fmaf_ieee##mode, "fma" how ".f32", __fmaf##mode(__x, __y, __z))
__KERNC_DIRECTION(_rz, cudaRoundZero, ".rz")
__KERNC_DIRECTION(_ru, cudaRoundPosInf, ".rp")
__KERNC_DIRECTION(_rd, cudaRoundMinInf, ".rm")
__KERNC_ROUNDED_3(float, "f", __fmaf_ieee_rn, "fma.rn.f32", __fmaf_rn(__x, __y, __z))
