// Two threads free one allocation.
// devices: sanitizer

__global__ void release() {
  __shared__ void *buffer;
  if (threadIdx.x == 0) buffer = malloc(8);
  __syncthreads();
  free(buffer);  // error: invalid free, by thread (1, 0, 0)
}

int main() {
  release<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
