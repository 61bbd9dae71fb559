// What a device says of itself is consistent, and true.
#include "../check.h"

#include <string.h>

__global__ void count(int *threads) { atomicAdd(threads, 1); }

int main() {
    int devices = 0, current = -1, value, version = 0;
    CUDA(cudaGetDeviceCount(&devices));
    CUDA(cudaSetDevice(0));
    CUDA(cudaGetDevice(&current));
    CUDA(cudaRuntimeGetVersion(&version));
    CHECK(devices >= 1 && current == 0 && version >= 10000);

    cudaDeviceProp properties;
    CUDA(cudaGetDeviceProperties(&properties, current));
    CHECK(strlen(properties.name) > 0 && properties.major >= 5 && properties.warpSize == 32);
    CHECK(properties.multiProcessorCount >= 1 && properties.sharedMemPerBlock >= 16384);
    CHECK(properties.maxThreadsPerBlock >= 256 && properties.maxThreadsDim[0] >= 256 && properties.maxGridSize[1] >= 65535);
    CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerBlock, current));
    CHECK(value == properties.maxThreadsPerBlock);
    CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, current));
    CHECK(value == properties.multiProcessorCount);

    size_t available, total;
    CUDA(cudaMemGetInfo(&available, &total));
    CHECK(available > 0 && available <= total && total == properties.totalGlobalMem);

    int *threads;
    CUDA(cudaMallocManaged(&threads, sizeof(int)));
    *threads = 0;
    count<<<1, properties.maxThreadsPerBlock>>>(threads);
    FINISH();
    CHECK(*threads == properties.maxThreadsPerBlock);
    CHECK(cudaGetDeviceProperties(&properties, devices) == cudaErrorInvalidDevice);
}
