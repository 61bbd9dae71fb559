// Launches from a kernel: their order, their arguments, and the runtime calls that go with them.
#include "../check.h"

__device__ long long trail;
__device__ int leaves;

struct Step { char digit; double half; };

template <int depth> __global__ void mark(char base, Step step) {
  trail = 10 * trail + base + step.digit * step.half * 2;
  if constexpr (depth > 0) mark<depth - 1><<<1, 1>>>(base, {1, 0.5});
}

__global__ void release(int *memory) { EXPECT(*memory == 7 && cudaFree(memory) == cudaSuccess); }

__host__ __device__ void start(cudaStream_t stream) { mark<1><<<1, 1, 0, stream>>>(2, {}); }

__global__ void order() {
  int *memory;
  cudaStream_t stream;
  EXPECT(!cudaMalloc(&memory, sizeof *memory) && !cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  *memory = 7;
  mark<0><<<1, 1, 0, cudaStreamTailLaunch>>>(9, {});
  start(stream);
  mark<0><<<1, 1, 0, stream>>>(4, {});
  release<<<1, 1>>>(memory);
  EXPECT(!cudaStreamDestroy(stream) && !cudaGetLastError());
}

__global__ void tree(int depth) {
  if (depth == 0) atomicAdd(&leaves, 1);
  else tree<<<dim3(1, 2), 2>>>(depth - 1);
}

int main() {
  start(0);
  order<<<1, 1>>>();
  tree<<<1, 1>>>(3);
  FINISH();
  long long found;
  int count;
  CHECK(!cudaMemcpyFromSymbol(&found, trail, sizeof found) && found == 232349);
  CHECK(!cudaMemcpyFromSymbol(&count, leaves, sizeof count) && count == 64);
}
