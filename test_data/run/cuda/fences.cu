// What a block writes before a fence and a ticket is seen by the block with the last ticket.
#include "../check.h"

const int BLOCKS = 40;

__device__ volatile int published[BLOCKS];
__device__ unsigned tickets;
__device__ int total;

__global__ void publish(int round) {
    __shared__ volatile int staged;
    if (threadIdx.x == 1) {
        staged = blockIdx.x + round;
        __threadfence_block();
    }
    __syncthreads();
    if (threadIdx.x != 0) return;
    published[blockIdx.x] = staged;
    if (round % 2) __threadfence();
    else __threadfence_system();
    if (atomicInc(&tickets, BLOCKS - 1) == BLOCKS - 1) {
        __threadfence();
        total = 0;
        for (int i = 0; i < BLOCKS; i++) total += published[i];
    }
}

int main() {
    for (int round = 0; round < 6; round++) {
        int sum;
        publish<<<BLOCKS, 32>>>(round);
        CUDA(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
        CHECK(sum == BLOCKS * (BLOCKS - 1) / 2 + BLOCKS * round);
    }
}
