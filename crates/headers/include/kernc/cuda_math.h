/* CUDA's additions to <math.h>, on both sides. */

/* The C library has these from C23 on. */
#if !__GLIBC_PREREQ(2, 41)
/* The argument is reduced exactly, so that the results at whole numbers and halves are exact. */
static inline double sinpi(double __x) {
  double __near = remainder(__x, 2.0), __size = fabs(__near);
  if (__size == 0 || __size == 1) return copysign(0.0, __x);
  return copysign(sin(3.141592653589793 * (__size > 0.5 ? 1 - __size : __size)), __near);
}
static inline double cospi(double __x) { return sinpi(0.5 - fabs(remainder(__x, 2.0))); }
static inline float sinpif(float __x) { return sinpi((double)__x); }
static inline float cospif(float __x) { return cospi((double)__x); }
#endif
#if !__GLIBC_PREREQ(2, 42)
static inline double rsqrt(double __x) { return 1 / sqrt(__x); }
static inline float rsqrtf(float __x) { return rsqrt((double)__x); }
#endif

/* Halley's method on erf, or on erfc where `__complement` is set, from the guess `__x`. */
__KERNC_BOTH double __kernc_invert_erf(double __x, double __target, bool __complement) {
  for (int __step = 0; __step < 3; __step++) {
    double __excess = __complement ? __target - erfc(__x) : erf(__x) - __target;
    double __root = exp(0.5 * __x * __x), __newton = __excess * __root * __root * 0.886226925452758;
    __x -= __newton / (1 + __x * __newton);
  }
  return __x;
}
/* erfcinv for 0 <= y <= 0.5. The guess comes from erfc(x) ~ exp(-x * x) / sqrt(pi * (x * x + 1)). */
__KERNC_BOTH double __kernc_erfc_tail(double __y) {
  if (__y == 0) return __builtin_inf();
  double __log = -log(__y);
  return __kernc_invert_erf(sqrt(__log - 0.5 * log(3.141592653589793 * __log + 0.4)), __y, true);
}
__KERNC_BOTH double erfinv(double __y) {
  if (fabs(__y) < 0.5) return __kernc_invert_erf(__y * 0.886226925452758, __y, false);
  return copysign(__kernc_erfc_tail(1 - fabs(__y)), __y);
}
__KERNC_BOTH double erfcinv(double __y) { return __y < 0.5 ? __kernc_erfc_tail(__y) : erfinv(1 - __y); }
__KERNC_BOTH double normcdf(double __x) { return 0.5 * erfc(-0.7071067811865476 * __x); }
__KERNC_BOTH double normcdfinv(double __p) { return -1.4142135623730951 * erfcinv(2 * __p); }
__KERNC_BOTH double rcbrt(double __x) { return 1 / cbrt(__x); }
/* Where erfc would underflow, a few levels of its continued fraction are exact enough. */
__KERNC_BOTH double erfcx(double __x) {
  if (__x < -27) return __builtin_inf();
  if (__x < 10) return exp(__x * __x) * erfc(__x) * (1 + fma(__x, __x, -__x * __x));
  double __fraction = __x;
  for (int __k = 16; __k > 0; __k--) __fraction = __x + 0.5 * __k / __fraction;
  return 0.5641895835477563 / __fraction;
}
__KERNC_BOTH float erfcxf(float __x) { return erfcx((double)__x); }
__KERNC_BOTH float erfinvf(float __y) { return erfinv((double)__y); }
__KERNC_BOTH float erfcinvf(float __y) { return erfcinv((double)__y); }
__KERNC_BOTH float normcdff(float __x) { return normcdf((double)__x); }
__KERNC_BOTH float normcdfinvf(float __p) { return normcdfinv((double)__p); }
__KERNC_BOTH float rcbrtf(float __x) { return 1 / cbrtf(__x); }

#define __KERNC_EXTRA_MATH(T, f)                                                                               \
  __KERNC_BOTH void sincospi##f(T __x, T *__sin, T *__cos) { *__sin = sinpi##f(__x), *__cos = cospi##f(__x); } \
  __KERNC_BOTH T rhypot##f(T __x, T __y) { return 1 / hypot##f(__x, __y); }                                    \
  __KERNC_BOTH T norm3d##f(T __x, T __y, T __z) { return hypot##f(hypot##f(__x, __y), __z); }                  \
  __KERNC_BOTH T rnorm3d##f(T __x, T __y, T __z) { return 1 / norm3d##f(__x, __y, __z); }                      \
  __KERNC_BOTH T norm4d##f(T __x, T __y, T __z, T __w) { return hypot##f(norm3d##f(__x, __y, __z), __w); }     \
  __KERNC_DEVICE T norm##f(int __count, const T *__v) {                                                        \
    double __length = 0;                                                                                       \
    for (int __i = 0; __i < __count; __i++) __length = hypot(__length, (double)__v[__i]);                      \
    return __length;                                                                                           \
  }                                                                                                            \
  __KERNC_DEVICE T rnorm##f(int __count, const T *__v) { return 1 / norm##f(__count, __v); }                   \
  __KERNC_BOTH T rnorm4d##f(T __x, T __y, T __z, T __w) { return 1 / norm4d##f(__x, __y, __z, __w); }
__KERNC_EXTRA_MATH(float, f)
__KERNC_EXTRA_MATH(double, )

#define __KERNC_FLOAT_OVERLOAD(name) __KERNC_BOTH float name(float __x) { return name##f(__x); }
__KERNC_FLOAT_OVERLOAD(rsqrt) __KERNC_FLOAT_OVERLOAD(rcbrt) __KERNC_FLOAT_OVERLOAD(exp10)
__KERNC_FLOAT_OVERLOAD(sinpi) __KERNC_FLOAT_OVERLOAD(cospi) __KERNC_FLOAT_OVERLOAD(erfinv)
__KERNC_FLOAT_OVERLOAD(erfcinv) __KERNC_FLOAT_OVERLOAD(normcdf) __KERNC_FLOAT_OVERLOAD(normcdfinv)
__KERNC_FLOAT_OVERLOAD(erfcx)
__KERNC_BOTH void sincos(float __x, float *__sin, float *__cos) { sincosf(__x, __sin, __cos); }
__KERNC_BOTH void sincospi(float __x, float *__sin, float *__cos) { sincospif(__x, __sin, __cos); }

#define __KERNC_MIN_MAX(prefix, T, X, Y)                                                 \
  __KERNC_BOTH T prefix##min(X __x, Y __y) { return (T)__x < (T)__y ? (T)__x : (T)__y; } \
  __KERNC_BOTH T prefix##max(X __x, Y __y) { return (T)__x > (T)__y ? (T)__x : (T)__y; }
#define __KERNC_MIXED_MIN_MAX(T)               \
  __KERNC_MIN_MAX(, T, T, T)                   \
  __KERNC_MIN_MAX(, unsigned T, unsigned T, T) \
  __KERNC_MIN_MAX(, unsigned T, T, unsigned T) \
  __KERNC_MIN_MAX(, unsigned T, unsigned T, unsigned T)
__KERNC_MIXED_MIN_MAX(int)
__KERNC_MIXED_MIN_MAX(long)
__KERNC_MIXED_MIN_MAX(long long)
__KERNC_MIN_MAX(u, unsigned, unsigned, unsigned)
__KERNC_MIN_MAX(ll, long long, long long, long long)
__KERNC_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)

#define __KERNC_REAL_MIN_MAX(T, f, X, Y)                                   \
  __KERNC_BOTH T min(X __x, Y __y) { return __builtin_fmin##f(__x, __y); } \
  __KERNC_BOTH T max(X __x, Y __y) { return __builtin_fmax##f(__x, __y); }
__KERNC_REAL_MIN_MAX(float, f, float, float)
__KERNC_REAL_MIN_MAX(double, , double, double)
__KERNC_REAL_MIN_MAX(double, , float, double)
__KERNC_REAL_MIN_MAX(double, , double, float)
