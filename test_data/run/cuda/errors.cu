// Bad calls return an error and record it, and the device stays usable.
#include "../check.h"

#include <string.h>

__global__ void set(int *flag) { *flag = 1; }

// Versions of CUDA differ in which of the two a bad launch gives.
static bool launch_was_refused() {
    cudaError_t error = cudaGetLastError();
    return error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue;
}

int main() {
    int *flag, on_host = 0;
    void *huge;
    CUDA(cudaGetLastError());
    CUDA(cudaMallocManaged(&flag, sizeof(int)));
    *flag = 0;

    CHECK(cudaMalloc(&huge, (size_t)1 << 50) == cudaErrorMemoryAllocation);
    CUDA(cudaDeviceSynchronize());
    CHECK(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
    CUDA(cudaGetLastError());

    set<<<1, 4096>>>(flag);
    CHECK(launch_was_refused());
    set<<<0, 1>>>(flag);
    CHECK(launch_was_refused());
    set<<<1, 1, 1 << 30>>>(flag);
    CHECK(launch_was_refused());
    CUDA(cudaDeviceSynchronize());
    CHECK(*flag == 0);

    CHECK(cudaFree(&on_host) == cudaErrorInvalidValue);
    CHECK(cudaSetDevice(1000) == cudaErrorInvalidDevice);
    CHECK(cudaMemcpy(flag, &on_host, sizeof(int), (cudaMemcpyKind)7) == cudaErrorInvalidMemcpyDirection);
    CHECK(cudaMemcpyToSymbol(on_host, &on_host, sizeof(int)) == cudaErrorInvalidSymbol);
    CHECK(cudaGetLastError() == cudaErrorInvalidSymbol);

    CHECK(!strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue"));
    CHECK(!strcmp(cudaGetErrorString(cudaSuccess), "no error"));
    CHECK(!strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory"));

    set<<<1, 1>>>(flag);
    FINISH();
    CHECK(*flag == 1);
}
