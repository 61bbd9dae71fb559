// Device code that uses another file's functions, kernels and variables.
// flags: -rdc=true support/separate_part.cu
#include "../check.h"
#include "support/separate_shared.h"

#ifndef __CUDACC_RDC__
#error
#endif

__device__ int *counter_address = &counter;

static __device__ int secret = 1;
static __device__ __noinline__ int reveal() { return secret; }
static __global__ void private_kernel() {
    EXPECT(reveal() == 1 && part_secret() == 200);
    EXPECT(next_ticket() == 1 && part_ticket() == 2);
    printf("main\n");
}

__global__ void use() {
    EXPECT(block_sum(weights[threadIdx.x % 4]) == 160);
    Pair pair = widen({(int)threadIdx.x, 0.5});
    EXPECT(pair.low == (int)threadIdx.x - 1 && pair.high == 1.5);
    EXPECT(counter == 74 && *counter_address == 74);
}

int main() {
    int values[4] = {1, 2, 3, 4}, *sum;
    CUDA(cudaMemcpyToSymbol(weights, values, sizeof values));
    bump<<<1, 64>>>(1);
    CHECK(cudaGetLastError() != cudaSuccess);
    bump<<<1, 32>>>(2);
    use<<<2, 64>>>();
    CHECK(part_private_kernel() == 200);
    private_kernel<<<1, 1>>>();

    CUDA(cudaMalloc(&sum, sizeof *sum));
    CUDA(cudaMemset(sum, 0, sizeof *sum));
    add_constant<5><<<1, 1>>>(sum);
    part_adds_constant(sum);
    CUDA(cudaMemcpy(values, sum, sizeof *sum, cudaMemcpyDeviceToHost));
    CHECK(values[0] == 10);
    FINISH();
}
