#include <stdio.h>

#include "separate_shared.h"

__device__ int counter = 10;
__constant__ int weights[4];

// The other file has the same names for other things.
static __device__ int secret = 2;
static __device__ __noinline__ int reveal() { return secret; }
static __global__ void private_kernel() {
    secret *= 100;
    printf("part\n");
}

__device__ int block_sum(int value) {
    __shared__ int values[64];
    values[threadIdx.x] = value;
    __syncthreads();
    int sum = 0;
    for (unsigned i = 0; i < blockDim.x; i++) sum += values[i];
    return sum;
}

__device__ __noinline__ Pair widen(Pair pair) { return {pair.low - 1, pair.high + 1}; }
__device__ int part_secret() { return reveal(); }
__device__ int part_ticket() { return next_ticket(); }
__global__ void __launch_bounds__(32) bump(int by) { atomicAdd(&counter, by); }
void part_adds_constant(int *out) { add_constant<5><<<1, 1>>>(out); }

int part_private_kernel() {
    int value = 0;
    private_kernel<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, secret, sizeof value);
    return value;
}

// Nothing needs it, so what it lacks is no error.
__device__ int nowhere();
__device__ int unused() { return nowhere(); }
