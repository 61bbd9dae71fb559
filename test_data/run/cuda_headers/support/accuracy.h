// Holds each math function to the bound of the CUDA programming guide: its distance, in units in the last place,
// from the correctly rounded result. The reference is the host's `long double`.
// The includer defines CALL(name, suffix), the device function to test.
#include <float.h>
#include <stdio.h>

#ifndef POINTS
#define POINTS 3000
#endif

typedef long double Real;
const Real REAL_PI = 3.141592653589793238462643383279502884L;

Real sinpi_of(Real x) {
  Real near = remainderl(x, 2), size = fabsl(near);
  return size == 0 || size == 1 ? copysignl(0, x) : copysignl(sinl(REAL_PI * fminl(size, 1 - size)), near);
}
Real cospi_of(Real x) { return sinpi_of(0.5L - fabsl(remainderl(x, 2))); }

Real erfcx_of(Real x) {
  Real square = x * x, fraction = x;
  if (x < -30) return INFINITY;
  if (x < 10) return expl(square) * erfcl(x) * (1 + fmal(x, x, -square));
  for (int k = 30; k > 0; k--) fraction = x + 0.5L * k / fraction;
  return 1 / sqrtl(REAL_PI) / fraction;
}
Real normcdf_of(Real x) { return x > -1 || x < -99 ? erfcl(-x / sqrtl(2)) / 2 : erfcx_of(-x / sqrtl(2)) * expl(-x * x / 2) / 2; }

// Newton's method, on erf = a or on the logarithm of erfc = complement.
Real inverse_erf(Real a, Real complement) {
  if (!(complement > 0)) return complement == 0 ? INFINITY : NAN;
  Real x = a < 0.5L ? a : sqrtl(-logl(complement));
  for (int step = 0; step < 6; step++) {
    Real excess = a < 0.5L ? erfl(x) - a : -logl(erfcl(x) / complement) * erfcl(x);
    x -= excess * expl(x * x) * sqrtl(REAL_PI) / 2;
  }
  return x;
}
Real erfinv_of(Real x) { return copysignl(inverse_erf(fabsl(x), 1 - fabsl(x)), x); }
Real erfcinv_of(Real y) { return copysignl(inverse_erf(fabsl(1 - y), fminl(y, 2 - y)), 1 - y); }

Real bessel_i(int n, Real x) {
  if (fabsl(x) > 800) return n ? x * INFINITY : INFINITY;
  Real term = n ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > 1e-22L * fabsl(sum); k++) sum += term *= x * x / (4 * k * (k + n));
  return x == x ? sum : x;
}

unsigned long state = 1;
unsigned long random_bits() {
  unsigned long mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}
double between(double low, double high) { return low + (high - low) * (random_bits() >> 11) * 0x1p-53; }

template <class T> T random_point(double low, double high) {
  unsigned long bits = random_bits();
  T any;
  memcpy(&any, &bits, sizeof any);
  switch (random_bits() % 8) {
  case 0: return any == any ? any : 1;
  case 1: return between(-1, 1) * exp2(between(-40, 40));
  case 2: return between(-2, 2);
  // Near the whole numbers and the halves, and the doubles nearest to multiples of pi / 2.
  case 3: return rint(between(-5, 5)) / 2 + between(-1, 1) * exp2(between(-56, 0));
  case 4: return rint(exp2(between(0, 34))) * REAL_PI / 2;
  default: return between(low, high);
  }
}

template <class T> struct Point { T x, y, result; };

template <class T, class Function> __global__ void evaluate(Point<T> *points, int count, Function function) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) points[i].result = function(points[i].x, points[i].y);
}

template <class T> long distance(T x, T y) {
  if (x != x || y != y) return x != x && y != y ? 0 : LONG_MAX;
  if (!signbit(x) != !signbit(y)) return LONG_MAX;
  long bits[2] = {0, 0};
  memcpy(&bits[0], &x, sizeof x), memcpy(&bits[1], &y, sizeof y);
  return labs(bits[0] - bits[1]);
}

struct Expected { Real value, slack; };
struct Domain {
  double low, high, second_low, second_high;
  Domain(double low, double high, double second_low = -8, double second_high = 8)
      : low(low), high(high), second_low(second_low), second_high(second_high) {}
};
int failures;

template <class T, class Function>
void check(const char *name, long bound, Domain domain, Function function, Expected (*expected)(T, T)) {
  const bool single = sizeof(T) == 4;
  const double least = single ? FLT_MIN : DBL_MIN, tiniest = single ? 0x1p-149 : 0x1p-1074;
  const double edges[] = {0, tiniest, least, 0.5, 1, 1.5, 2, 3, 0x1p23 + 1, 0x1p52 + 1, single ? FLT_MAX : DBL_MAX, INFINITY, NAN};
  const int signed_edges = 2 * sizeof edges / sizeof *edges, count = signed_edges * signed_edges + POINTS;
  auto edge = [&](int i) -> T { return i % 2 ? -edges[i / 2] : edges[i / 2]; };
  Point<T> *points;
  cudaMallocManaged(&points, count * sizeof *points);
  for (int i = 0; i < POINTS; i++)
    points[i] = {random_point<T>(domain.low, domain.high), random_point<T>(domain.second_low, domain.second_high)};
  for (int i = 0; i < count - POINTS; i++) points[POINTS + i] = {edge(i / signed_edges), edge(i % signed_edges)};
  evaluate<<<count / 64 + 1, 64>>>(points, count, function);
  failures += cudaDeviceSynchronize() != cudaSuccess;

  long worst = -1;
  Point<T> at;
  for (int i = 0; i < count; i++) {
    Expected wanted = expected(points[i].x, points[i].y);
    long error = fabsl(points[i].result - wanted.value) < wanted.slack ? 0 : distance<T>(points[i].result, wanted.value);
    if (error > worst) worst = error, at = points[i];
  }
  if (worst > bound) {
    printf("%s(%.17g, %.17g) is %.17g, not %.17Lg: %ld ulp\n", name, at.x, at.y, at.result, expected(at.x, at.y).value, worst);
    failures++;
  }
  cudaFree(points);
}

// A result that is within `slack` of the reference passes too.
#define CHECK_TYPE(T, suffix, name, args, bound, domain, reference, slack)                                   \
  check<T>(#name #suffix, bound, domain, [] __device__(T x, T y) -> T { int n = 0; T z = 0; return CALL(name, suffix) args; }, \
           [](T first, T second) -> Expected { Real x = first, y = second, z = 0; int n = 0; return {reference, slack}; })
#define CHECK_WITH_SLACK(name, args, float_bound, double_bound, float_domain, double_domain, reference, slack) \
  CHECK_TYPE(float, f, name, args, float_bound, Domain float_domain, reference, slack);                      \
  CHECK_TYPE(double, , name, args, double_bound, Domain double_domain, reference, slack)
#define CHECK(name, args, float_bound, double_bound, domain, reference) \
  CHECK_WITH_SLACK(name, args, float_bound, double_bound, domain, domain, reference, 0)
#define CHECK_RANGE(name, args, float_bound, double_bound, float_domain, double_domain, reference) \
  CHECK_WITH_SLACK(name, args, float_bound, double_bound, float_domain, double_domain, reference, 0)
#define IS_FLOAT (sizeof first == 4)
// The reference is itself inexact near a zero.
#define BESSEL_SLACK (fabsl(x) < 8 ? (fabsl(x) < 0.5 ? 0 : 1e-18) : IS_FLOAT ? 2.2e-6 : 5e-12)
