// The address is valid, but belongs to another variable.
// devices: sanitizer

__global__ void count(int *data) {
  __shared__ int low[32], high[32];
  low[threadIdx.x] = high[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&low[threadIdx.x + 1], 1);  // error: by thread (31, 0, 0) // note: offset 128 of 128 bytes of a shared variable
  __syncthreads();
  data[threadIdx.x] = low[threadIdx.x] + high[threadIdx.x];
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  count<<<1, 32>>>(data);
  return cudaDeviceSynchronize();
}
