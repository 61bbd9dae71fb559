// Each thread reads what its neighbour writes.
// devices: sanitizer

__global__ void rotate(int *data) {
  __shared__ int staged[64];
  staged[threadIdx.x] = threadIdx.x + 1;  // note: thread (0, 0, 0) wrote there
  data[threadIdx.x] = staged[threadIdx.x / 32 ? threadIdx.x - 32 : threadIdx.x];  // error: race in shared memory: a read of 4 bytes, by thread (32, 0, 0)
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  rotate<<<1, 64>>>(data);
  return cudaDeviceSynchronize();
}
