// What the compiler takes from kernc/math for PTX and for the CPU alike.
void check_common_functions() {
  CHECK_RANGE(exp, (x), 2, 1, (-105, 90), (-746, 710), expl(x));
  CHECK_RANGE(exp2, (x), 2, 1, (-151, 129), (-1076, 1025), exp2l(x));
  CHECK_RANGE(exp10, (x), 2, 1, (-46, 39), (-325, 309), exp10l(x));
  CHECK_RANGE(expm1, (x), 1, 1, (-20, 90), (-40, 710), expm1l(x));
  CHECK_RANGE(sinh, (x), 3, 2, (-90, 90), (-711, 711), sinhl(x));
  CHECK_RANGE(cosh, (x), 2, 1, (-90, 90), (-711, 711), coshl(x));
  CHECK(tanh, (x), 2, 1, (-3, 3), tanhl(x));
  CHECK(log, (x), 1, 1, (0, 3), logl(x));
  CHECK(log2, (x), 1, 1, (0, 3), log2l(x));
  CHECK(log10, (x), 2, 1, (0, 3), log10l(x));
  CHECK(log1p, (x), 1, 1, (-1, 2), log1pl(x));
  CHECK(asinh, (x), 3, 3, (-3, 3), asinhl(x));
  CHECK(acosh, (x), 4, 3, (1, 3), acoshl(x));
  CHECK(atanh, (x), 3, 2, (-1, 1), atanhl(x));
  CHECK_RANGE(pow, (x, y), 4, 2, (0.6, 1.5, -300, 300), (0.6, 1.5, -2200, 2200), powl(x, y));
  CHECK(sin, (x), 2, 2, (-7e4, 7e4), sinl(x));
  CHECK(cos, (x), 2, 2, (-7e4, 7e4), cosl(x));
  CHECK(tan, (x), 4, 2, (-7e4, 7e4), tanl(x));
  CHECK(sinpi, (x), 1, 2, (-1, 1), sinpi_of(x));
  CHECK(cospi, (x), 1, 2, (-1, 1), cospi_of(x));
  CHECK(asin, (x), 2, 2, (-1, 1), asinl(x));
  CHECK(acos, (x), 2, 2, (-1, 1), acosl(x));
  CHECK(atan, (x), 2, 2, (-3, 3), atanl(x));
  CHECK(atan2, (x, y), 3, 2, (-8, 8), atan2l(x, y));
  CHECK(cbrt, (x), 1, 1, (-9, 9), cbrtl(x));
  CHECK(hypot, (x, y), 3, 2, (-8, 8), hypotl(x, y));
  CHECK(erf, (x), 2, 2, (-6, 6), erfl(x));
  CHECK_RANGE(erfc, (x), 4, 5, (-3, 11), (-3, 28), erfcl(x));
  CHECK(round, (x), 0, 0, (-9, 9), roundl(x));
  CHECK(fdim, (x, y), 0, 0, (-8, 8), fdim(first, second));
  CHECK(ldexp, (x, (y > -3e3 && y < 3e3 ? (int)y : INT_MIN)), 0, 0, (-8, 8, -1200, 1200),
        ldexpl(x, y > -3e3 && y < 3e3 ? (int)y : INT_MIN));
}
