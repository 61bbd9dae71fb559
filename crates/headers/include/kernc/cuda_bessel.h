/* Bessel functions. The host's C library has its own J and Y. */

struct __kernc_bessel { double __j, __y; };

/* J and Y of order 0 or 1, from Hankel's expansion. It is exact enough from x = 25 on. */
__KERNC_DEVICE __kernc_bessel __kernc_hankel(int __n, double __x) {
  if (__builtin_isinf(__x)) return {0, 0};
  double __term = 1, __p = 1, __q = 0;
  for (int __k = 1; __k < 24; __k++) {
    __term *= (4 * __n - (2 * __k - 1) * (2 * __k - 1)) / (8 * __k * __x);
    if (__k & 1) __q += __term;
    else __p += __term = -__term;
  }
  double __sum = sin(__x) + cos(__x), __difference = sin(__x) - cos(__x), __scale = 0.5641895835477563 / sqrt(__x);
  double __cos = __n ? __difference : __sum, __sin = __n ? -__sum : __difference;
  return {__scale * (__p * __cos - __q * __sin), __scale * (__p * __sin + __q * __cos)};
}

/* J of order n by Miller's downward recurrence, and Y of order 0 or 1 by Neumann's series. */
__KERNC_DEVICE __kernc_bessel __kernc_miller(int __n, double __x) {
  double __above = 0, __j = 1, __wanted = 0, __total = 0, __series = 0, __top = fmax((double)__n, __x);
  for (long __k = __top + 20 + 12 * cbrt(__top); __k > 0; __k--) {
    double __pairs = __k / 2, __alternating = __k & 2 ? -__j : __j;
    if (__k == __n) __wanted = __j;
    if (__k % 2 == 0) __total += 2 * __j;
    if (__k > 1 && __k % 2 == __n) __series += __alternating / __pairs * (__n ? __k / (__pairs + 1) : 2);
    double __below = 2 * __k / __x * __j - __above, __scale = 1 / fmax(1.0, fabs(__below));
    __above = __j * __scale, __j = __below * __scale, __wanted *= __scale, __total *= __scale, __series *= __scale;
  }
  if (__n == 0) __wanted = __j;
  double __y = (log(__x / 2) + 0.5772156649015329 - __n) * __wanted - __series - (__n ? __j / __x : 0);
  return {__wanted / (__total + __j), 0.6366197723675814 * __y / (__total + __j)};
}

/* J, or Y if `__is_y` is set. Recurring upward is stable for Y, and for J while n < x. */
__KERNC_DEVICE double __kernc_bessel_of(int __n, double __x, bool __is_y) {
  if (__n < 0 || !(__x >= 0)) return __builtin_nan("");
  if (__x < 1e-290) {
    if (!__is_y) return __n ? __x / 2 * (__n == 1) : 1;
    return 0.6366197723675814 * (__n ? -1 / (__n == 1 ? fabs(__x) : 0) : log(__x) - 0.11593151565841244);
  }
  if (!__is_y && (__x < 25 || __n >= __x)) return __kernc_miller(__n, __x).__j;
  double __below = 0, __value = 0;
  for (int __k = __n == 1; __k <= __n && !__builtin_isinf(__value); __k++) {
    double __next = 2.0 * (__k - 1) / __x * __value - __below;
    if (__k < 2) {
      __kernc_bessel __first = __x < 25 ? __kernc_miller(__k, __x) : __kernc_hankel(__k, __x);
      __next = __is_y ? __first.__y : __first.__j;
    }
    __below = __value, __value = __next;
  }
  return __value;
}

/* I of order 0 or 1, by its power series, whose terms all have one sign. */
__KERNC_BOTH double __kernc_modified_bessel(int __n, double __x) {
  double __term = __n ? __x / 2 : 1, __sum = __term;
  for (int __k = 1; __k < 2 || fabs(__term) > 1e-17 * fabs(__sum); __k++)
    __sum += __term *= __x / (2 * __k) * (__x / (2 * (__k + __n)));
  return __sum;
}

#define __KERNC_BESSEL(T, f)                                                            \
  __KERNC_DEVICE T jn##f(int __n, T __x) {                                              \
    return (__x < 0 && __n & 1 ? -1 : 1) * __kernc_bessel_of(__n, fabs(__x), false);    \
  }                                                                                     \
  __KERNC_DEVICE T yn##f(int __n, T __x) { return __kernc_bessel_of(__n, __x, true); }  \
  __KERNC_DEVICE T j0##f(T __x) { return jn##f(0, __x); }                               \
  __KERNC_DEVICE T j1##f(T __x) { return jn##f(1, __x); }                               \
  __KERNC_DEVICE T y0##f(T __x) { return yn##f(0, __x); }                               \
  __KERNC_DEVICE T y1##f(T __x) { return yn##f(1, __x); }                               \
  __KERNC_BOTH T cyl_bessel_i0##f(T __x) { return __kernc_modified_bessel(0, __x); }    \
  __KERNC_BOTH T cyl_bessel_i1##f(T __x) { return __kernc_modified_bessel(1, __x); }
__KERNC_BESSEL(float, f)
__KERNC_BESSEL(double, )
