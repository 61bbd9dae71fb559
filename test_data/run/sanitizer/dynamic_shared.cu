// The launch gives a count where it should give bytes.
// devices: sanitizer

__global__ void stage(int *data) {
  extern __shared__ int staged[];
  staged[threadIdx.y] = data[threadIdx.y];  // error: by thread (0, 4, 0) // note: offset 16 of 16 bytes of dynamic shared memory
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  stage<<<1, dim3(1, 16), 16>>>(data);
  return cudaDeviceSynchronize();
}
