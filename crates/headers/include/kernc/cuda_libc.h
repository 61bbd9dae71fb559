/* The device's twins of the C library's functions. The C++ library's constexpr overloads, such as
   std::sqrt(float) and std::isnan, already work on both sides. */

#define __KERNC_MATH1(name)                                                    \
  __KERNC_DEVICE float name##f(float __x) { return __builtin_##name##f(__x); } \
  __KERNC_DEVICE double name(double __x) { return __builtin_##name(__x); }
__KERNC_MATH1(acos) __KERNC_MATH1(acosh) __KERNC_MATH1(asin) __KERNC_MATH1(asinh) __KERNC_MATH1(atan)
__KERNC_MATH1(atanh) __KERNC_MATH1(cbrt) __KERNC_MATH1(ceil) __KERNC_MATH1(cos) __KERNC_MATH1(cosh)
__KERNC_MATH1(erf) __KERNC_MATH1(erfc) __KERNC_MATH1(exp) __KERNC_MATH1(exp2) __KERNC_MATH1(expm1)
__KERNC_MATH1(fabs) __KERNC_MATH1(floor) __KERNC_MATH1(lgamma) __KERNC_MATH1(log) __KERNC_MATH1(log10)
__KERNC_MATH1(log1p) __KERNC_MATH1(log2) __KERNC_MATH1(logb) __KERNC_MATH1(nearbyint) __KERNC_MATH1(rint)
__KERNC_MATH1(round) __KERNC_MATH1(sin) __KERNC_MATH1(sinh) __KERNC_MATH1(sqrt) __KERNC_MATH1(tan)
__KERNC_MATH1(tanh) __KERNC_MATH1(tgamma) __KERNC_MATH1(trunc)

#define __KERNC_MATH2(name)                                                                    \
  __KERNC_DEVICE float name##f(float __x, float __y) { return __builtin_##name##f(__x, __y); } \
  __KERNC_DEVICE double name(double __x, double __y) { return __builtin_##name(__x, __y); }
__KERNC_MATH2(atan2) __KERNC_MATH2(copysign) __KERNC_MATH2(fdim) __KERNC_MATH2(fmax) __KERNC_MATH2(fmin)
__KERNC_MATH2(fmod) __KERNC_MATH2(hypot) __KERNC_MATH2(nextafter) __KERNC_MATH2(pow)
__KERNC_MATH2(remainder)

#define __KERNC_OTHER_MATH(T, f)                                                                       \
  __KERNC_DEVICE T fma##f(T __x, T __y, T __z) { return __builtin_fma##f(__x, __y, __z); }             \
  __KERNC_DEVICE T ldexp##f(T __x, int __n) { return __builtin_ldexp##f(__x, __n); }                   \
  __KERNC_DEVICE T scalbn##f(T __x, int __n) { return __builtin_scalbn##f(__x, __n); }                 \
  __KERNC_DEVICE T scalbln##f(T __x, long __n) {                                                       \
    return scalbn##f(__x, __n > INT_MAX ? INT_MAX : __n < INT_MIN ? INT_MIN : (int)__n);               \
  }                                                                                                    \
  __KERNC_DEVICE T frexp##f(T __x, int *__n) { return __builtin_frexp##f(__x, __n); }                  \
  __KERNC_DEVICE T modf##f(T __x, T *__whole) { return __builtin_modf##f(__x, __whole); }              \
  __KERNC_DEVICE T remquo##f(T __x, T __y, int *__n) { return __builtin_remquo##f(__x, __y, __n); }    \
  __KERNC_DEVICE void sincos##f(T __x, T *__sin, T *__cos) { __builtin_sincos##f(__x, __sin, __cos); } \
  __KERNC_DEVICE int ilogb##f(T __x) { return __builtin_ilogb##f(__x); }                               \
  __KERNC_DEVICE long lrint##f(T __x) { return __builtin_lrint##f(__x); }                              \
  __KERNC_DEVICE long lround##f(T __x) { return __builtin_lround##f(__x); }                            \
  __KERNC_DEVICE long long llrint##f(T __x) { return __builtin_llrint##f(__x); }                       \
  __KERNC_DEVICE long long llround##f(T __x) { return __builtin_llround##f(__x); }                     \
  __KERNC_DEVICE T nan##f(const char *) { return __builtin_nan##f(""); }                               \
  __KERNC_DEVICE int __isnan##f(T __x) { return __builtin_isnan(__x); }                                \
  __KERNC_DEVICE int __isinf##f(T __x) { return __builtin_isinf(__x); }                                \
  __KERNC_DEVICE int __finite##f(T __x) { return __builtin_isfinite(__x); }                            \
  __KERNC_DEVICE int __signbit##f(T __x) { return __builtin_signbit(__x) != 0; }                       \
  __KERNC_DEVICE T exp10##f(T __x) { return __kernc_exp10(__x); }                                      \
  __KERNC_DEVICE T rsqrt##f(T __x) { return __kernc_rsqrt(__x); }                                      \
  __KERNC_DEVICE T sinpi##f(T __x) { return __kernc_sinpi(__x); }                                      \
  __KERNC_DEVICE T cospi##f(T __x) { return __kernc_cospi(__x); }
__KERNC_OTHER_MATH(float, f)
__KERNC_OTHER_MATH(double, )

__KERNC_DEVICE int abs(int __x) { return __x < 0 ? 0u - __x : __x; }
__KERNC_DEVICE long labs(long __x) { return __x < 0 ? 0ul - __x : __x; }
__KERNC_DEVICE long long llabs(long long __x) { return labs(__x); }

__KERNC_DEVICE void *memcpy(void *__to, const void *__from, size_t __size) {
  __builtin_memcpy(__to, __from, __size);
  return __to;
}
__KERNC_DEVICE void *memset(void *__to, int __byte, size_t __size) {
  __builtin_memset(__to, __byte, __size);
  return __to;
}

/* The C++ library's overloads that are not constexpr. */
namespace std {
__KERNC_DEVICE long abs(long __x) { return ::labs(__x); }
__KERNC_DEVICE long long abs(long long __x) { return ::llabs(__x); }
__KERNC_DEVICE float frexp(float __x, int *__n) { return ::frexpf(__x, __n); }
__KERNC_DEVICE float modf(float __x, float *__whole) { return ::modff(__x, __whole); }
__KERNC_DEVICE float remquo(float __x, float __y, int *__n) { return ::remquof(__x, __y, __n); }
}
