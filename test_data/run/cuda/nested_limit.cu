// Too many launches from a kernel are an error, and the limit can be raised once kernels have run.
// devices: cpu cuda
// An OpenCL driver need not take so large an argument.
#include "../check.h"

struct Large { long long words[500]; };

__device__ int children;

__global__ void child(Large large) { children += large.words[499]; }

__global__ void parent() {
    Large large = {};
    large.words[499] = 1;
    child<<<1, 1>>>(large);
}

int main() {
    parent<<<1, 1>>>();
    CUDA(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2200));
    parent<<<66, 32>>>();
    FINISH();
    int count;
    CHECK(!cudaMemcpyFromSymbol(&count, children, sizeof count) && count == 1 + 66 * 32);

    CUDA(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2048));
    parent<<<66, 32>>>();
    CHECK(cudaDeviceSynchronize() == cudaErrorLaunchPendingCountExceeded);
}
