/* The functions whose results are exact. */
#include <kernc/math/base.h>

GENERIC bool is_ordinary(T x) { return x != 0 && fabs(x) < INF; }

GENERIC T round(T x) { return trunc(x + copysign(PICK(0x1.fffffep-2, 0x1.fffffffffffffp-2), x)); }

GENERIC T fdim(T x, T y) { return x <= y ? 0 : x - y; }

GENERIC T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == INF ? 0 : x - trunc(x), x);
}

GENERIC T frexp(T x, int *exponent) {
  Split<T> parts = split(fabs(x), T(0.5));
  T fraction = copysign(parts.fraction, x);
  bool is_split = is_ordinary(x);
  *exponent = is_split ? parts.exponent : 0;
  return is_split ? fraction : x;
}

FUNCTION int within(int n, int limit) { return n < -limit ? -limit : n > limit ? limit : n; }

GENERIC T ldexp(T x, int n) {
  int exponent;
  T fraction = frexp(x, &exponent);
  return scale(fraction, within(exponent + within(n, 4 * BIAS), 2 * BIAS - 8));
}

GENERIC int ilogb(T x) {
  if (is_ordinary(x)) return split(fabs(x), T(1)).exponent;
  return fabs(x) == INF ? __INT_MAX__ : -__INT_MAX__ - 1;
}

GENERIC T logb(T x) { return is_ordinary(x) ? ilogb(x) : x == 0 ? -INF : fabs(x); }

GENERIC T nextafter(T x, T y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(FROM_BITS(1), y);
  return FROM_BITS(BITS(x) + ((x < y) == (x > 0) ? 1 : -1));
}

/* |x| mod |y| by long division, in digits that leave `fma` exact. `quotient` gets the lowest three bits. */
GENERIC T modulo(T x, T y, int *quotient) {
  const int digit_bits = FRACTION_BITS - 3;
  T rest = fabs(x), divisor = fabs(y);
  *quotient = 0;
  if (!(rest < INF && divisor > 0)) return NOT_A_NUMBER;
  while (rest >= divisor) {
    int shift = 0;
    T step = divisor, digit = rest / step;
    if (digit > POWER_OF_TWO(digit_bits + 1)) {
      shift = ilogb(rest) - ilogb(divisor) - digit_bits;
      step = ldexp(divisor, shift), digit = rest / step;
    }
    /* The nearest digit is at most one too large, even where the division is inexact. */
    digit = rint(digit), rest = fma(-digit, step, rest);
    if (rest < 0) digit -= 1, rest += step;
    if (shift < 3) *quotient = (*quotient + ((INT)digit << shift)) & 7;
  }
  return rest;
}

GENERIC T fmod(T x, T y) {
  int quotient;
  return copysign(modulo(x, y, &quotient), x);
}

GENERIC T remquo(T x, T y, int *quotient) {
  int low_bits;
  T rest = modulo(x, y, &low_bits), missing = fabs(y) - rest;
  if (rest > missing || (rest == missing && low_bits & 1)) rest = -missing, low_bits++;
  *quotient = (BITS(x) ^ BITS(y)) < 0 ? -(low_bits & 7) : low_bits & 7;
  return BITS(x) < 0 ? -rest : rest;
}

GENERIC T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

EXPORT1(round) EXPORT1(logb) EXPORT2(fdim) EXPORT2(nextafter) EXPORT2(fmod) EXPORT2(remainder)
#define EXPORT_EXACT(T, type)                                     \
  EXPORT_AS(ilogb_##type, int, (T x), ilogb(x))                   \
  EXPORT_AS(ldexp_##type, T, (T x, int n), ldexp(x, n))           \
  EXPORT_AS(frexp_##type, T, (T x, int *n), frexp(x, n))          \
  EXPORT_AS(modf_##type, T, (T x, T *whole), modf(x, whole))      \
  EXPORT_AS(remquo_##type, T, (T x, T y, int *n), remquo(x, y, n))
EXPORT_EXACT(float, f32) EXPORT_EXACT(double, f64)
