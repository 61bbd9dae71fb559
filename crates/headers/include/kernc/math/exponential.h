/* Exponentials and the hyperbolic functions. */
#ifndef __KERNC_MATH_EXPONENTIAL_H__
#define __KERNC_MATH_EXPONENTIAL_H__
#include <kernc/math/base.h>

/* (e^r - 1 - r) / r^2, for |r| <= ln 2 / 2. */
GENERIC T exp_tail(T r) {
  if constexpr (SINGLE) return polynomial(r, 0.0013822495, 0.008369033, 0.041668255, 0.16666518, 0.49999994);
  else return polynomial(r, 2.500764540427209e-08, 2.7630477535756513e-07, 2.755756233257574e-06,
      2.4801492403126664e-05, 0.0001984126953365753, 0.0013888888944374566, 0.008333333333481829,
      0.0416666666665269, 0.16666666666666433, 0.5000000000000011);
}

/* e^r * 2^n, where the whole number n is in `shifted`. That holds while x is within `far` of 0. */
GENERIC T exp_scaled(T power, T shifted, T x, T far) {
  int n = BITS(shifted) - BITS(SHIFTER);
  /* A GPU is short of units for `double`. */
  if (IS_PTX && !SINGLE && fabs(x) < far * T(0.9)) return FROM_BITS(BITS(power) + ((INT)n << FRACTION_BITS));
  T result = scale(power, n), limit = x < 0 ? 0 : INF;
  return fabs(x) > far ? limit : result;
}

GENERIC T exp_reduced(T r) { return fma(fma(exp_tail(r), r, T(1)), r, T(1)); }

/* 2^(x * (high + low)), where `low` is positive. The instruction overflows and underflows by itself. */
FUNCTION float native_power(float x, float high, float low) {
  const float shifter = 0x1.8p23f + 127;
  float shifted = fmin(fmax(fma(x, high, shifter), shifter - 126), shifter + 127);
  float rest = fma(x, low, fma(x, high, shifter - shifted));
  return __kernc_math_native_exp2(rest) * __builtin_bit_cast(float, __builtin_bit_cast(int, shifted) << 23);
}

/* The instruction, but with subnormal results. */
FUNCTION float subnormal_exp2(float x) {
  bool is_tiny = x < -126;
  float power = __kernc_math_native_exp2(is_tiny ? x + 64 : x);
  return is_tiny ? power * 0x1p-64f : power;
}

GENERIC T exp(T x) {
  if (SINGLE && IS_PTX) return native_power(x, HIGH(LOG2_E), LOW(LOG2_E));
  T shifted = fma(x, HIGH(LOG2_E), SHIFTER), n = shifted - SHIFTER;
  return exp_scaled(exp_reduced(fma(n, -LOW(LN_2), fma(n, -HIGH(LN_2), x))), shifted, x, PICK(110, 750));
}

GENERIC T exp2(T x) {
  if (SINGLE && IS_PTX) return subnormal_exp2(x);
  T shifted = x + SHIFTER, r = x - (shifted - SHIFTER);
  return exp_scaled(exp_reduced(fma(r, HIGH(LN_2), r * LOW(LN_2))), shifted, x, PICK(160, 1080));
}

GENERIC T exp10(T x) {
  if (SINGLE && IS_PTX) return native_power(x, HIGH(LOG2_10), LOW(LOG2_10));
  T shifted = fma(x, HIGH(LOG2_10), SHIFTER), n = shifted - SHIFTER, r = fma(n, -HIGH(LOG10_2), x);
  T low = fma(r, LOW(LN_10), n * -(LOW(LOG10_2) * HIGH(LN_10)));
  return exp_scaled(exp_reduced(fma(r, HIGH(LN_10), low)), shifted, x, PICK(48, 325));
}

/* e^x as (1 + r + tail) * 2^n, where n is in `shifted`. */
template <class T> struct Exponential {
  T shifted, r, tail;

  /* 2^(n + offset). */
  __attribute__((device)) T power(int offset) const { return POWER_OF_TWO(BITS(shifted) - BITS(SHIFTER) + offset); }
};

GENERIC Exponential<T> exponential(T x, T low = 0) {
  T shifted = fma(x, HIGH(LOG2_E), SHIFTER), n = shifted - SHIFTER, r = fma(n, -HIGH(LN_2), x);
  low = fma(n, -LOW(LN_2), low);
  T sum = r + low;
  return {shifted, r, fma(sum * sum, exp_tail(sum), low)};
}

/* factor * e^x, for a factor near 1 or below it. */
GENERIC T exp_times(Pair<T> x, T factor) {
  Exponential<T> e = exponential(x.high, x.low);
  T power = fma(factor, e.r + e.tail, factor);
  T result = scale(power, BITS(e.shifted) - BITS(SHIFTER)), limit = x.high < 0 ? 0 : INF;
  return fabs(x.high) > PICK(110, 780) ? limit : result;
}

/* Unlike `fmin`, it keeps a NaN. */
GENERIC T at_most(T x, T most) { return x > most ? most : x; }

/* This and the next two work with a part of e^x, which overflows later than their results do. */
GENERIC T expm1(T x) {
  Exponential<T> e = exponential(at_most(x < -40 ? -40 : x, PICK(89, 710)));
  T half = e.power(-1);
  Pair<T> whole = exact_sum(half, T(-0.5));
  T result = 2 * (fma(half, e.r, whole.high) + fma(half, e.tail, half > 1 ? whole.low : 0));
  return fabs(x) < T(0x1p-60) ? x : result;
}

/* (e^a + sign * e^-a) / 2. */
GENERIC T hyperbolic(T a, T sign) {
  Exponential<T> e = exponential(at_most(a, PICK(89.5, 710.6)));
  T quarter = e.power(-2), rest = e.r + e.tail;
  return 2 * (quarter + fma(quarter, rest, sign / 16 * reciprocal(fma(quarter, rest, quarter))));
}

GENERIC T cosh(T x) { return hyperbolic(fabs(x), T(1)); }

GENERIC T sinh(T x) {
  T a = fabs(x), z = x * x, tail;
  /* (sinh x - x) / x^3, for z <= 1. */
  if constexpr (SINGLE) tail = polynomial(z, 0.00020372713, 0.008330275, 0.16666716);
  else tail = polynomial(z, 7.766116401981059e-13, 1.605699322146731e-10, 2.505212694965496e-08,
      2.7557319129808467e-06, 0.0001984126984153284, 0.008333333333332969, 0.16666666666666669);
  T near = fma(a * z, tail, a), far = hyperbolic(a, T(-1));
  return copysign(a < 1 ? near : far, x);
}

GENERIC T tanh(T x) {
  T a = fabs(x), z = x * x, tail, denominator;
  /* (tanh x - x) / x^3, for |x| <= 0.75. */
  if constexpr (SINGLE) tail = polynomial(z, -0.004769942, 0.019665616, -0.05339065, 0.1332653, -0.3333307);
  else tail = polynomial(z, 4.073329450588599e-06, -2.487877477423602e-05, 8.524473504015836e-05,
      -0.00023266427617378688, 0.0005875402852665254, -0.0014551676795033046, 0.0035920048091481844,
      -0.008863220235493083, 0.021869487321573306, -0.05396825391151717, 0.13333333333200012, -0.3333333333333224);
  if (SINGLE && IS_PTX) {
    denominator = __kernc_math_native_exp2(a * (2 * HIGH(LOG2_E))) + 1;
  } else {
    Exponential<T> e = exponential(2 * at_most(a, T(20)));
    denominator = fma(e.power(0), e.r + e.tail, e.power(0) + 1);
  }
  T near = fma(a * z, tail, a), far = fma(T(-2), reciprocal(denominator), T(1));
  return copysign(a < T(0.75) ? near : far, x);
}

EXPORT1(exp) EXPORT1(exp2) EXPORT1(exp10) EXPORT1(expm1) EXPORT1(sinh) EXPORT1(cosh) EXPORT1(tanh)

#endif
