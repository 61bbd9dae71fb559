// Half of the block goes around a barrier.
// devices: sanitizer

__global__ void reverse(int *data) {
  __shared__ int staged[16];
  if (threadIdx.x < 16) {
    staged[threadIdx.x] = data[threadIdx.x];
    __syncthreads();  // error: divergent barrier // note: thread (16, 0, 0) has gone past it
    data[threadIdx.x] = staged[15 - threadIdx.x];
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  reverse<<<1, 32>>>(data);
  return cudaDeviceSynchronize();
}
