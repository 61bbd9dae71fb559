/* Roots and the lengths of vectors. */
#include <kernc/math/base.h>

/* Of a normal number. */
GENERIC T normal_rsqrt(T x) {
  if (!IS_PTX) return 1 / sqrt(x);
  T r = __kernc_math_native_rsqrt(x);
  if (SINGLE) return r;
  T error = fma(-x, r * r, T(1)), result = fma(r * error, fma(error, T(0.375), T(0.5)), r);
  return error == error ? result : r;
}

GENERIC T rsqrt(T x) {
  bool is_subnormal = fabs(x) < LEAST_NORMAL;
  T result = normal_rsqrt(is_subnormal ? x * T(0x1p54) : x);
  return is_subnormal ? result * T(0x1p27) : result;
}

GENERIC T cbrt(T x) {
  T a = fabs(x);
  Split<T> parts = split(a, T(1));
  /* A division by 3 that rounds down. */
  int third = ((parts.exponent + 1200) * 21846 >> 16) - 400, rest = parts.exponent - 3 * third;
  float f = parts.fraction;
  /* cbrt f, for f from 1 to 2. */
  float guess = polynomial(f, -0.002858344, 0.030892592, -0.14442806, 0.38528016, -0.6660873, 0.95004773, 0.44715342);
  T root = guess * (rest == 0 ? 1 : rest == 1 ? 1.2599211f : 1.587401f), cube = parts.fraction * POWER_OF_TWO(rest);
  T error = fma(-root * root, root, cube) * reciprocal(cube);
  root = fma(root * error, fma(error, T(2.0 / 9), T(1.0 / 3)), root) * POWER_OF_TWO(third);
  return a > 0 && a < INF ? copysign(root, x) : x;
}

GENERIC T rcbrt(T x) {
  T r = 1 / __kernc_math_cbrt(x), error = fma(-r * r, x * r, T(1));
  return error == error ? fma(r * error, T(1.0 / 3), r) : r;
}

/* A power of two that brings the largest coordinate near 1, so that squares neither overflow nor underflow. */
GENERIC T unit_for(T largest) { return FROM_BITS(BITS(fmax(fmin(largest, PICK(0x1p126, 0x1p1022)), LEAST_NORMAL)) & BITS(INF)); }

/* 1 / unit. */
GENERIC T inverse_of(T unit) { return FROM_BITS(2 * BITS(1) - BITS(unit)); }

template <class T, class... Rest> FUNCTION T largest_of(T x, Rest... rest) {
  x = fabs(x);
  ((x = fmax(x, fabs(rest))), ...);
  return x;
}

template <class T, class... Rest> FUNCTION T sum_of_squares(T x, Rest... rest) {
  x *= x;
  ((x = fma(rest, rest, x)), ...);
  return x;
}

template <class... Coordinates> FUNCTION auto length(Coordinates... x) {
  auto largest = largest_of(x...), unit = unit_for(largest), inverse = inverse_of(unit);
  auto result = sqrt(sum_of_squares(x * inverse...)) * unit;
  return __builtin_isinf(largest) ? largest : result;
}

/* Takes (x * r)^2 off `rest`, with all that rounding would lose. */
GENERIC void take_square(Pair<T> &rest, T x, T r) {
  Pair<T> part = exact_product(x, r);
  T high = fma(-part.high, part.high, rest.high);
  rest = {high, fma(-2 * part.high, part.low, rest.low)};
}

template <class T, class... Coordinates> FUNCTION T inverse_length(Coordinates... x) {
  T largest = largest_of(x...), inverse = inverse_of(unit_for(largest));
  T r = 1 / sqrt(sum_of_squares(x * inverse...));
  Pair<T> rest = {1, 0};
  (take_square(rest, x * inverse, r), ...);
  T result = fma(r / 2, rest.high + rest.low, r) * inverse;
  return largest == INF ? 0 : r == INF ? r : result;
}

GENERIC T hypot(T x, T y) { return length(x, y); }
GENERIC T rhypot(T x, T y) { return inverse_length<T>(x, y); }

EXPORT1(rsqrt) EXPORT1(cbrt) EXPORT1(rcbrt) EXPORT2(hypot) EXPORT2(rhypot)
#define EXPORT_LENGTHS(T, type)                                                      \
  EXPORT_AS(norm3d_##type, T, (T x, T y, T z), length(x, y, z))                      \
  EXPORT_AS(norm4d_##type, T, (T x, T y, T z, T w), length(x, y, z, w))              \
  EXPORT_AS(rnorm3d_##type, T, (T x, T y, T z), inverse_length<T>(x, y, z))          \
  EXPORT_AS(rnorm4d_##type, T, (T x, T y, T z, T w), inverse_length<T>(x, y, z, w))
EXPORT_LENGTHS(float, f32) EXPORT_LENGTHS(double, f64)
