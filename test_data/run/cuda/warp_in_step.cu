// Threads of one warp that exchange values through volatile shared memory, without barriers.
#include "../check.h"

__device__ void finish_sum(volatile int *partial, int thread) {
    partial[thread] += partial[thread + 32];
    partial[thread] += partial[thread + 16];
    partial[thread] += partial[thread + 8];
    partial[thread] += partial[thread + 4];
    partial[thread] += partial[thread + 2];
    partial[thread] += partial[thread + 1];
}

__global__ void sum() {
    __shared__ int partial[128];
    int thread = threadIdx.x;
    partial[thread] = thread + blockIdx.x;
    __syncthreads();
    if (thread < 64) partial[thread] += partial[thread + 64];
    __syncthreads();
    if (thread < 32) finish_sum(partial, thread);
    // The other warps wait here meanwhile.
    __syncthreads();
    EXPECT(partial[0] == 127 * 64 + 128 * blockIdx.x);
}

// Each warp scans its own values; a lane skips the turns that would reach outside.
__global__ void scan(int width) {
    __shared__ volatile int values[96];
    int thread = threadIdx.y * blockDim.x + threadIdx.x, lane = thread % 32;
    values[thread] = lane + 1;
    for (int distance = 1; distance < width; distance *= 2) {
        if (lane >= distance) values[thread] += values[thread - distance];
    }
    EXPECT(values[thread] == (lane + 1) * (lane + 2) / 2);
}

__global__ void rotate() {
    __shared__ volatile int values[32];
    values[threadIdx.x] = threadIdx.x;
    values[threadIdx.x] = values[(threadIdx.x + 1) % 32];
    EXPECT(values[31 - threadIdx.x] == (32 - threadIdx.x) % 32);
}

// One thread reads what its warp has written, and overwrites what it has read, in any memory.
__device__ int squares[32];
__global__ void leader() {
    for (int index = threadIdx.x; index < 32; index += blockDim.x) squares[index] = index * index;
    if (threadIdx.x == 0) EXPECT(squares[blockDim.x - 1] == 19 * 19 && squares[31] == 31 * 31);
    __syncthreads();
    int seen = squares[3];
    if (threadIdx.x == 0) squares[3] = 0;
    EXPECT(seen == 9);
}

int main() {
    leader<<<1, 20>>>();
    sum<<<3, 128>>>();
    scan<<<2, dim3(16, 6)>>>(32);
    rotate<<<2, 32>>>();
    FINISH();
}
