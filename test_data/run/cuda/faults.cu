// A kernel's wild store is the error of a later call, and of every call until a reset.
// devices: cpu cuda
// An OpenCL driver for the CPU crashes the process. The comment below is for the sanitizer.
#include "../check.h"

__global__ void store(int *place) { *place = 1; } // error: out of bounds

int main() {
    int *device, value;
    cudaStream_t stream;
    CUDA(cudaMalloc(&device, sizeof(int)));
    CUDA(cudaStreamCreate(&stream));
    store<<<100, 32, 0, stream>>>(nullptr);
    CUDA(cudaGetLastError());
    CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost) == cudaErrorIllegalAddress);
    CHECK(cudaGetLastError() == cudaErrorIllegalAddress && cudaStreamQuery(stream) == cudaErrorIllegalAddress);

    CUDA(cudaDeviceReset());
    CUDA(cudaMalloc(&device, sizeof(int)));
    store<<<100, 32>>>(device);
    CUDA(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    CHECK(value == 1);
}
