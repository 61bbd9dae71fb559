// A barrier waits only for the threads that have not returned.
#include "../check.h"

__global__ void reverse(int *data, int n) {
    __shared__ int staged[64];
    int start = blockIdx.x * 64, i = start + threadIdx.x;
    if (i >= n) return;
    staged[threadIdx.x] = data[i];
    __syncthreads();
    data[i] = staged[min(64, n - start) - 1 - threadIdx.x];
}

// Half of the threads leave in each round.
__global__ void tournament(int *winner) {
    __shared__ int best[128];
    int me = threadIdx.x;
    best[me] = me * 37 % 128;
    __syncthreads();
    for (int half = 64; half > 0; half /= 2) {
        if (me >= half) return;
        best[me] = max(best[me], best[me + half]);
        __syncthreads();
    }
    *winner = best[0];
}

int main() {
    const int n = 150;
    int *data;
    CUDA(cudaMallocManaged(&data, (n + 1) * sizeof(int)));
    for (int i = 0; i < n; i++) data[i] = i;
    reverse<<<4, 64>>>(data, n);
    tournament<<<1, 128>>>(data + n);
    FINISH();
    for (int i = 0; i < n; i++) CHECK(data[i] == (i < 128 ? i ^ 63 : 128 + n - 1 - i));
    CHECK(data[n] == 127);
}
