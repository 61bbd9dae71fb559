/* Bessel functions of whole order. Both types compute in `double`. */
#include <kernc/math/base.h>

/* The power series cancel, most of all near a zero, so they are summed with twice the precision. */
typedef Pair<double> Wide;

FUNCTION Wide operator+(Wide x, Wide y) {
  double sum = x.high + y.high, part = sum - x.high;
  return exact_sum(sum, (x.high - (sum - part)) + (y.high - part) + (x.low + y.low));
}
FUNCTION Wide operator*(Wide x, Wide y) {
  Wide product = exact_product(x.high, y.high);
  return exact_sum(product.high, fma(x.high, y.low, fma(x.low, y.high, product.low)));
}
FUNCTION Wide operator/(Wide x, Wide y) {
  double quotient = x.high / y.high;
  return exact_sum(quotient, fma(-quotient, y.low, fma(-quotient, y.high, x.high) + x.low) / y.high);
}
FUNCTION Wide wide(double x) { return {x, 0}; }

/* log(x / 2) plus Euler's constant, by the series of atanh. */
FUNCTION Wide euler_log(double x) {
  Split<double> parts = split(x, 0.7071067811865476);
  Wide s = wide(parts.fraction - 1) / (wide(parts.fraction) + wide(1)), square = s * s, sum = wide(0);
  for (int k = 41; k > 0; k -= 2) sum = sum * square + wide(2) / wide(k);
  return sum * s + wide(parts.exponent - 1) * Wide{0.6931471805599453, 2.3190468138462996e-17} + Wide{0.5772156649015329, -4.942915152430645e-18};
}

struct Series { Wide plain, harmonic; };

/* The series of J (`sign` is -1) or I (1) of order 0 or 1, times `first`. In `harmonic`, its term k has the
   weight H(k) + H(k + n). */
FUNCTION Series power_series(int n, double x, double sign, double first) {
  Wide ratio = exact_product(sign * x / 2, x / 2), term = wide(n ? first * (x / 2) : first), weight = wide(n);
  Series sum = {term, term * weight};
  for (double k = 1; fabs(term.high) > (sign < 0 ? 0x1p-110 : 0x1p-60) * fabs(sum.plain.high); k++) {
    Wide divisor = wide(k * (k + n));
    term = term * ratio / divisor, weight = weight + wide(2 * k + n) / divisor;
    sum = {sum.plain + term, sum.harmonic + term * weight};
  }
  return sum;
}

/* J or Y of order 0 or 1 by Hankel's expansion, which is exact enough from here on. */
constexpr double FAR = 20;
FUNCTION double hankel(int n, double x, bool is_y) {
  double term = 1, p = 1, q = 0;
  for (int k = 1; k < 32; k++) {
    term *= (4 * n - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    if (k & 1) q += term;
    else p += term = -term;
  }
  double sum = __kernc_math_sin(x) + __kernc_math_cos(x), difference = __kernc_math_sin(x) - __kernc_math_cos(x);
  double cosine = n ? difference : sum, sine = n ? -sum : difference;
  return 0.5641895835477563 / sqrt(x) * (is_y ? p * sine + q * cosine : p * cosine - q * sine);
}

/* J or Y of order 0 or 1, for x >= 0. */
FUNCTION double low_order(int n, double x, bool is_y) {
  if (x >= FAR) return x == __builtin_inf() ? 0 : hankel(n, x, is_y);
  Series sum = power_series(n, x, -1, 1);
  if (!is_y) return sum.plain.high;
  if (x == 0 || (n && x < 0x1p-100)) return -0.6366197723675814 / fabs(x);
  Wide y = euler_log(x) * sum.plain + sum.harmonic * wide(-0.5) + wide(-n) / wide(x);
  return (y * Wide{0.6366197723675814, -3.935735335036497e-17}).high;
}

/* J of order n > x, by Miller's downward recurrence. */
FUNCTION double miller(int n, double x) {
  if (x < 0x1p-600) return 0;
  double above = 0, j = 1, wanted = 0, total = 0;
  for (long k = n + 20 + 12 * __kernc_math_cbrt((double)n); k > 0; k--) {
    if (k == n) wanted = j;
    if (k % 2 == 0) total += 2 * j;
    double below = fma(2 * k / x, j, -above), factor = 1 / fmax(1.0, fabs(below));
    above = j * factor, j = below * factor, wanted *= factor, total *= factor;
  }
  return wanted / (total + j);
}

/* Recurring upward is stable for Y, and for J while n < x. */
FUNCTION double bessel(int n, double x, bool is_y) {
  if (n < 0 || !(x >= 0)) return __builtin_nan("");
  if (!is_y && n > 1 && n >= x) return miller(n, x);
  double below = 0, value = 0;
  for (int k = n == 1; k <= n && !__builtin_isinf(value); k++) {
    double next = k < 2 ? low_order(k, x, is_y) : fma(2.0 * (k - 1) / x, value, -below);
    below = value, value = next;
  }
  return value;
}

FUNCTION double jn(int n, double x) { return (n & 1 ? copysign(1.0, x) : 1) * bessel(n, fabs(x), false); }
FUNCTION double j0(double x) { return jn(0, x); }
FUNCTION double j1(double x) { return jn(1, x); }
FUNCTION double y0(double x) { return bessel(0, x, true); }
FUNCTION double y1(double x) { return bessel(1, x, true); }

/* A large sum is scaled down, so that only the result can overflow. */
FUNCTION double modified(int n, double x) {
  double a = fabs(x), first = a > 1 ? 0x1p-64 : 1;
  double size = a > 720 ? __builtin_inf() : power_series(n, a, 1, first).plain.high / first;
  return x != x ? x : n ? copysign(size, x) : size;
}
FUNCTION double cyl_bessel_i0(double x) { return modified(0, x); }
FUNCTION double cyl_bessel_i1(double x) { return modified(1, x); }

EXPORT1(j0) EXPORT1(j1) EXPORT1(y0) EXPORT1(y1) EXPORT1(cyl_bessel_i0) EXPORT1(cyl_bessel_i1)
#define EXPORT_ORDERS(T, type)                     \
  EXPORT_AS(jn_##type, T, (int n, T x), jn(n, x)) \
  EXPORT_AS(yn_##type, T, (int n, T x), bessel(n, x, true))
EXPORT_ORDERS(float, f32) EXPORT_ORDERS(double, f64)
