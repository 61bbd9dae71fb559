// Blocks do not wait for ever for a thread that has failed an assertion.
// devices: cpu cuda
// On OpenCL they spin for some seconds first.
#include "../check.h"

#include <assert.h>

__global__ void hand_on(volatile int *turn) {
    while (*turn != blockIdx.x) {}
    assert(blockIdx.x != 1);
    *turn = blockIdx.x + 1;
}

int main() {
    int *turn;
    CUDA(cudaMalloc(&turn, sizeof(int)));
    CUDA(cudaMemset(turn, 0, sizeof(int)));
    hand_on<<<4, 1>>>(turn);
    CHECK(cudaDeviceSynchronize() == cudaErrorAssert);
}
