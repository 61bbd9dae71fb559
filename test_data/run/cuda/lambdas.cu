// Functors and lambdas in kernels and as their arguments, with the library's constexpr parts.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

#include "../check.h"

template <class F> __global__ void for_each(int count, F f) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count) f(i);
}

template <class T> struct Scale {
  T *values, factor;
  __device__ void operator()(int i) const { values[i] *= factor; }
};

struct Particle {
  int mass, charge;
  __device__ int weigh(int g) const { return mass * g; }
};

__device__ std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }

__global__ void inside(int *values, int Particle::*field) {
  __shared__ int tile[64];
  int lane = threadIdx.x;
  auto publish = [&](auto value) {
    tile[lane] = value;
    __syncthreads();
  };
  publish(values[lane]);
  auto [quotient, rest] = divide(tile[63 - lane], 4);
  std::array<int, 3> all{quotient, rest, std::min(lane, std::numeric_limits<int>::max())};
  int (*twice)(int) = [](int n) { return 2 * n; };
  Particle particle{std::get<1>(std::make_tuple(0.5f, lane)), 7};
  auto method = &Particle::weigh;
  values[lane] = twice(all[0]) + all[1] + all[2] + particle.*field + (particle.*method)(3);
}

int main() {
  std::vector<int> host(64);
  int *values, offset = 5;
  CHECK(cudaMalloc(&values, 64 * sizeof(int)) == cudaSuccess);
  for_each<<<2, 32>>>(64, [=] __device__(int i) { values[i] = i + offset; });
  for_each<<<2, 32>>>(64, Scale<int>{values, 3});
  auto both = [offset] __host__ __device__(int n) { return n - offset; };
  for_each<<<1, 64>>>(64, [values, both] __device__(auto i) { values[i] = both(values[i]); });
  inside<<<1, 64>>>(values, &Particle::charge);
  CHECK(cudaMemcpy(host.data(), values, 64 * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  for (int lane = 0; lane < 64; lane++) {
    int seen = both(3 * (63 - lane + offset));
    CHECK(host[lane] == 2 * (seen / 4) + seen % 4 + lane + 7 + 3 * lane);
  }
}
