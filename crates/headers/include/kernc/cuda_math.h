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

/* kernc/math defines these. The host's C library has its own Bessel functions J and Y. */
#define __KERNC_EXTRA(side, name)                                      \
  side float name##f(float __x) { return __kernc_math_##name(__x); } \
  side double name(double __x) { return __kernc_math_##name(__x); }
__KERNC_EXTRA(__KERNC_BOTH, erfinv) __KERNC_EXTRA(__KERNC_BOTH, erfcinv) __KERNC_EXTRA(__KERNC_BOTH, erfcx)
__KERNC_EXTRA(__KERNC_BOTH, normcdf) __KERNC_EXTRA(__KERNC_BOTH, normcdfinv) __KERNC_EXTRA(__KERNC_BOTH, rcbrt)
__KERNC_EXTRA(__KERNC_BOTH, cyl_bessel_i0) __KERNC_EXTRA(__KERNC_BOTH, cyl_bessel_i1)
__KERNC_EXTRA(__KERNC_DEVICE, j0) __KERNC_EXTRA(__KERNC_DEVICE, j1)
__KERNC_EXTRA(__KERNC_DEVICE, y0) __KERNC_EXTRA(__KERNC_DEVICE, y1)

#define __KERNC_EXTRA_MATH(T, f)                                                                               \
  __KERNC_BOTH void sincospi##f(T __x, T *__sin, T *__cos) { *__sin = sinpi##f(__x), *__cos = cospi##f(__x); } \
  __KERNC_DEVICE T jn##f(int __n, T __x) { return __kernc_math_jn(__n, __x); }                                 \
  __KERNC_DEVICE T yn##f(int __n, T __x) { return __kernc_math_yn(__n, __x); }                                 \
  __KERNC_BOTH T rhypot##f(T __x, T __y) { return __kernc_math_rhypot(__x, __y); }                             \
  __KERNC_BOTH T norm3d##f(T __x, T __y, T __z) { return __kernc_math_norm3d(__x, __y, __z); }                 \
  __KERNC_BOTH T rnorm3d##f(T __x, T __y, T __z) { return __kernc_math_rnorm3d(__x, __y, __z); }               \
  __KERNC_BOTH T norm4d##f(T __x, T __y, T __z, T __w) { return __kernc_math_norm4d(__x, __y, __z, __w); }     \
  __KERNC_BOTH T rnorm4d##f(T __x, T __y, T __z, T __w) { return __kernc_math_rnorm4d(__x, __y, __z, __w); }   \
  __KERNC_DEVICE T norm##f(int __count, const T *__v) {                                                        \
    T __length = 0;                                                                                            \
    for (int __i = 0; __i < __count; __i++) __length = hypot##f(__length, __v[__i]);                           \
    return __length;                                                                                           \
  }                                                                                                            \
  __KERNC_DEVICE T rnorm##f(int __count, const T *__v) { return 1 / norm##f(__count, __v); }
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
