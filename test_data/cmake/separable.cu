#include <vector>

__device__ int scaled(int x);
__global__ void compute(int *out) { out[threadIdx.x] = scaled(threadIdx.x); }

int main() {
    std::vector<int> results(8);
    int *out;
    cudaMalloc(&out, 8 * sizeof(int));
    compute<<<1, 8>>>(out);
    cudaMemcpy(results.data(), out, 8 * sizeof(int), cudaMemcpyDeviceToHost);
    return results[6] != 42;
}
