// <cmath>: elementary functions, rounding, classification, overloads and special functions.
#include <cmath>
#include <cstdio>
template <class... T> void show(T... x) {
  (printf("%.6g ", double(x)), ...);
  puts("");
}
int main() {
  using namespace std;
  double x = 0.75;
  int e;
  double whole, m = frexp(48.0, &e), part = modf(-3.25, &whole);
  show(sin(x), cos(x), tan(x), atan2(x, -1), acos(x), tanh(x), erf(x), tgamma(5.5));
  show(exp(x), log(x), log2(1024), log10(1e5f), pow(2, 10), pow(x, 3), sqrt(2.L), cbrt(27), hypot(2, 3, 6));
  show(floor(-x), ceil(x), round(2.5), nearbyint(2.5), trunc(-1.9f), lround(-2.5), abs(-x), fmod(7.5, 2));
  show(m, e, part, whole, ldexp(x, 4), fma(x, 4, 1), copysign(3, -0.0), fmax(NAN, 1), remainder(7, 4));
  show(isnan(NAN), isinf(HUGE_VAL), isfinite(x), signbit(-0.f), fpclassify(1e-310) == FP_SUBNORMAL);
  show(sizeof(sqrt(1.f)), sizeof(sqrt(1)), sizeof(pow(1.f, 1.L)), nextafter(1.f, 2.f) - 1);
  show(beta(2, 3), legendre(3, x), hermite(3, x), riemann_zeta(2), cyl_bessel_j(0, x));
}
