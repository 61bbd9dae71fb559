/* The inverse trigonometric functions. */
#include <kernc/math/base.h>

/* asin a up to a = 1 / 2. Beyond that, asin sqrt((1 - a) / 2), which is half of acos a. */
GENERIC Pair<T> asin_reduced(T a) {
  bool is_near = a <= T(0.5);
  T far = fma(a, T(-0.5), T(0.5)), root = sqrt(far), z = is_near ? a * a : far, s = is_near ? a : root, tail;
  /* (asin s - s) / s^3. */
  if constexpr (SINGLE) tail = polynomial(z, 0.04215536, 0.024186376, 0.045468874, 0.07495311, 0.16666752);
  else tail = polynomial(z, 0.031910459806667214, -0.016221622889041304, 0.019526604845544453, 0.006528571883207071,
      0.012169077434963755, 0.013885255037024678, 0.01735970291335529, 0.022371758160051942, 0.030381959133229008,
      0.04464285682838685, 0.0750000000033701, 0.16666666666665408);
  return {s, s * z * tail};
}

/* quarter_turns * pi / 2 + factor * angle. */
GENERIC T turned(T quarter_turns, T factor, Pair<T> angle) {
  return fma(factor, angle.high, quarter_turns * HIGH(HALF_PI)) + fma(factor, angle.low, quarter_turns * LOW(HALF_PI));
}

GENERIC T asin(T x) {
  bool is_near = fabs(x) <= T(0.5);
  return copysign(turned<T>(is_near ? 0 : 1, is_near ? 1 : -2, asin_reduced(fabs(x))), x);
}

GENERIC T acos(T x) {
  bool is_near = fabs(x) <= T(0.5);
  T sign = copysign(T(1), x);
  return turned(is_near ? 1 : 1 - sign, is_near ? -sign : 2 * sign, asin_reduced(fabs(x)));
}

/* atan t, for 0 <= t <= 1. */
GENERIC Pair<T> atan_reduced(T t) {
  T z = t * t, tail;
  /* (atan t - t) / t^3. */
  if constexpr (SINGLE) tail = polynomial(z, 0.002919218, -0.016362194, 0.04320288, -0.07551492, 0.1066569,
      -0.14210984, 0.19993766, -0.33333153);
  else tail = polynomial(z, -2.024558457666349e-05, 0.0002228995596294936, -0.0011635360536009242,
      0.0038545488658800727, -0.009181969040349854, 0.0169746367367795, -0.025823467760176067, 0.03406533257845525,
      -0.04092496684946639, 0.04673887470462265, -0.052392121171520784, 0.05877302453300799, -0.06665859355034433,
      0.07692212792000047, -0.09090901222121825, 0.11111110677913381, -0.14285714271303335, 0.1999999999975442,
      -0.33333333333331855);
  return {t, t * z * tail};
}

GENERIC T atan(T x) {
  T a = fabs(x), inverse = reciprocal(fmin(a, T(0x1p100)));
  bool is_steep = a > 1;
  return copysign(turned<T>(is_steep ? 1 : 0, is_steep ? -1 : 1, atan_reduced(is_steep ? inverse : a)), x);
}

GENERIC T atan2(T y, T x) {
  T rise = fabs(y), run = fabs(x), sign = copysign(T(1), x);
  bool is_steep = rise > run;
  T slope = (is_steep ? run : rise) / (is_steep ? rise : run), diagonal = rise == 0 ? 0 : 1;
  Pair<T> angle = atan_reduced(rise == run ? diagonal : slope);
  return copysign(turned(is_steep ? 1 : 1 - sign, is_steep ? -sign : sign, angle), y);
}

EXPORT1(asin) EXPORT1(acos) EXPORT1(atan) EXPORT2(atan2)
