// The kernel gets the host's copy.
// devices: sanitizer

__global__ void clear(int *data) {
  *data = 0;  // error: out of bounds // note: is not device memory
}

int main() {
  int data = 1;
  clear<<<1, 1>>>(&data);
  return cudaDeviceSynchronize();
}
