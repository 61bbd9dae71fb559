// The host and the device see one `__managed__` variable.
#include "../check.h"

__managed__ int count = 5;
__device__ __managed__ double values[64];
namespace inner { static __managed__ int *pointer; }

__global__ void work(double *passed) {
    int *places[] = {&count, inner::pointer};
    atomicAdd(places[threadIdx.x % 2], 1);
    values[threadIdx.x] += passed[threadIdx.x];
}

int main() {
    double last;
    count *= 2;
    inner::pointer = &count;
    CUDA(cudaMemset(values, 0, sizeof values));
    FINISH();
    values[63] = 1.5;
    work<<<1, 64>>>(values);
    FINISH();
    CUDA(cudaMemcpyFromSymbol(&last, values, sizeof last, 63 * sizeof last));
    CHECK(count == 74 && values[63] == 3 && last == 3);
    CHECK(cudaFree(values) != cudaSuccess);
}
