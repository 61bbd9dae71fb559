/* A 16-bit floating point type, its pair, and all their functions. It is read once for __half and once
   for __nv_bfloat16: __KERNC_TYPE spells the types, and __KERNC_NAME the functions named after them.

   __KERNC_PTX_TYPE is its name in PTX, and __KERNC_PTX_COMPUTES whether the target has its arithmetic.
   Otherwise that is done in float, which has more than twice the digits, so rounding twice does no harm. */
#include <kernc/cuda_exact.h>

#define __ONE __KERNC_TYPE()
#define __TWO __KERNC_TYPE(2)
#define __WIDEN __KERNC_NAME(__kernc_widen_, )
#define __NARROW __KERNC_NAME(__kernc_narrow_, )
#define __FROM_BITS __KERNC_NAME(__ushort_as_, )

struct __align__(2) __ONE {
  unsigned short __x;

  __ONE() = default;
  __host__ __device__ constexpr __ONE(const __KERNC_TYPE(_raw) &__raw) : __x(__raw.x) {}
  __host__ __device__ __ONE(float __v) : __x(__NARROW(__v)) {}
  __host__ __device__ __ONE(double __v) : __x(__NARROW(__kernc_odd_float(__v))) {}
#define __EACH(Int) __host__ __device__ __ONE(Int __v) : __x(__NARROW(__kernc_odd_float_of_int(__v))) {}
  __EACH(int) __EACH(long) __EACH(long long) __EACH(unsigned) __EACH(unsigned long) __EACH(unsigned long long)
#undef __EACH

  __host__ __device__ operator float() const { return __WIDEN(__x); }
  __host__ __device__ operator __KERNC_TYPE(_raw)() const volatile { return {__x}; }
  __host__ __device__ __ONE &operator=(const __KERNC_TYPE(_raw) &__raw) { return __x = __raw.x, *this; }
  __host__ __device__ void operator=(const __KERNC_TYPE(_raw) &__raw) volatile { __x = __raw.x; }
};

struct __align__(4) __TWO {
  __ONE x, y;

  __TWO() = default;
  __host__ __device__ constexpr __TWO(const __ONE &__low, const __ONE &__high) : x(__low), y(__high) {}
  __host__ __device__ __TWO(const __KERNC_TYPE(2_raw) &__raw) { x.__x = __raw.x, y.__x = __raw.y; }
  __host__ __device__ operator __KERNC_TYPE(2_raw)() const { return {x.__x, y.__x}; }
};

/* Conversions. */

__KERNC_BOTH __ONE __FROM_BITS(unsigned short __bits) { return __KERNC_TYPE(_raw){__bits}; }
__KERNC_BOTH __ONE __KERNC_NAME(__short_as_, )(short __bits) { return __FROM_BITS(__bits); }
__KERNC_BOTH unsigned short __KERNC_NAME(__, _as_ushort)(__ONE __a) { return __a.__x; }
__KERNC_BOTH short __KERNC_NAME(__, _as_short)(__ONE __a) { return __a.__x; }
__KERNC_BOTH float __KERNC_NAME(__, 2float)(__ONE __a) { return __a; }
__KERNC_BOTH __ONE __KERNC_NAME(__float2, )(float __v) { return __v; }
__KERNC_BOTH __ONE __KERNC_NAME(__double2, )(double __v) { return __v; }
__KERNC_BOTH signed char __KERNC_NAME(__, 2char_rz)(__ONE __a) { return __kernc_saturate<signed char>(__a); }
__KERNC_BOTH unsigned char __KERNC_NAME(__, 2uchar_rz)(__ONE __a) { return __kernc_saturate<unsigned char>(__a); }

#define __INTEGER(name, Int, mode, whole)                                                                     \
  __KERNC_BOTH Int __KERNC_NAME(__, 2##name##mode)(__ONE __a) { return __kernc_saturate<Int>(whole(__a)); }   \
  __KERNC_BOTH __ONE __KERNC_NAME(__##name##2, mode)(Int __v) {                                               \
    return __KERNC_NAME(__float2, mode)(__kernc_odd_float_of_int(__v));                                       \
  }
#define __EACH(mode, rounding, whole)                                                     \
  __KERNC_BOTH __ONE __KERNC_NAME(__float2, mode)(float __v) {                            \
    unsigned short __nearest = __NARROW(__v);                                             \
    return __FROM_BITS(__kernc_redirect(__nearest, __v - __WIDEN(__nearest), rounding));  \
  }                                                                                       \
  __INTEGER(short, short, mode, whole) __INTEGER(ushort, unsigned short, mode, whole)     \
  __INTEGER(int, int, mode, whole) __INTEGER(uint, unsigned, mode, whole)                 \
  __INTEGER(ll, long long, mode, whole) __INTEGER(ull, unsigned long long, mode, whole)
__EACH(_rn, cudaRoundNearest, __builtin_rintf)
__EACH(_rz, cudaRoundZero, __builtin_truncf)
__EACH(_ru, cudaRoundPosInf, __builtin_ceilf)
__EACH(_rd, cudaRoundMinInf, __builtin_floorf)
#undef __EACH
#undef __INTEGER

__KERNC_BOTH __TWO __KERNC_NAME(make_, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__KERNC_BOTH __TWO __KERNC_NAME(__halves2, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__KERNC_BOTH __TWO __KERNC_NAME(__floats2, 2_rn)(float __a, float __b) { return {__a, __b}; }
__KERNC_BOTH __TWO __KERNC_NAME(__float2, 2_rn)(float __v) { return {__v, __v}; }
__KERNC_BOTH __TWO __KERNC_NAME(__float22, 2_rn)(float2 __v) { return {__v.x, __v.y}; }
__KERNC_BOTH float2 __KERNC_NAME(__, 22float2)(__TWO __a) { return {__a.x, __a.y}; }
__KERNC_BOTH float __low2float(__TWO __a) { return __a.x; }
__KERNC_BOTH float __high2float(__TWO __a) { return __a.y; }
__KERNC_BOTH __ONE __KERNC_NAME(__low2, )(__TWO __a) { return __a.x; }
__KERNC_BOTH __ONE __KERNC_NAME(__high2, )(__TWO __a) { return __a.y; }
__KERNC_BOTH __TWO __KERNC_NAME(__low2, 2)(__TWO __a) { return {__a.x, __a.x}; }
__KERNC_BOTH __TWO __KERNC_NAME(__high2, 2)(__TWO __a) { return {__a.y, __a.y}; }
__KERNC_BOTH __TWO __KERNC_NAME(__lows2, 2)(__TWO __a, __TWO __b) { return {__a.x, __b.x}; }
__KERNC_BOTH __TWO __KERNC_NAME(__highs2, 2)(__TWO __a, __TWO __b) { return {__a.y, __b.y}; }
__KERNC_BOTH __TWO __lowhigh2highlow(__TWO __a) { return {__a.y, __a.x}; }

/* Arithmetic. Each macro defines a function of single numbers and its twin for pairs. */

__KERNC_BOTH bool __hisnan(__ONE __a) { return __builtin_isnan((float)__a); }
__KERNC_BOTH int __hisinf(__ONE __a) { return __builtin_isinf_sign((float)__a); }
__KERNC_BOTH __TWO __hisnan2(__TWO __a) { return {(float)__hisnan(__a.x), (float)__hisnan(__a.y)}; }

#define __UNARY(one, two, result)                      \
  __KERNC_BOTH __ONE one(__ONE __a) { return result; } \
  __KERNC_BOTH __TWO two(__TWO __a) { return {one(__a.x), one(__a.y)}; }
__UNARY(__hneg, __hneg2, __FROM_BITS(__a.__x ^ 0x8000))
__UNARY(__habs, __habs2, __FROM_BITS(__a.__x & 0x7fff))
__UNARY(__kernc_to_unit, __kernc_to_unit, (float)__a > 1 ? 1.0f : (float)__a > 0 ? (float)__a : 0.0f)
__UNARY(hrcp, h2rcp, 1 / (float)__a)
__UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrt((float)__a))
__UNARY(htanh_approx, h2tanh_approx, __builtin_tanhf(__a))
#define __EACH(name, f) __UNARY(h##name, h2##name, __builtin_##name##f((float)__a))
__EACH(ceil, f) __EACH(floor, f) __EACH(rint, f) __EACH(trunc, f) __EACH(sqrt, f)
/* In float, a few of these would fall on the wrong side of a tie. */
__EACH(sin, ) __EACH(cos, ) __EACH(tanh, ) __EACH(exp, ) __EACH(exp2, ) __EACH(exp10, )
__EACH(log, ) __EACH(log2, ) __EACH(log10, )
#undef __EACH
#undef __UNARY

#define __BINARY(one, two, result)                                \
  __KERNC_BOTH __ONE one(__ONE __a, __ONE __b) { return result; } \
  __KERNC_BOTH __TWO two(__TWO __a, __TWO __b) { return {one(__a.x, __b.x), one(__a.y, __b.y)}; }
/* Returns what a PTX instruction makes of the bits of these arguments. */
#define __BITS(x) __builtin_bit_cast(unsigned, x)
#define __COMPUTE(T, Bits, kind, text, ...)                                                           \
  __KERNC_IF_PTX(__KERNC_PTX_COMPUTES, Bits __bits; __asm__(text : "=" kind(__bits) : __VA_ARGS__); \
                 return __builtin_bit_cast(T, __bits);)
#define __ROUNDED(one, two, op, instruction)                                                                          \
  __KERNC_BOTH __ONE one(__ONE __a, __ONE __b) {                                                                      \
    __COMPUTE(__ONE, unsigned short, "h", instruction __KERNC_PTX_TYPE " %0, %1, %2;", "h"(__a.__x), "h"(__b.__x))    \
    return (float)__a op (float)__b;                                                                                  \
  }                                                                                                                   \
  __KERNC_BOTH __TWO two(__TWO __a, __TWO __b) {                                                                      \
    __COMPUTE(__TWO, unsigned, "r", instruction __KERNC_PTX_TYPE "x2 %0, %1, %2;", "r"(__BITS(__a)), "r"(__BITS(__b))) \
    return {one(__a.x, __b.x), one(__a.y, __b.y)};                                                                    \
  }
#define __EACH(name, op)                                        \
  __ROUNDED(__h##name, __h##name##2, op, #name ".")             \
  __ROUNDED(__h##name##_rn, __h##name##2_rn, op, #name ".rn.")  \
  __BINARY(__h##name##_sat, __h##name##2_sat, __kernc_to_unit(__h##name(__a, __b)))
__EACH(add, +) __EACH(sub, -) __EACH(mul, *)
#undef __ROUNDED
__BINARY(__hdiv, __h2div, (float)__a / (float)__b)
#undef __EACH
/* Of two equal numbers, `bits` picks between zeros: +0 counts as the greater. */
#define __EACH(name, op, bits)                                                         \
  __BINARY(name, name##2, (float)__a == (float)__b ? __FROM_BITS(__a.__x bits __b.__x) \
                          : (float)__a op (float)__b || __hisnan(__b) ? __a : __b)     \
  __BINARY(name##_nan, name##2_nan, __hisnan(__a) || __hisnan(__b) ? __FROM_BITS(0x7fff) : name(__a, __b))
__EACH(__hmax, >, &) __EACH(__hmin, <, |)
#undef __EACH
#undef __BINARY

__KERNC_BOTH __ONE __hfma(__ONE __a, __ONE __b, __ONE __c) {
  __COMPUTE(__ONE, unsigned short, "h", "fma.rn." __KERNC_PTX_TYPE " %0, %1, %2, %3;", "h"(__a.__x), "h"(__b.__x), "h"(__c.__x))
  return __kernc_odd_sum((double)__a * (double)__b, __c);
}
__KERNC_BOTH __TWO __hfma2(__TWO __a, __TWO __b, __TWO __c) {
  __COMPUTE(__TWO, unsigned, "r", "fma.rn." __KERNC_PTX_TYPE "x2 %0, %1, %2, %3;", "r"(__BITS(__a)), "r"(__BITS(__b)),
            "r"(__BITS(__c)))
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
}
#undef __COMPUTE
#undef __BITS
#define __EACH(T, name, n)                                                                                   \
  __KERNC_BOTH T name##_sat(T __a, T __b, T __c) { return __kernc_to_unit(name(__a, __b, __c)); }            \
  __KERNC_BOTH T name##_relu(T __a, T __b, T __c) { return __hmax##n##_nan(name(__a, __b, __c), T()); }
__EACH(__ONE, __hfma, ) __EACH(__TWO, __hfma2, 2)
#undef __EACH

/* a * b + c, where each pair is a complex number. */
__KERNC_BOTH __TWO __hcmadd(__TWO __a, __TWO __b, __TWO __c) {
  return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
          __hfma(__a.x, __b.y, __hfma(__a.y, __b.x, __c.y))};
}

/* Comparisons. Those that end in `u` also hold for NaN. */

#define __EACH(name, result)                                                          \
  __KERNC_BOTH bool __h##name(__ONE __a, __ONE __b) {                                 \
    float __x = __a, __y = __b;                                                       \
    return result;                                                                    \
  }                                                                                   \
  __KERNC_BOTH unsigned __h##name##2_mask(__TWO __a, __TWO __b) {                     \
    return __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u; \
  }                                                                                   \
  __KERNC_BOTH __TWO __h##name##2(__TWO __a, __TWO __b) {                             \
    return {(float)__h##name(__a.x, __b.x), (float)__h##name(__a.y, __b.y)};          \
  }                                                                                   \
  __KERNC_BOTH bool __hb##name##2(__TWO __a, __TWO __b) { return !~__h##name##2_mask(__a, __b); }
__EACH(eq, __x == __y) __EACH(equ, !(__x < __y || __x > __y))
__EACH(ne, __x < __y || __x > __y) __EACH(neu, __x != __y)
__EACH(lt, __x < __y) __EACH(ltu, !(__x >= __y))
__EACH(le, __x <= __y) __EACH(leu, !(__x > __y))
__EACH(gt, __x > __y) __EACH(gtu, !(__x <= __y))
__EACH(ge, __x >= __y) __EACH(geu, !(__x < __y))
#undef __EACH

/* Operators, which the including header defines unless the program has turned them off. */

#define __KERNC_OPERATOR(T, op, name)                                               \
  __KERNC_BOTH T operator op(const T &__a, const T &__b) { return name(__a, __b); } \
  __KERNC_BOTH T &operator op##=(T &__a, const T &__b) { return __a = name(__a, __b); }
#define __KERNC_STEP(T, op, name, one)                                 \
  __KERNC_BOTH T &operator op(T &__a) { return __a = name(__a, one); } \
  __KERNC_BOTH T operator op(T &__a, int) {                            \
    T __old = __a;                                                     \
    return op __a, __old;                                              \
  }
#define __KERNC_ORDER(T, op, name) __KERNC_BOTH bool operator op(const T &__a, const T &__b) { return name(__a, __b); }
#define __KERNC_OPERATORS(T, n, all, divide, one)                                                    \
  __KERNC_OPERATOR(T, +, __hadd##n) __KERNC_OPERATOR(T, -, __hsub##n)                                \
  __KERNC_OPERATOR(T, *, __hmul##n) __KERNC_OPERATOR(T, /, divide)                                   \
  __KERNC_STEP(T, ++, __hadd##n, one) __KERNC_STEP(T, --, __hsub##n, one)                            \
  __KERNC_ORDER(T, ==, all##eq##n) __KERNC_ORDER(T, !=, all##neu##n) __KERNC_ORDER(T, <, all##lt##n) \
  __KERNC_ORDER(T, <=, all##le##n) __KERNC_ORDER(T, >, all##gt##n) __KERNC_ORDER(T, >=, all##ge##n)  \
  __KERNC_BOTH T operator+(const T &__a) { return __a; }                                             \
  __KERNC_BOTH T operator-(const T &__a) { return __hneg##n(__a); }

/* Atomics and shuffles, which work on the bits. */

#ifdef __CUDACC__
#define __SHUFFLE(T, Bits, name, Lane)                                                        \
  __KERNC_DEVICE T name##_sync(unsigned __mask, T __v, Lane __lane, int __width = warpSize) { \
    unsigned __bits = __builtin_bit_cast(Bits, __v);                                          \
    return __builtin_bit_cast(T, (Bits)name##_sync(__mask, __bits, __lane, __width));         \
  }                                                                                           \
  __KERNC_DEVICE T name(T __v, Lane __lane, int __width = warpSize) {                         \
    return __builtin_bit_cast(T, (Bits)name((unsigned)__builtin_bit_cast(Bits, __v), __lane, __width)); \
  }
#define __ATOM(T, Bits, kind, type, target)                                                                \
  if (__kernc_on_ptx())                                                                                    \
    if (__KERNC_PTX_COMPUTES && __KERNC_PTX_TARGET >= target) {                                            \
      Bits __bits = __builtin_bit_cast(Bits, __v);                                                         \
      __asm__ volatile("atom%@1.add.noftz." type " %0, [%1], %0;" : "+" kind(__bits) : "l"(__p));          \
      return __builtin_bit_cast(T, __bits);                                                                \
    }
#define __EACH(T, Bits, add, ...)                                         \
  __KERNC_ATOMIC_LOOP(atomicAdd, T, Bits, add(__old, __v), __ATOM(T, Bits, __VA_ARGS__)) \
  __SHUFFLE(T, Bits, __shfl, int) __SHUFFLE(T, Bits, __shfl_up, unsigned) \
  __SHUFFLE(T, Bits, __shfl_xor, int) __SHUFFLE(T, Bits, __shfl_down, unsigned)
__EACH(__ONE, unsigned short, __hadd, "h", __KERNC_PTX_TYPE, 70)
__EACH(__TWO, unsigned, __hadd2, "r", __KERNC_PTX_TYPE "x2", 60)
#undef __EACH
#undef __ATOM
#undef __SHUFFLE
#endif

#undef __FROM_BITS
#undef __NARROW
#undef __WIDEN
#undef __TWO
#undef __ONE
#undef __KERNC_PTX_COMPUTES
#undef __KERNC_PTX_TYPE
#undef __KERNC_TYPE
#undef __KERNC_NAME
