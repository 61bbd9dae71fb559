// What looks like a fault, and is none.
// devices: sanitizer

__global__ void harmless(int *data, int count) {
  __shared__ int flag, sum, message;
  __shared__ volatile int is_ready;
  if (threadIdx.x >= count) return;
  flag = 1, sum = 0, is_ready = 0;
  __syncthreads();
  atomicAdd(&sum, flag);
  if (threadIdx.x == 40) {
    message = 7;
    __threadfence_block();
    is_ready = 1;
  }
  if (threadIdx.x == 0) {
    while (!is_ready) {}
    __threadfence_block();
    *data = message;
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  harmless<<<3, 64>>>(data, 50);
  return cudaDeviceSynchronize();
}
