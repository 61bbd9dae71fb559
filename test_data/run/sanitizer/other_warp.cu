// __syncwarp orders a warp, and no more.
// devices: sanitizer

__global__ void reuse(int *data) {
  __shared__ int staged[64];
  staged[threadIdx.x] = 0;
  __syncthreads();
  int value = staged[threadIdx.x ^ 1];
  __syncwarp();
  staged[threadIdx.x] = value + 1;
  __syncthreads();
  value = staged[63 - threadIdx.x];  // note: read there
  __syncwarp();
  staged[threadIdx.x] = value + 1;  // error: race in shared memory: a write of 4 bytes
  data[threadIdx.x] = value;
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  reuse<<<1, 64>>>(data);
  return cudaDeviceSynchronize();
}
