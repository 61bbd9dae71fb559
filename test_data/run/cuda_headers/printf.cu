// Device printf formats alike on every device, and prints at the next synchronization or at exit.
#include <stdio.h>

__global__ void conversions(long long large, const char *name) {
  printf("%d %u %lld %zu %#x %c %hhd 100%%\n", -1, 7u, -large, sizeof large, 255, 'k', 511);
  printf("[%*d] [%-6.2f] [%+e] [%.*f]\n", 4, 42, 1.5f, 0.25, 1, 2.75);
  printf("%s, %.3s and [%5s]\n", "literal", name, large ? "yes" : "no");
}

__global__ void last() {
  if (threadIdx.x == 2) printf("thread %d of %d\n", threadIdx.x, blockDim.x);
}

int main() {
  char *name;
  cudaMalloc(&name, 7);
  cudaMemcpy(name, "global", 7, cudaMemcpyHostToDevice);
  conversions<<<1, 1>>>(1ll << 40, name);
  printf("launched\n");
  if (cudaDeviceSynchronize()) return 1;
  last<<<1, 4>>>();
}
