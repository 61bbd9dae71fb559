// A function that is not inlined reads before the start.
// devices: sanitizer

__device__ __noinline__ int left_of(const int *place) {
  return place[-1];  // error: a read of 4 bytes, by thread (0, 0, 0) // note: offset -4 of 400 bytes
}

__global__ void shift(int *data) { data[50 + threadIdx.x] = left_of(data + threadIdx.x); }

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  shift<<<1, 8>>>(data);
  return cudaDeviceSynchronize();
}
