// A new allocation of the same size does not hide the fault.
// devices: sanitizer

__global__ void copy(int *to, const int *from) {
  to[threadIdx.x] = from[threadIdx.x + 2];  // error: use after free: a read of 4 bytes, by thread (0, 0, 0) // note: offset 8 of 400 bytes of device memory, which have been freed
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  cudaFree(data);
  int *other;
  cudaMalloc(&other, 100 * sizeof(int));
  copy<<<1, 32>>>(other, data);
  return cudaDeviceSynchronize();
}
