// The math functions as a program calls them. An OpenCL driver has bounds of its own.
// devices: cpu cuda
#define CALL(name, suffix) name##suffix
#include "support/accuracy.h"
#include "support/common_math.h"

Real length_of(Real x, Real y, Real z, Real w) { return hypotl(hypotl(x, y), hypotl(z, w)); }

int main() {
  check_common_functions();
  CHECK(rcbrt, (x), 1, 1, (-9, 9), 1 / cbrtl(x));
  CHECK(rhypot, (x, y), 2, 1, (-8, 8), 1 / hypotl(x, y));
  CHECK(norm3d, (x, y, x / 2), 3, 2, (-8, 8), length_of(x, y, first / 2, 0));
  CHECK(norm4d, (x, y, x / 3, y), 3, 2, (-8, 8), length_of(x, y, first / 3, y));
  CHECK(rnorm3d, (x, y, x / 2), 2, 1, (-8, 8), 1 / length_of(x, y, first / 2, 0));
  CHECK(rnorm4d, (x, y, x / 3, y), 2, 1, (-8, 8), 1 / length_of(x, y, first / 3, y));
  CHECK(erfcx, (x), 4, 4, (-27, 12), erfcx_of(x));
  CHECK_RANGE(normcdf, (x), 5, 5, (-15, 5), (-39, 8), normcdf_of(x));
  CHECK(erfinv, (x), 2, 5, (-1, 1), erfinv_of(x));
  CHECK(erfcinv, (x), 4, 6, (0, 2), erfcinv_of(x));
  CHECK(normcdfinv, (x), 5, 8, (0, 1), 0 - sqrtl(2) * erfcinv_of(2 * x));
  CHECK_WITH_SLACK(j0, (x), 9, 7, (-30, 30), (-30, 30), j0l(x), BESSEL_SLACK);
  CHECK_WITH_SLACK(j1, (x), 9, 7, (-30, 30), (-30, 30), j1l(x), BESSEL_SLACK);
  CHECK_WITH_SLACK(y0, (x), 9, 7, (0, 30), (0, 30), y0l(x), BESSEL_SLACK);
  CHECK_WITH_SLACK(y1, (x), 9, 7, (0, 30), (0, 30), y1l(x), BESSEL_SLACK);
  CHECK_WITH_SLACK(jn, (128, x), 0, 0, (0, 300), (0, 300), jnl(128, x), IS_FLOAT ? 2.2e-6 : 5e-12);
  CHECK_WITH_SLACK(yn, (5, x), 15, 15, (0, 30), (0, 30), ynl(5, x), x < 5 ? 0 : IS_FLOAT ? 2.2e-6 : 5e-12);
  CHECK_RANGE(cyl_bessel_i0, (x), 6, 6, (-93, 93), (-715, 715), bessel_i(0, x));
  CHECK_RANGE(cyl_bessel_i1, (x), 6, 6, (-93, 93), (-715, 715), bessel_i(1, x));
  return failures;
}
