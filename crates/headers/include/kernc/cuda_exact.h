/* What rounding loses, for results that must round once although they take several steps. */
#ifndef __KERNC_CUDA_EXACT_H__
#define __KERNC_CUDA_EXACT_H__
#include <host_defines.h>

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

/* x + y less its rounded value, exactly. */
__KERNC_BOTH double __kernc_sum_error(double __x, double __y) {
  double __sum = __x + __y;
  return __builtin_fabs(__x) < __builtin_fabs(__y) ? __x - (__sum - __y) : __y - (__sum - __x);
}

/* Takes a number rounded to nearest to the one that `__mode` gives. `__error` has the sign of what
   the rounding lost, and NaN stands for nothing. A number's bits count its magnitude. */
template <class __Bits> __KERNC_BOTH __Bits __kernc_redirect(__Bits __bits, double __error, cudaRoundMode __mode) {
  if (__mode == cudaRoundNearest) return __bits;
  bool __is_negative = __bits >> (8 * sizeof __bits - 1);
  double __missing = __is_negative ? -__error : __error;
  bool __is_outward = __mode == (__is_negative ? cudaRoundMinInf : cudaRoundPosInf);
  return __is_outward ? __bits + (__missing > 0) : __bits - (__missing < 0);
}

/* Rounds to odd: an inexact result gets its last bit set. Rounding that to a type with at least two
   bits fewer gives what rounding the exact value would. */
template <class __Bits, class __T> __KERNC_BOTH __T __kernc_make_odd(__T __nearest, double __error) {
  __Bits __bits = __kernc_redirect(__builtin_bit_cast(__Bits, __nearest), __error, cudaRoundZero);
  return __builtin_bit_cast(__T, __bits | (__builtin_fabs(__error) > 0));
}
__KERNC_BOTH double __kernc_odd_sum(double __x, double __y) {
  return __kernc_make_odd<unsigned long long>(__x + __y, __kernc_sum_error(__x, __y));
}
__KERNC_BOTH float __kernc_odd_float(double __x) { return __kernc_make_odd<unsigned>((float)__x, __x - (float)__x); }
template <class __Int> __KERNC_BOTH float __kernc_odd_float_of_int(__Int __x) {
  return __kernc_odd_float(sizeof __x < 8 ? __x : __kernc_odd_sum(__x - (__x & 2047), __x & 2047));
}

/* Truncates to the nearest value of an integer type. NaN gives 0, or the top bit alone in 64 bits. */
template <class __Int> __KERNC_BOTH __Int __kernc_saturate(float __x) {
  const bool __is_signed = (__Int)-1 < 0;
  const unsigned long long __top = 1ull << (8 * sizeof(__Int) - 1);
  const __Int __least = __is_signed ? __top : 0;
  if (__x != __x) return sizeof(__Int) == 8 ? __top : 0;
  return __x <= __least ? __least : __x >= (__is_signed ? 1.0f : 2.0f) * __top ? (__Int)~__least : (__Int)__x;
}

#endif
