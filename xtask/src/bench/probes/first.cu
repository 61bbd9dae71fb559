// Runs one small kernel, and ends at once.

#include <stdlib.h>

__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
    int values[64], *buffer;
    cudaMalloc(&buffer, sizeof values);
    square<<<1, 64>>>(buffer);
    cudaMemcpy(values, buffer, sizeof values, cudaMemcpyDeviceToHost);
    _Exit(values[63] != 63 * 63);
}
