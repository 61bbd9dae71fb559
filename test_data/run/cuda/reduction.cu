// Sums and extrema of an array, by the usual series of kernels.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define THREADS 128
#define MAX_BLOCKS 24

static void check(cudaError_t status, const char *what, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "line %d: %s: %s\n", line, what, cudaGetErrorString(status));
    exit(1);
}
#define checkCuda(call) check((call), #call, __LINE__)

// Neighbours pair up, so most threads soon idle.
__global__ void sum_interleaved(const int *in, int *out, unsigned n) {
    extern __shared__ int partial[];
    unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;

    partial[tid] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        if (tid % (2 * s) == 0) partial[tid] += partial[tid + s];
        __syncthreads();
    }
    if (tid == 0) out[blockIdx.x] = partial[0];
}

// The upper half folds onto the lower.
__global__ void sum_sequential(const int *in, int *out, unsigned n) {
    extern __shared__ int partial[];
    unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;

    partial[tid] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) partial[tid] += partial[tid + s];
        __syncthreads();
    }
    if (tid == 0) out[blockIdx.x] = partial[0];
}

__device__ double block_sum(double mine, volatile double *scratch) {
    scratch[threadIdx.x] = mine;
    for (int s = THREADS / 2; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s) scratch[threadIdx.x] = mine = mine + scratch[threadIdx.x + s];
    }
    __syncthreads();
    return scratch[0];
}

__device__ unsigned int blocks_done = 0;

// One launch: the block that finishes last adds up the results of all.
__global__ void sum_single_pass(const float *in, volatile double *sums, int n) {
    __shared__ double scratch[THREADS];
    __shared__ bool is_last;

    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
    sum = block_sum(sum, scratch);

    if (threadIdx.x == 0) {
        sums[blockIdx.x] = sum;
        __threadfence();
        is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        sum = block_sum(threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0.0, scratch);
        if (threadIdx.x == 0) sums[0] = sum;
    }
}

struct Best {
    float value;
    int index;
};

__host__ __device__ static Best better(Best a, Best b) {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

__global__ void arg_max(const float *in, Best *out, int n) {
    __shared__ Best best[THREADS];
    Best mine = {-FLT_MAX, -1};
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += THREADS * gridDim.x) {
        Best candidate = {in[i], i};
        mine = better(mine, candidate);
    }
    best[threadIdx.x] = mine;
    __syncthreads();
    for (int s = THREADS >> 1; s; s >>= 1) {
        if (threadIdx.x < s) best[threadIdx.x] = better(best[threadIdx.x], best[threadIdx.x + s]);
        __syncthreads();
    }
    if (!threadIdx.x) out[blockIdx.x] = best[0];
}

typedef void (*SumKernel)(const int *, int *, unsigned);

// Reduces the partial sums again until one is left.
static int sum_in_passes(SumKernel kernel, const int *host, unsigned n) {
    int *from, *to, result;
    checkCuda(cudaMalloc(&from, n * sizeof(int)));
    checkCuda(cudaMalloc(&to, n * sizeof(int)));
    checkCuda(cudaMemcpy(from, host, n * sizeof(int), cudaMemcpyHostToDevice));
    while (n > 1) {
        unsigned blocks = (n + THREADS - 1) / THREADS;
        kernel<<<blocks, THREADS, THREADS * sizeof(int)>>>(from, to, n);
        checkCuda(cudaGetLastError());
        int *swap = from;
        from = to;
        to = swap;
        n = blocks;
    }
    checkCuda(cudaMemcpy(&result, from, sizeof result, cudaMemcpyDeviceToHost));
    cudaFree(from);
    cudaFree(to);
    return result;
}

static int failures;

static void report(const char *name, bool ok) {
    printf("%s: %s\n", name, ok ? "ok" : "WRONG");
    failures += !ok;
}

int main(void) {
    const int n = 50021;
    int *ints = (int *)malloc(n * sizeof *ints);
    float *floats = (float *)malloc(n * sizeof *floats);
    int int_sum = 0;
    double float_sum = 0;
    Best expected = {-FLT_MAX, -1};
    for (int i = 0; i < n; i++) {
        int_sum += ints[i] = (rand() & 0xff) - 100;
        float_sum += floats[i] = sinf(i * 0.37f) * (i % 1000);
        Best candidate = {floats[i], i};
        expected = better(expected, candidate);
    }

    report("interleaved", sum_in_passes(sum_interleaved, ints, n) == int_sum);
    report("sequential", sum_in_passes(sum_sequential, ints, n) == int_sum);

    float *d_floats;
    double *d_sums, sum;
    checkCuda(cudaMalloc(&d_floats, n * sizeof(float)));
    checkCuda(cudaMalloc(&d_sums, MAX_BLOCKS * sizeof(double)));
    checkCuda(cudaMemcpy(d_floats, floats, n * sizeof(float), cudaMemcpyHostToDevice));
    for (int blocks = MAX_BLOCKS; blocks > 0; blocks -= 17) {
        sum_single_pass<<<blocks, THREADS>>>(d_floats, d_sums, n);
        checkCuda(cudaMemcpy(&sum, d_sums, sizeof sum, cudaMemcpyDeviceToHost));
        report("single pass", fabs(sum - float_sum) < 1e-5);
    }

    Best *d_best, best[MAX_BLOCKS];
    checkCuda(cudaMalloc(&d_best, sizeof best));
    arg_max<<<MAX_BLOCKS, THREADS>>>(d_floats, d_best, n);
    checkCuda(cudaMemcpy(best, d_best, sizeof best, cudaMemcpyDeviceToHost));
    for (int i = 1; i < MAX_BLOCKS; i++) best[0] = better(best[0], best[i]);
    report("arg max", best[0].index == expected.index && best[0].value == expected.value);

    cudaFree(d_floats);
    cudaFree(d_sums);
    cudaFree(d_best);
    free(ints);
    free(floats);
    return failures;
}
