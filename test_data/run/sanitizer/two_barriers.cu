// Odd and even threads wait in different places.
// devices: sanitizer

__global__ void split(int *data) {
  if (threadIdx.x % 2) {
    __syncthreads();  // note: thread (1, 0, 0) waits here
    data[threadIdx.x] = 1;
  } else {
    data[threadIdx.x] = 2;
    __syncthreads();  // error: divergent barrier, by thread (0, 0, 0)
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  split<<<1, 32>>>(data);
  return cudaDeviceSynchronize();
}
