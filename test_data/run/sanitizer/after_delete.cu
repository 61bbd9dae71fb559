// The kernels' own heap is checked too.
// devices: sanitizer

__device__ int *kept;

__global__ void make() {
  kept = new int[3]{1, 2, 3};
  delete[] kept;
}

__global__ void use(int *data) {
  *data = kept[1];  // error: use after free // note: offset 4 of 12 bytes of the kernels' heap
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  make<<<1, 1>>>();
  use<<<1, 1>>>(data);
  return cudaDeviceSynchronize();
}
