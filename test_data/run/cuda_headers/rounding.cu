// The device's directed arithmetic gives the bits that the host's processor gives in that mode.
#include "../check.h"
#include <fenv.h>
#include <float.h>

enum { COUNT = 16 * 16 * 16, OPERATIONS = 5 };
template <class T> struct Case { T x, y, z, results[3][OPERATIONS]; };

#define RESULTS(out, p, fma, mode)                                                                   \
  out[0] = p##add##mode(c.x, c.y), out[1] = p##mul##mode(c.x, c.y), out[2] = p##div##mode(c.x, c.y), \
  out[3] = p##sqrt##mode(c.x), out[4] = fma##mode(c.x, c.y, c.z)
#define COMPUTE(T, p, fma)                                                      \
  __global__ void compute(Case<T> *cases) {                                     \
    Case<T> &c = cases[blockIdx.x * blockDim.x + threadIdx.x];                  \
    RESULTS(c.results[0], p, fma, _rz), RESULTS(c.results[1], p, fma, _ru), RESULTS(c.results[2], p, fma, _rd); \
  }
COMPUTE(float, __f, __fmaf)
COMPUTE(double, __d, __fma)

template <class T> __noinline__ void on_host(volatile Case<T> &c, volatile T *out) {
  out[0] = c.x + c.y, out[1] = c.x * c.y, out[2] = c.x / c.y, out[3] = sqrt(c.x), out[4] = fma(c.x, c.y, c.z);
}

template <class T> void test(T least, T most, T epsilon) {
  T values[16] = {0, -T(0), 1, -1, 3, T(0.1), T(-1) / 3, 1 + epsilon, least * epsilon, -least * T(1.7),
                  most, -most / 3, sqrt(least) / 7, sqrt(most), INFINITY, NAN};
  Case<T> *cases;
  CUDA(cudaMallocManaged(&cases, COUNT * sizeof *cases));
  for (int i = 0; i < COUNT; i++) cases[i] = {values[i & 15], values[i >> 4 & 15], values[i >> 8]};
  compute<<<COUNT / 64, 64>>>(cases);
  FINISH();
  int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (int i = 0; i < COUNT; i++)
    for (int mode = 0; mode < 3; mode++) {
      T expected[OPERATIONS], *found = cases[i].results[mode];
      fesetround(modes[mode]), on_host(cases[i], expected), fesetround(FE_TONEAREST);
      for (int op = 0; op < OPERATIONS; op++)
        if (isnan(expected[op]) ? !isnan(found[op]) : memcmp(&expected[op], &found[op], sizeof(T)))
          exit(printf("operation %d, mode %d of %a %a %a: %a\n", op, mode, cases[i].x, cases[i].y, cases[i].z, found[op]));
    }
}

int main() { test(FLT_MIN, FLT_MAX, FLT_EPSILON), test(DBL_MIN, DBL_MAX, DBL_EPSILON); }
