// A thread's own array is too short.
// devices: sanitizer

__global__ void gather(int *data, int count) {
  int values[4];
  for (int i = 0; i < count; i++) values[i] = data[i];  // error: a write of 4 bytes // note: offset 16 of 16 bytes of a local variable
  data[0] = values[data[1] & 3];
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  gather<<<1, 1>>>(data, 5);
  return cudaDeviceSynchronize();
}
