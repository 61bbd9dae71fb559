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

__global__ void check(int *line, float one) { *line = first_failure(one); }

int main() {
  int *line, on_host = first_failure(1), on_device = -1;
  cudaMalloc(&line, sizeof *line);
  check<<<1, 1>>>(line, 1);
  if (cudaMemcpy(&on_device, line, sizeof *line, cudaMemcpyDeviceToHost) || cudaGetLastError()) return 1;
  if (on_host || on_device) printf("failed at line %d on the host, %d on the device\n", on_host, on_device);
  return on_host || on_device;
}
