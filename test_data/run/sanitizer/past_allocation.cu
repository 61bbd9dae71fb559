// The last block runs past the end.
// devices: sanitizer

__global__ void fill(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = i;  // error: out of bounds: a write of 4 bytes, by thread (36, 0, 0) of block (1, 0, 0) in fill(int*) // note: offset 400 of 400 bytes of device memory
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  fill<<<2, 64>>>(data);
  return cudaDeviceSynchronize();
}
