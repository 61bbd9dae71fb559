// Function pointers and recursion in device code.
#include "../check.h"

typedef int (*Operation)(int, int);
struct Pair { long low, high; };

__device__ int add(int a, int b) { return a + b; }
__device__ int with_index(int a, int b) { return a * b + threadIdx.x; }
__device__ int across_block(int a, int) {
    __shared__ int values[64];
    values[threadIdx.x] = a;
    __syncthreads();
    return __shfl_xor_sync(~0u, values[63 - threadIdx.x], 1);
}

__constant__ Operation table[] = {add, with_index};
__device__ Operation chosen;

__global__ void choose() { chosen = across_block; }

__global__ void through_pointers(Operation passed, Operation first) {
    int me = threadIdx.x, sum = 0;
    for (int turn = 0; turn < 3; turn++) sum += table[(me + turn) % 2](me, turn);
    EXPECT(sum == (me % 2 ? 5 * me + 1 : 4 * me + 2));
    EXPECT(passed(me, 0) == 63 - (me ^ 1));
    EXPECT(first == add && first != passed);
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Each level has its own array, which the next writes to.
__device__ Pair odd(int n, int *above);
__device__ Pair even(int n, int *above) {
    int own[3] = {n, n, n};
    ++*above;
    if (n == 0) return {0, 1};
    Pair below = odd(n - 1, &own[n % 3]);
    return {below.low + own[0] + own[1] + own[2], below.high};
}
__device__ Pair odd(int n, int *above) {
    Pair below = even(n - 1, above);
    return {below.low, 2 * below.high};
}

__device__ int tree_sum(int *values, int width) {
    if (width == 0) return values[0];
    if (threadIdx.x < width) values[threadIdx.x] += values[threadIdx.x + width];
    __syncthreads();
    return tree_sum(values, width / 2);
}

__global__ void recursive(Pair start) {
    __shared__ int values[64];
    int calls = start.low;
    EXPECT(fibonacci(10 + threadIdx.x % 2) == (threadIdx.x % 2 ? 89 : 55));
    Pair found = even(10, &calls);
    EXPECT(found.low == 95 && found.high == 32 && calls == 8);
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    EXPECT(tree_sum(values, 32) == 2016);
}

__device__ int descend(int depth) { return depth ? descend(depth - 1) * 3 % 7 + depth % 2 : 1; }
__global__ void deep(int depth) { EXPECT(descend(depth) < 8); }

// With constant arguments, the first recursion unfolds and the second is too wide to.
__device__ int bits(int n) { return n ? 1 + bits(n >> 1) : 0; }
__global__ void unfolded() { EXPECT(bits(1000) == 10); }
__global__ void too_wide() { EXPECT(fibonacci(20) == 6765); }

int main() {
    unfolded<<<1, 1>>>();
    too_wide<<<1, 1>>>();
    Operation passed, first;
    choose<<<1, 1>>>();
    CUDA(cudaMemcpyFromSymbol(&passed, chosen, sizeof passed));
    CUDA(cudaMemcpyFromSymbol(&first, table, sizeof first));
    through_pointers<<<2, 64>>>(passed, first);
    recursive<<<100, 64>>>({7, 0});
    // A GPU sets a stack aside for each of a great many threads.
    CUDA(cudaDeviceSetLimit(cudaLimitStackSize, is_nvidia() ? 8 << 10 : 64 << 10));
    deep<<<1, 4>>>(is_nvidia() ? 300 : 5000);
    FINISH();

    // NVIDIA names no error for these, and its driver may not recover from the first.
    if (is_nvidia()) return 0;
    deep<<<1, 4>>>(1 << 20);
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    CUDA(cudaDeviceReset());
    through_pointers<<<1, 64>>>(nullptr, first);
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalInstruction);
}
