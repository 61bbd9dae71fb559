// A thread may spin until a later one has run, and barriers still wait for it.
#include "../check.h"

__global__ void backwards(int *order) {
    __shared__ volatile int turn;
    __shared__ int lock, taken;
    int me = threadIdx.x, mine[2] = {me, order[me]};
    if (me == 0) turn = blockDim.x - 1, lock = 0, taken = 0;
    __syncthreads();

    while (turn != me) {}
    order[me] = taken++;
    __threadfence_block();
    turn = me - 1;
    EXPECT(__syncthreads_count(me % 3 == 0) == 22);
    EXPECT(turn == -1 && order[me] == 63 - me && mine[me % 2] == (me % 2 ? 0 : me));

    if (me == 0) {
        while (atomicAdd(&lock, 0) != 63) {}
        taken = 0;
    } else {
        atomicAdd(&lock, 1);
    }
    __syncthreads();
    EXPECT(taken == 0);
}

__global__ void without_barriers(volatile int *flag) {
    if (threadIdx.x == 40) *flag = 7;
    while (*flag == 0) {}
    EXPECT(*flag == 7);
}

// The loops count their turns, and the second has one lane poll for its warp.
__global__ void counting(volatile int *flag) {
    int turns = 0, seen = 0;
    if (threadIdx.x < 32) {
        while (*flag != 8) turns++;
        __syncwarp();
        *flag = 9;
    } else {
        if (threadIdx.x == 32) *flag = 8;
        for (; seen != 9; turns++) seen = __shfl_sync(~0u, threadIdx.x == 40 ? *flag : 0, 8);
    }
    EXPECT(turns >= 0);
}

// Each block waits for the next.
__global__ void blocks_backwards(int *turn) {
    while (atomicAdd(turn, 0) != gridDim.x - 1 - blockIdx.x) {}
    atomicAdd(turn, 1);
}

int main() {
    int *memory;
    CUDA(cudaMalloc(&memory, 65 * sizeof(int)));
    CUDA(cudaMemset(memory, 0, 65 * sizeof(int)));
    backwards<<<1, 64>>>(memory);
    without_barriers<<<1, 64>>>(memory + 64);
    counting<<<1, 64>>>(memory + 64);
    // A driver runs only as many blocks at once as it has processors.
    cudaDeviceProp device;
    CUDA(cudaGetDeviceProperties(&device, 0));
    CUDA(cudaMemset(memory, 0, sizeof(int)));
    blocks_backwards<<<device.multiProcessorCount + (strstr(device.name, "kernc") ? 20 : 0), 1>>>(memory);
    FINISH();
}
