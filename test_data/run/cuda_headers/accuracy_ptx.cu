// The math functions as PTX has them. Its approximate instructions are imitated, errors and flushing included.
// flags: -fmad=false
// devices: cpu
#define CALL(name, suffix) ptx::name
#include "support/accuracy.h"

template <class T> __device__ T flushed(T x) { return fabs(x) < (sizeof x == 4 ? FLT_MIN : DBL_MIN) ? 0 * x : x; }

// Off by up to `ulps` before it is rounded, in a way that the argument's bits decide. Powers of two are exact.
__device__ float inexact(double exact, float x, double ulps) {
  int exponent;
  if (!isfinite(exact) || exact == 0 || fabs(frexp(exact, &exponent)) == 0.5) return flushed((float)exact);
  return flushed((float)(exact + ldexp(__float_as_uint(x) * 0x9e3779b9 >> 31 ? ulps : -ulps, exponent - 24)));
}
__device__ double upper_half(double x) { return flushed(__hiloint2double(__double2hiint(x), 0)); }

__device__ float ex2(float x) { return inexact(exp2((double)flushed(x)), x, 0.9); }
__device__ float lg2(float x) { return inexact(log2((double)flushed(x)), x, 0.5); }
__device__ float rcp(float x) { return inexact(1.0 / flushed(x), x, 0.5); }
__device__ float rsq(float x) { return inexact(1 / sqrt((double)flushed(x)), x, 1); }
__device__ double rcp(double x) { return upper_half(1 / upper_half(x)); }
__device__ double rsq(double x) { return upper_half(1 / sqrt(upper_half(x))); }

#define __kernc_on_ptx() true
#define __kernc_math_native_exp2 ex2
#define __kernc_math_native_log2 lg2
#define __kernc_math_native_recip rcp
#define __kernc_math_native_rsqrt rsq
#define __kernc_math_native_sin sinf
#define __kernc_math_native_cos cosf
#define __kernc_math_sin __kernc_huge_sin
#define __kernc_math_cos __kernc_huge_cos
#define __builtin_tan __kernc_huge_tan
namespace ptx {
__device__ double __kernc_huge_sin(double), __kernc_huge_cos(double), __kernc_huge_tan(double);
#include <kernc/math/approximate.h>
#include <kernc/math/arc.h>
#include <kernc/math/error.h>
#include <kernc/math/exact.h>
#include <kernc/math/gamma.h>
#include <kernc/math/root.h>
}

Real quotient_of(Real x, Real y) {
  int quotient = 0;
  Real rest = remquol(x, y, &quotient);
  return rest == rest ? quotient % 8 : rest;
}

#include "support/common_math.h"

#define CHECK_FAST(name, args, bound, domain, reference, slack) \
  CHECK_TYPE(float, , approx_##name##_f32, args, bound, Domain domain, reference, slack)

int main() {
  check_common_functions();
  const double nearest_to_a_zero = 0x1.6ac5b262ca1ffp849;
  CHECK_TYPE(double, , cos, (x), 2, Domain(nearest_to_a_zero, nearest_to_a_zero), cosl(x), 0);
  CHECK(rsqrt, (x), 2, 1, (0, 9), 1 / sqrtl(x));
  CHECK_WITH_SLACK(lgamma, (x), 6, 4, (-20, 20), (-30, 30), lgammal(x), x > -23.0001 && x < -2.2637 ? 1e-14 : 0);
  CHECK_RANGE(tgamma, (x), 5, 10, (-43, 36), (-185, 172), tgammal(x));
  CHECK(fmod, (x, y), 0, 0, (-99, 99), fmodl(x, y));
  CHECK(remainder, (x, y), 0, 0, (-99, 99), remainderl(x, y));
  CHECK(remquo, (x, y, &n) * 0 + n + 0, 0, 0, (-99, 99), quotient_of(x, y));
  CHECK(frexp, (x, &n), 0, 0, (-9, 9), frexpl(x, &n));
  CHECK(modf, (x, &z), 0, 0, (-9, 9), modfl(x, &z));
  CHECK(logb, (x), 0, 0, (-9, 9), logbl(x));
  CHECK(nextafter, (x, y), 0, 0, (-8, 8), nextafter(first, second));

  CHECK_FAST(exp, (x), 2, (-105, 88), expl(x), fabsl(1.173 * x) * 0x1p-23 * expl(x));
  CHECK_FAST(exp10, (x), 2, (-46, 38), exp10l(x), fabsl(2.97 * x) * 0x1p-23 * exp10l(x));
  CHECK_FAST(log, (x), 3, (0, 9), logl(x), 0);
  CHECK_FAST(log2, (x), 2, (0, 9), log2l(x), 0);
  CHECK_FAST(log10, (x), 3, (0, 9), log10l(x), 0);
  CHECK_FAST(tanh, (x), 0, (-1, 1), tanhl(x), 0x1p-11 * fabsl(tanhl(x)));
  CHECK_FAST(divide, (x, y), 2, (-8, 8), fabsl(y) > 0x1p126 ? x * copysignl(0, y) : x / y, 0);
  return failures;
}
