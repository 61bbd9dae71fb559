// A failed device assertion ends its thread, and is the error of every later call.
#include "../check.h"

#include <assert.h>

__host__ __device__ int checked(int index, int limit) {
    assert(index < limit && "out of range");
    return index;
}

__global__ void fill(int *data, int limit) { data[checked(threadIdx.x, limit)] = 1; }

int main() {
    int *data, first;
    CUDA(cudaMalloc(&data, 8 * sizeof(int)));
    fill<<<1, 8>>>(data, checked(8, 9));
    CUDA(cudaDeviceSynchronize());
    fill<<<1, 8>>>(data, 7);
    CHECK(cudaDeviceSynchronize() == cudaErrorAssert);
    CHECK(cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost) == cudaErrorAssert);
}
