/* The gamma function and its logarithm. Both types compute in `double`. */
#include <kernc/math/power.h>
#include <kernc/math/trigonometric.h>

/* From here on Stirling's series is exact enough. Below, the recurrence leads to an interval around 1 or 2. */
constexpr double LARGE = 16;

/* log gamma(x), for x >= LARGE. */
FUNCTION Pair<double> stirling(double x) {
  Pair<double> log = precise_log(x), product = exact_product(x - 0.5, log.high - 1);
  double r = 1 / x;
  double series = r * polynomial(r * r, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12);
  /* The constant is (log(2 pi) - 1) / 2. */
  Pair<double> sum = exact_sum(product.high, 0.4189385332046727 + series);
  return {sum.high, sum.low + fma(x - 0.5, log.low, product.low)};
}

/* 1 / gamma(1 + t) - 1, for |t| <= 1 / 2. */
FUNCTION double inverse_gamma_excess(double t) {
  return t * polynomial(t, 5.200033234459095e-09, 4.863307732403622e-09, -2.0577247410690805e-07,
      1.1335762257925606e-06, -1.2504445558113162e-06, -2.0134982639865175e-05, 0.0001280502727206983,
      -0.00021524165712990496, -0.001165167590766489, 0.007218943245380743, -0.009621971527944813,
      -0.04219773455549286, 0.16653861138229353, -0.04200263503409617, -0.6558780715202539, 0.5772156649015329);
}

/* first * (first + 1) * ... * last. */
FUNCTION double rising(double first, double last) {
  double product = 1;
  for (; last >= first; last -= 1) product *= last;
  return product;
}

/* 1 / gamma(x), for -LARGE < x < 1 / 2. */
FUNCTION double inverse_gamma(double x) {
  double t = x - rint(x), product = t == 0 ? x * 0 : rising(x, t);
  return fma(product, inverse_gamma_excess(t), product);
}

FUNCTION double tgamma(double x) {
  if (x < 0 && x == trunc(x)) return __builtin_nan("");
  if (!(fabs(x) < LARGE)) {
    /* Gamma(x) gamma(-x) = -pi / (x sinpi x). In two halves, since one of its factors may be out of range. */
    Pair<double> log = stirling(at_most(fabs(x), 200.0));
    if (x > 0) return exp_times(log, 1.0);
    double root = exp_times<double>({log.high / -2, log.low / -2}, 1.0);
    return -3.141592653589793 / (x * sinpi(x)) * root * root;
  }
  if (x <= 0.5) return 1 / inverse_gamma(x);
  double t = x - rint(x);
  return rising(t + 1, x - 1) / (1 + inverse_gamma_excess(t));
}

FUNCTION double lgamma(double x) {
  if (fabs(x) == __builtin_inf() || (x <= 0 && x == trunc(x))) return __builtin_inf();
  if (!(fabs(x) < LARGE)) {
    Pair<double> size = stirling(fabs(x));
    if (x > 0) return size.high < __builtin_inf() ? size.high + size.low : size.high;
    return log(fabs(3.141592653589793 / (x * sinpi(x)))) - size.low - size.high;
  }
  if (x <= 0.5) return -log(fabs(inverse_gamma(x)));
  if (x < 1.5) return 0 - log1p(inverse_gamma_excess(x - 1));
  double t = x - rint(x);
  /* log gamma(2 + t) / t. */
  double slope = polynomial(t, -1.2411539120902368e-07, 2.8027066993282304e-07, -4.4280782119759205e-07,
      9.183274872445463e-07, -2.0383781288200284e-06, 4.385514546116848e-06, -9.440345515527135e-06,
      2.0505385891628725e-05, -4.492602629947149e-05, 9.945770367198837e-05, -0.00022315478470890526,
      0.0005096695128248954, -0.0011927539099026282, 0.0028905103311576553, -0.007385551028738864,
      0.020580808427777517, -0.06735230105319705, 0.32246703342411326, 0.42278433509846713);
  return fma(t, slope, log(rising(t + 2, x - 1)));
}

EXPORT1(tgamma) EXPORT1(lgamma)
