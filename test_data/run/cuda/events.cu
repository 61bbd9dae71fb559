// Events mark points in the order of work, and measure the time between them.
#include "../check.h"

__global__ void count(unsigned *total) { atomicAdd(total, 1); }

int main() {
    unsigned *total;
    CUDA(cudaMallocManaged(&total, sizeof *total));
    *total = 0;

    cudaEvent_t start, stop, untimed, unused;
    CUDA(cudaEventCreate(&start));
    CUDA(cudaEventCreate(&stop));
    CUDA(cudaEventCreate(&unused));
    CUDA(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CUDA(cudaEventRecord(start));
    count<<<50, 100>>>(total);
    CUDA(cudaEventRecord(untimed));
    CUDA(cudaEventRecord(stop, 0));
    CUDA(cudaEventSynchronize(stop));
    CHECK(*total == 5000);
    CUDA(cudaEventQuery(start));
    CUDA(cudaEventQuery(untimed));

    float milliseconds = -1;
    CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 0);
    CHECK(cudaEventElapsedTime(&milliseconds, start, untimed) == cudaErrorInvalidResourceHandle);
    CHECK(cudaEventElapsedTime(&milliseconds, start, unused) == cudaErrorInvalidResourceHandle);

    CUDA(cudaEventDestroy(start));
    CUDA(cudaEventDestroy(stop));
    CUDA(cudaEventDestroy(untimed));
    CUDA(cudaEventDestroy(unused));
}
