// With no memory left, and so no new threads, calls fail and the runtime lives on.
// devices: cpu
// The limit would starve a driver too.
#include "../check.h"

#include <sys/resource.h>

__global__ void greet(int *out) {
    if (!out) printf("it needs the log\n");
    atomicAdd(out, 1);
}

__global__ void pad(int width) { printf("%*d", width, 1); }

__global__ void wait_for_the_last_block(volatile int *flag) {
    if (blockIdx.x == gridDim.x - 1) *flag = -1;
    while (*flag != -1) {}
}

static void allow_only(size_t more_bytes) {
    size_t pages;
    rlimit limit;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%zu", &pages) == 1 && !fclose(file) && !getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = pages * 4096 + more_bytes;
    CHECK(!setrlimit(RLIMIT_AS, &limit));
}

static void *blocks[100000];
static cudaEvent_t events[1000000];

int main() {
    int *total, block_count = 0, event_count = 0;
    CUDA(cudaMallocManaged(&total, sizeof(int)));
    *total = 0;
    allow_only(12 << 20);

    for (size_t size = 1 << 20; size; size /= 32)
        while (cudaMalloc(&blocks[block_count], size) == cudaSuccess) block_count++;
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation && block_count > 8);
    while (cudaEventCreate(&events[event_count]) == cudaSuccess) event_count++;
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
    greet<<<50, 2>>>(total);
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);

    while (event_count) CUDA(cudaEventDestroy(events[--event_count]));
    while (block_count) CUDA(cudaFree(blocks[--block_count]));
    greet<<<50, 2>>>(total);
    FINISH();
    CHECK(*total == 100);

    allow_only(12 << 20);
    pad<<<1, 1>>>(100 << 20);
    FINISH();

    wait_for_the_last_block<<<1000, 1>>>(total);
    CUDA(cudaGetLastError());
    CHECK(cudaDeviceSynchronize() == cudaErrorLaunchOutOfResources);
}
