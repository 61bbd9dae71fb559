/* Logarithms and the inverse hyperbolic functions. */
#ifndef __KERNC_MATH_LOGARITHM_H__
#define __KERNC_MATH_LOGARITHM_H__
#include <kernc/math/base.h>

#define ROOT_HALF T(0.7071067811865476)

/* u = 2 f / (2 + f), which makes log(1 + f) = 2 atanh(u / 2) an odd function. */
GENERIC Pair<T> log_argument(T f) {
  T r = reciprocal(f + 2), u = 2 * f * r;
  return {u, fma(-u, f, 2 * (f - u)) * r};
}

/* log(1 + f), for 1 + f within a factor of sqrt 2 of 1. The low part has up to a fifth of it. */
GENERIC Pair<T> log_reduced(T f) {
  if constexpr (SINGLE) {
    /* (log(1 + f) - f) / f^2. */
    return {f, f * f * polynomial(f, 0.087363556, -0.143095, 0.14917992, -0.16570103, 0.19962047, -0.25001782,
        0.3333395, -0.4999999)};
  } else {
    Pair<T> u = log_argument(f);
    T z = u.high * u.high;
    /* (2 atanh(u / 2) - u) / u^3. */
    T tail = polynomial(z, 4.5152869143361395e-06, 1.8693947450257266e-05, 8.878692806892504e-05,
        0.0004340273165328226, 0.0022321428704689143, 0.012499999999817739, 0.08333333333333418);
    return {u.high, fma(u.high * z, tail, u.low)};
  }
}

/* What any logarithm gives outside the positive finite numbers. */
GENERIC T log_or_special(T result, T x) {
  T special = x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;
  return x > 0 && x < INF ? result : special;
}

GENERIC T log_joined(int exponent, Pair<T> rest) {
  T n = exponent;
  return fma(n, HIGH(LN_2), rest.high + (SINGLE ? rest.low : fma(n, LOW(LN_2), rest.low)));
}

GENERIC T log(T x) {
  Split<T> parts = split(x, ROOT_HALF);
  return log_or_special(log_joined(parts.exponent, log_reduced(parts.fraction - 1)), x);
}

GENERIC T log2(T x) {
  Split<T> parts = split(x, ROOT_HALF);
  Pair<T> rest = log_reduced(parts.fraction - 1);
  T low = fma(rest.low, HIGH(LOG2_E), rest.high * LOW(LOG2_E));
  return log_or_special(parts.exponent + fma(rest.high, HIGH(LOG2_E), low), x);
}

GENERIC T log10(T x) {
  Split<T> parts = split(x, ROOT_HALF);
  Pair<T> rest = log_reduced(parts.fraction - 1);
  T n = parts.exponent, low = fma(rest.low, HIGH(LOG10_E), fma(rest.high, LOW(LOG10_E), n * LOW(LOG10_2)));
  return log_or_special(fma(n, HIGH(LOG10_2), fma(rest.high, HIGH(LOG10_E), low)), x);
}

GENERIC T log1p(T x) {
  T sum = 1 + x, lost = (x - (sum - 1)) * rough_reciprocal(sum);
  Split<T> parts = split(sum, ROOT_HALF);
  Pair<T> rest = log_reduced(parts.exponent == 0 ? x : parts.fraction - 1);
  rest.low += parts.exponent == 0 ? 0 : lost;
  T result = log_or_special(log_joined(parts.exponent, rest), sum);
  return fabs(x) < T(0x1p-60) ? x : result;
}

/* log(1 + near). For a huge a, where that is log(2 a), `near` may have overflowed. */
GENERIC T log_of_area(T a, T near) {
  bool is_huge = a > T(0x1p60);
  return log1p(is_huge ? a : near) + (is_huge ? HIGH(LN_2) : 0);
}

GENERIC T asinh(T x) {
  T a = fabs(x);
  return copysign(log_of_area(a, fma(a, a * reciprocal(1 + sqrt(fma(a, a, T(1)))), a)), x);
}

GENERIC T acosh(T x) {
  T t = x - 1, result = log_of_area(x, t + sqrt(fma(t, t, 2 * t)));
  return x < 1 ? NOT_A_NUMBER : result;
}

GENERIC T atanh(T x) {
  T a = fabs(x), result = log1p(fma(2 * a, a / (1 - a), 2 * a)) / 2;
  return a > 1 ? NOT_A_NUMBER : copysign(result, x);
}

EXPORT1(log) EXPORT1(log2) EXPORT1(log10) EXPORT1(log1p) EXPORT1(asinh) EXPORT1(acosh) EXPORT1(atanh)

#endif
