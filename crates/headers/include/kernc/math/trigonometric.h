/* Sines, cosines and tangents. */
#ifndef __KERNC_MATH_TRIGONOMETRIC_H__
#define __KERNC_MATH_TRIGONOMETRIC_H__
#include <kernc/math/base.h>

/* An angle as quadrant * pi / 2 + r + low, with |r| <= pi / 4. Only the quadrant's two lowest bits count. */
template <class T> struct Angle { int quadrant; T r, low; };

/* Below this, three parts of pi / 2 are enough. */
#define MODERATE PICK(0x1p16, 0x1p31)

GENERIC Angle<T> reduce_moderate(T x) {
  const T second = LOW(HALF_PI), third = PICK(-1.7151245e-15, -1.4973849048591698e-33);
  T shifted = fma(x, T(0.6366197723675814), SHIFTER), n = shifted - SHIFTER;
  T first = fma(n, -HIGH(HALF_PI), x), r = fma(n, -third, fma(n, -second, first));
  Pair<T> product = exact_product(n, second), sum = exact_sum(first, -product.high);
  return {(int)BITS(shifted), r, sum.high - r + fma(n, -third, sum.low - product.low)};
}

typedef unsigned long long Word;

template <class... Words> FUNCTION Word word_at(int index, Words... words) {
  Word found = 0;
  int next = 0;
  ((found = index == next++ ? words : found), ...);
  return found;
}

/* 64 bits of 2 / pi. Word 0 begins with the first bit after the point. */
GENERIC Word two_over_pi(int index) {
  if constexpr (SINGLE) return word_at(index, 0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul, 0xdb6295993c439041ul,
      0xfe5163abdebbc561ul);
  else return word_at(index, 0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul, 0xdb6295993c439041ul, 0xfe5163abdebbc561ul,
      0xb7246e3a424dd2e0ul, 0x06492eea09d1921cul, 0xfe1deb1cb129a73eul, 0xe88235f52ebb4484ul, 0xe99c7026b45f7e41ul,
      0x3991d639835339f4ul, 0x9c845f8bbdf9283bul, 0x1ff897ffde05980ful, 0xef2f118b5a0a6d1ful, 0x6d367ecf27cb09b7ul,
      0x4f463f669e5fea2dul, 0x7527bac7ebe5f17bul, 0x3d0739f78a5292eaul, 0x6bfb5fb11f8d5d08ul, 0x56033046fc7b6babul);
}

/* Payne and Hanek's method. The bits of 2 / pi that would give whole turns are left out of the product. */
GENERIC Angle<T> reduce_huge(T x) {
  INT bits = BITS(fabs(x)), one = (INT)1 << FRACTION_BITS;
  Word mantissa = (bits & (one - 1)) | one, high = 0, middle = 0, carry = 0, after = 0;
  int start = (int)(bits >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2, shift = start & 63;
#pragma unroll 1
  for (int i = SINGLE ? 2 : 3; i >= 0; i--) {
    Word word = two_over_pi<T>((start >> 6) + i), window = word << shift | after >> 1 >> (63 - shift);
    middle = high, high = mantissa * window + carry;
    carry = __kernc_mul_hi(mantissa, window) + (high < carry);
    after = word;
  }
  int quadrant = (high + (1ul << 61)) >> 62;
  long fraction = (long)(high << 2) >> 2;
  double top = fraction, bottom = fma((double)middle, 0x1p-64, (double)(fraction - (long)top));
  const double unit = 0x1p-62 * 1.5707963267948966, unit_low = 0x1p-62 * 6.123233995736766e-17;
  Pair<double> product = exact_product(top, unit);
  Pair<double> r = exact_sum(product.high, fma(bottom, unit, fma(top, unit_low, product.low)));
  T sign = bits < BITS(INF) ? copysign(T(1), x) : NOT_A_NUMBER;
  return {x < 0 ? -quadrant : quadrant, sign * T(r.high), sign * T(r.low)};
}

/* (sin r - r) / r^3, for z = r^2. */
GENERIC T sin_tail(T z) {
  if constexpr (SINGLE) return polynomial(z, -0.00019509431, 0.008332114, -0.16666654);
  else return polynomial(z, 1.589593761719646e-10, -2.5050742214600212e-08, 2.7557313581589573e-06,
      -0.0001984126982945669, 0.008333333333321917, -0.1666666666666663);
}

/* (cos r - 1) / r^2. */
GENERIC T cos_tail(T z) {
  if constexpr (SINGLE) return polynomial(z, -0.0013593812, 0.04165599, -0.4999989);
  else return polynomial(z, 2.063345902722591e-09, -2.7555294015982736e-07, 2.4801579000578943e-05,
      -0.00138888888716776, 0.04166666666650251, -0.4999999999999948);
}

/* Computing both costs little more than choosing coefficients, and `sincos` then shares them. */
GENERIC T in_quadrant(int quadrant, T sine, T cosine) {
  T size = quadrant & 1 ? cosine : sine;
  return quadrant & 2 ? -size : size;
}

GENERIC T sine(Angle<T> angle, int quarter_turns) {
  T r = angle.r, z = r * r;
  return in_quadrant(angle.quadrant + quarter_turns, fma(r * z, sin_tail(z), r), fma(z, cos_tail(z), T(1)));
}

/* Elsewhere a huge angle is left to the target's own operation. That is the C library's function,
   or in PTX one of `__kernc_huge_sin` and its kin. */
#define INLINES_HUGE (SINGLE && IS_PTX)

GENERIC T sin(T x) {
  T result = sine(reduce_moderate(x), 0);
  if (fabs(x) >= MODERATE) return INLINES_HUGE ? sine(reduce_huge(x), 0) : __kernc_math_sin(x);
  return x == 0 ? x : result;
}

GENERIC T cos(T x) {
  T result = sine(reduce_moderate(x), 1);
  if (fabs(x) >= MODERATE) return INLINES_HUGE ? sine(reduce_huge(x), 1) : __kernc_math_cos(x);
  return result;
}

GENERIC T tangent(Angle<T> angle) {
  T r = angle.r, z = r * r, even, odd;
  /* Each is (tan r - r) / r^3. */
  if constexpr (SINGLE) {
    even = fma(r * z, polynomial(z, 0.009507096, 0.002916123, 0.024556099, 0.05337626, 0.1333922, 0.3333314), r);
    odd = -reciprocal(even);
  } else {
    T tail = polynomial(z, 2.086302631012713e-05, -4.487569469524023e-05, 8.945098610867703e-05,
        -2.6385040624557967e-05, 0.0001365250358146375, 0.00022237989372153274, 0.000595064780643448,
        0.0014547579334770603, 0.0035922890919228285, 0.008863219161310021, 0.02186948960938782,
        0.05396825392663931, 0.1333333333341473, 0.33333333333332776);
    Pair<T> sum = exact_sum(r, fma(r * z, tail, fma(angle.low, z, angle.low)));
    even = sum.high, odd = -reciprocal(even);
    odd = fma(odd, fma(odd, sum.low, fma(odd, even, T(1))), odd);
  }
  return angle.quadrant & 1 ? odd : even;
}

GENERIC T tan(T x) {
  Angle<T> angle = reduce_moderate(x);
  if (fabs(x) >= MODERATE) {
    if (!INLINES_HUGE) return SINGLE ? __builtin_tanf(x) : __builtin_tan(x);
    angle = reduce_huge(x);
  }
  T result = tangent(angle);
  return x == 0 ? x : result;
}

/* sin(pi x + quarter_turns * pi / 2). The reduction is exact. */
GENERIC T sine_of_half_turns(T x, int quarter_turns) {
  T turn = fma(T(-2), rint(x / 2), x), shifted = fma(turn, T(2), SHIFTER);
  T rest = fma(shifted - SHIFTER, T(-0.5), turn);
  Pair<T> angle = exact_product(rest, HIGH(PI));
  T r = angle.high, low = fma(rest, LOW(PI), angle.low), z = r * r;
  T cosine = fma(fma(r, r, 2 * r * low), cos_tail(z), T(1));
  return in_quadrant((int)BITS(shifted) + quarter_turns, r + fma(r * z, sin_tail(z), low), cosine);
}

GENERIC T sinpi(T x) {
  T result = sine_of_half_turns(x, 0);
  return result == 0 ? copysign(T(0), x) : result;
}

GENERIC T cospi(T x) { return sine_of_half_turns(x, 1) + 0; }

EXPORT1(sin) EXPORT1(cos) EXPORT1(tan) EXPORT1(sinpi) EXPORT1(cospi)
EXPORT_AS(__kernc_huge_sin, double, (double x), sine(reduce_huge(x), 0))
EXPORT_AS(__kernc_huge_cos, double, (double x), sine(reduce_huge(x), 1))
EXPORT_AS(__kernc_huge_tan, double, (double x), tangent(reduce_huge(x)))

#endif
