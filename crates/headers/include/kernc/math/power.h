/* Powers. */
#ifndef __KERNC_MATH_POWER_H__
#define __KERNC_MATH_POWER_H__
#include <kernc/math/exponential.h>
#include <kernc/math/logarithm.h>

/* log x for a positive finite x, with as many more bits as an exponent has. */
GENERIC Pair<T> precise_log(T x) {
  Split<T> parts = split(x, ROOT_HALF);
  Pair<T> u = log_argument(parts.fraction - 1), square = exact_product(u.high, u.high);
  T z = square.high, tail;
  /* (2 atanh(u / 2) - u - u^3 / 12) / u^5. */
  if constexpr (SINGLE) tail = polynomial(z, 0.0023143769, 0.01249636);
  else tail = polynomial(z, 1.0068584568479066e-06, 4.0456341613624086e-06, 1.8782667202235407e-05,
      8.877824358997802e-05, 0.0004340277836102417, 0.0022321428570386223, 0.012500000000000708);
  const T twelfth = T(1.0 / 12), twelfth_low = LOW_OF(0.08333333333333333, 4.625929269271485e-18);
  T factor = fma(z, tail, twelfth), factor_low = fma(z, tail, twelfth - factor) + twelfth_low;
  Pair<T> cube = exact_product(z, u.high), term = exact_product(cube.high, factor);
  T cube_low = fma(square.low, u.high, fma(3 * z, u.low, cube.low));
  T low = fma(cube_low, factor, fma(cube.high, factor_low, term.low)) + u.low;

  /* Any exponent times this is exact. */
  const T short_ln_2 = PICK(0x1.62e4p-1, 0x1.62e42fefa38p-1);
  T n = parts.exponent;
  Pair<T> rest = exact_sum(u.high, term.high), sum = exact_sum(n * short_ln_2, rest.high);
  low = fma(n, PICK(1.4286068203094173e-06, 5.497923018708371e-14), sum.low + (rest.low + low));
  return exact_sum(sum.high, low);
}

GENERIC T pow(T x, T y) {
  T a = fabs(x);
  Pair<T> log = precise_log(a), product = exact_product(y, log_or_special(log.high, a));
  product.low = fma(y, log.low, product.low);
  T size = exp_times(product, T(1));
  if (x > 0 && x < INF && fabs(y) < INF) return size;

  bool is_whole = trunc(y) == y, is_odd = is_whole && trunc(y / 2) != y / 2;
  if (y == 0 || x == 1 || (x == -1 && fabs(y) == INF)) return 1;
  if (x < 0 && a < INF && !is_whole) return NOT_A_NUMBER;
  return is_odd ? copysign(size, x) : size;
}

EXPORT2(pow)

#endif
