// The math that CUDA adds to the C library's, and the overloads of both, on the host and the device.
#include <stdio.h>

#define CHECK(condition) \
  if (!(condition)) return __LINE__

__host__ __device__ bool near(double value, double expected, double error = 1e-13) {
  return fabs(value - expected) <= error * fabs(expected);
}

__host__ __device__ int first_failure(float one) {
  CHECK(near(rsqrtf(4 * one), 0.5, 1e-6) && near(rsqrt(16.0 * one), 0.25) && near(rcbrt(8.0 * one), 0.5));
  CHECK(sinpi(3.0 * one) == 0 && cospif(one / 2) == 0 && near(sinpi(-one / 6.0), -0.5));
  CHECK(near(norm3d(2.0 * one, 3, 6), 7) && near(exp10(2.0 * one), 100));
  for (double y = 0.99 * one; y > 1e-300; y *= y > 0.01 ? 0.9 : 1e-20) {
    CHECK(near(erf(erfinv(-y)), -y));
    CHECK(near(erfc(erfcinv(y)), y, 1e-11));
  }
  CHECK(isinf(erfinv(1.0 * one)) && isnan(erfinv(2.0 * one)) && erfinv(one - 1.0) == 0);
  CHECK(near(normcdfinv(0.975 * one), 1.959963984540054) && near(normcdf(one - 1.0), 0.5));

  int exponent;
  float whole;
  CHECK(frexp(12 * one, &exponent) == 0.75f && exponent == 4 && modf(2.5f * one, &whole) == 0.5f);
  CHECK(sizeof sqrt(one) == 4 && sizeof sqrt(2) == 8 && sizeof min(one, 1.0) == 8 && std::abs(-3l) == 3);
  return 0;
}

// The expected values are the C library's.
__device__ int first_device_failure(double one) {
  CHECK(near(j0(2 * one), 0.22389077914123567) && near(j1(-30 * one), 0.11875106261662294));
  CHECK(near(y0(0.5 * one), -0.44451873350670656) && near(y1(7 * one), -0.30266723702418485));
  CHECK(near(jn(20, 3 * one), 1.2275946737992987e-15) && near(yn(3, 40 * one), -0.0068291034133842085, 1e-12));
  CHECK(j0f(one - 1) == 1 && isinf(y0(one - 1)) && isnan(y1(-one)));
  CHECK(near(cyl_bessel_i0(3 * one), 4.880792585865024) && near(cyl_bessel_i1(-one), -0.5651591039924851));
  double sides[] = {one, 4, 8};
  CHECK(near(norm(3, sides), 9) && near(erfcx(11 * one), exp(121 * one) * erfc(11 * one)));
  return 0;
}

__global__ void check(int *line, float one) { *line = max(first_failure(one), first_device_failure(one)); }

int main() {
  int *line, on_host = first_failure(1), on_device = -1;
  cudaMalloc(&line, sizeof *line);
  check<<<1, 1>>>(line, 1);
  if (cudaMemcpy(&on_device, line, sizeof *line, cudaMemcpyDeviceToHost) || cudaGetLastError()) return 1;
  if (on_host || on_device) printf("failed at line %d on the host, %d on the device\n", on_host, on_device);
  return on_host || on_device;
}
