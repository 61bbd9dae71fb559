// Barriers that PoCL's default way of running a work-group gets wrong.
#include "../check.h"

constexpr int THREADS = 64;

__global__ void falling_through(int *out, int choice) {
  __shared__ int tile[THREADS];
  int own = tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  switch (choice) {
    case 0:
      __syncthreads();
      tile[threadIdx.x] += 3;
      __syncthreads();
      own += tile[3];
    case 1:
    case 3:
      out[THREADS + threadIdx.x] ^= 4;
      break;
    default:
      out[2 * THREADS + threadIdx.x] = 3;
  }
  __syncthreads();
  out[threadIdx.x] = own;
}

__global__ void after_uneven_loop(int *out) {
  int parity = 0, last = min((unsigned)out[threadIdx.x], 1u);
  __syncthreads();
  for (int k = 0; k <= last; k++) parity ^= 1;
  __syncthreads();
  out[threadIdx.x] = parity;
}

int main() {
  int *out;
  CUDA(cudaMallocManaged(&out, 3 * THREADS * sizeof *out));
  for (int i = 0; i < 3 * THREADS; i++) out[i] = i;
  after_uneven_loop<<<1, THREADS>>>(out);
  CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < THREADS; i++) CHECK(out[i] == (i == 0));
  falling_through<<<1, THREADS>>>(out, 0);
  CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < THREADS; i++) CHECK(out[i] == (i == 0) + 3 && out[THREADS + i] == (THREADS + i ^ 4));
}
