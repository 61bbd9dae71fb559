// A GPU reports a kernel's wild store from a later call, and from every call after that.
// devices: cuda
// The others crash the process.
#include "../check.h"

__global__ void store(int *place) { *place = 1; }

int main() {
    int *device, value;
    cudaStream_t stream;
    CUDA(cudaMalloc(&device, sizeof(int)));
    CUDA(cudaStreamCreate(&stream));
    store<<<1, 1, 0, stream>>>(nullptr);
    CUDA(cudaGetLastError());
    CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost) == cudaErrorIllegalAddress);
    CHECK(cudaGetLastError() == cudaErrorIllegalAddress && cudaStreamQuery(stream) == cudaErrorIllegalAddress);
}
