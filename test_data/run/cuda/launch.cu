// Every thread of a three-dimensional launch runs once, and knows where it is.
#include "../check.h"

__global__ void nothing() {}

__global__ void mark(int *counts) {
    EXPECT(gridDim.x == 3 && gridDim.y == 2 && gridDim.z == 4);
    EXPECT(blockDim.x == 5 && blockDim.y == 3 && blockDim.z == 2);
    EXPECT(warpSize == 32);
    EXPECT(__nvvm_read_ptx_sreg_tid_y() == threadIdx.y && __nvvm_read_ptx_sreg_ntid_x() == 5);
    EXPECT(__nvvm_read_ptx_sreg_ctaid_z() == blockIdx.z && __nvvm_read_ptx_sreg_nctaid_y() == 2);
    __nvvm_membar_gl();
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    counts[block * 30 + thread] += 1;
}

__global__ void scalars(char c, bool b, short s, double d, unsigned char u, long long l, float f, void *null) {
    EXPECT(c == 'k' && b && s == -300 && d == 0.1 && u == 200 && l == -(1LL << 40) && f == 2.5f && !null);
}

int main() {
    int *device, counts[24 * 30];
    CUDA(cudaMalloc(&device, sizeof counts));
    CUDA(cudaMemset(device, 0, sizeof counts));
    nothing<<<1, 1>>>();
    mark<<<dim3(3, 2, 4), dim3(5, 3, 2), 0, 0>>>(device);
    void *args[] = {&device};
    CUDA(cudaLaunchKernel((void *)mark, dim3(3, 2, 4), dim3(5, 3, 2), args, 0, 0));
    scalars<<<1, 1>>>('k', true, -300, 0.1, 200, -(1LL << 40), 2.5, NULL);
    FINISH();
    CUDA(cudaMemcpy(counts, device, sizeof counts, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 24 * 30; i++) CHECK(counts[i] == 2);
}
