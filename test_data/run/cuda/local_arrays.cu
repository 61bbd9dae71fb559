// Each thread has its own copy of a local array, though all fill it alike.
#include "../check.h"

constexpr int THREADS = 64;

template <class T, int N> __global__ void pick(int *out, int first) {
  T array[N] = {T(first), 2};
  out[threadIdx.x] = array[threadIdx.x % N];
}

template <class T, int N> void check(int *out) {
  pick<T, N><<<1, THREADS>>>(out, 1);
  CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < THREADS; i++) CHECK(out[i] == (i % N < 2 ? i % N + 1 : 0));
}

int main() {
  int *out;
  CUDA(cudaMallocManaged(&out, THREADS * sizeof *out));
  check<int, 8>(out);
  check<int, 16>(out);
  check<unsigned char, 8>(out);
}
