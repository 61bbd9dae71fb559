// The device heap, copies of run-time sizes, and the clock.
#include "../check.h"

struct Node {
    int value;
    Node *next;
    __device__ Node(int value, Node *next) : value(value), next(next) {}
    __device__ ~Node() { delete next; }
};

__device__ Node *lists[256];

__global__ void build() {
    int me = blockIdx.x * blockDim.x + threadIdx.x, size = 1 + me * 7;
    for (int count = 0; count <= me % 5; count++) lists[me] = new Node(me + count, lists[me]);
    char *bytes = (char *)malloc(size), *copy = new char[size];
    EXPECT(bytes && copy && (size_t)bytes % 16 == 0);
    memset(bytes, me, size);
    __syncthreads();
    memcpy(copy, bytes, size);
    free(bytes);
    EXPECT(copy[0] == (char)me && copy[size - 1] == (char)me);
    delete[] copy;
}

__global__ void destroy() {
    int me = threadIdx.x, expected = me + me % 5;
    for (Node *node = lists[me]; node; node = node->next) EXPECT(node->value == expected--);
    EXPECT(expected == me - 1);
    delete lists[me];
}

// What was freed is one piece again.
__global__ void take_all(size_t size) {
    void *all = malloc(size - 16);
    EXPECT(all && !malloc(1) && !malloc(-1));
    free(all);
    free(nullptr);
    for (long long start = clock64(); clock64() - start < 10000;) __nanosleep(10);
    clock_t earlier = clock();
    EXPECT(clock() >= earlier);
}

int main() {
    size_t size;
    CUDA(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    build<<<4, 64>>>();
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * size) == cudaErrorInvalidValue && cudaGetLastError());
    destroy<<<1, 256>>>();
    take_all<<<1, 1>>>(size);
    CUDA(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * size));
    take_all<<<1, 1>>>(2 * size);
    FINISH();
}
