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

// Threads leave this loop one by one, so an OpenCL driver runs all of the kernel between the same two barriers.
__global__ void across_votes(int *turns_and_sums, const int *where) {
  int index = *where, array[8] = {};
  __syncthreads();
  array[index] += threadIdx.x;
  int sum = 0, turns = turns_and_sums[threadIdx.x];
  for (unsigned mask = ~0u, i = 0; mask = __ballot_sync(mask, i < turns), i < turns; i++) sum += array[i & 7];
  turns_and_sums[threadIdx.x] = sum;
}

// After the barriers the array is reached only through an address that was computed before them.
__global__ void through_pointer(int *out, int index) {
  int array[8] = {};
  *(volatile int *)&array[threadIdx.x % 8] = threadIdx.x;
  volatile int *entry = &array[index];
  __syncthreads();
  out[threadIdx.x] = *entry;
}

int main() {
  int *out;
  CUDA(cudaMallocManaged(&out, (THREADS + 1) * sizeof *out));
  check<int, 8>(out);
  check<int, 16>(out);
  check<unsigned char, 8>(out);

  for (int i = 0; i < THREADS; i++) out[i] = i % 5;
  out[THREADS] = 2;
  across_votes<<<1, THREADS>>>(out, out + THREADS);
  CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < THREADS; i++) CHECK(out[i] == (i % 5 > 2 ? i : 0));

  through_pointer<<<1, THREADS>>>(out, 2);
  CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < THREADS; i++) CHECK(out[i] == (i % 8 == 2 ? i : 0));
}
