// Prefix sums of any length, and two uses of them: compaction and a radix sort.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned int uint;

#define BLOCK 64
#define PER_BLOCK (2 * BLOCK)
#define LOG_BANKS 5
#define PADDED(i) ((i) + ((i) >> LOG_BANKS))

#define gpuAssert(call) gpu_assert((call), __FILE__, __LINE__)
inline void gpu_assert(cudaError_t code, const char *file, int line, bool fatal = true) {
    if (code != cudaSuccess) {
        fprintf(stderr, "%s at %s:%d\n", cudaGetErrorString(code), file, line);
        if (fatal) exit(code);
    }
}

static inline int blocks_for(int n, int per_block) { return (n + per_block - 1) / per_block; }

// An inclusive scan of one block, between two buffers.
__global__ void scan_doubling(uint *out, const uint *in, int n) {
    extern __shared__ uint buffers[];
    int tid = threadIdx.x, to = 0, from = 1;

    buffers[tid] = in[tid];
    __syncthreads();
    for (int offset = 1; offset < n; offset <<= 1) {
        to = 1 - to;
        from = 1 - from;
        buffers[to * n + tid] = buffers[from * n + tid] + (tid >= offset ? buffers[from * n + tid - offset] : 0);
        __syncthreads();
    }
    out[tid] = buffers[to * n + tid];
}

// An exclusive scan of each block, up a tree and down again.
__global__ void scan_blocks(uint *data, uint *totals, int n) {
    __shared__ uint tree[PADDED(PER_BLOCK)];
    const int tid = threadIdx.x;
    const int left = blockIdx.x * PER_BLOCK + tid, right = left + BLOCK;

    tree[PADDED(tid)] = left < n ? data[left] : 0;
    tree[PADDED(tid + BLOCK)] = right < n ? data[right] : 0;

    int stride = 1;
    for (int active = BLOCK; active > 0; active >>= 1, stride *= 2) {
        __syncthreads();
        if (tid < active) {
            int a = stride * (2 * tid + 1) - 1, b = a + stride;
            tree[PADDED(b)] += tree[PADDED(a)];
        }
    }
    if (tid == 0) {
        if (totals != NULL) totals[blockIdx.x] = tree[PADDED(PER_BLOCK - 1)];
        tree[PADDED(PER_BLOCK - 1)] = 0;
    }
    for (int active = 1; active <= BLOCK; active *= 2) {
        stride >>= 1;
        __syncthreads();
        if (tid < active) {
            int a = stride * (2 * tid + 1) - 1, b = a + stride;
            uint saved = tree[PADDED(a)];
            tree[PADDED(a)] = tree[PADDED(b)];
            tree[PADDED(b)] += saved;
        }
    }
    __syncthreads();

    if (left < n) data[left] = tree[PADDED(tid)];
    if (right < n) data[right] = tree[PADDED(tid + BLOCK)];
}

__global__ void add_totals(uint *data, const uint *totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += totals[blockIdx.x];
}

void exclusive_scan(uint *data, int n) {
    int blocks = blocks_for(n, PER_BLOCK);
    if (blocks == 1) {
        scan_blocks<<<1, BLOCK>>>(data, NULL, n);
        return;
    }
    uint *totals;
    gpuAssert(cudaMalloc((void **)&totals, blocks * sizeof(uint)));
    scan_blocks<<<blocks, BLOCK>>>(data, totals, n);
    exclusive_scan(totals, blocks);
    add_totals<<<blocks, PER_BLOCK>>>(data, totals, n);
    gpuAssert(cudaFree(totals));
}

__global__ void flag_clear_bit(const uint *keys, uint *flags, int bit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) flags[i] = i < n && !(keys[i] >> bit & 1);
}

// Keys whose bit is clear go first, and both groups keep their order.
__global__ void split(const uint *keys, const uint *before, uint *out, int bit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uint key = keys[i];
    out[(key & (1u << bit)) ? before[n] + i - before[i] : before[i]] = key;
}

static void split_by_bit(const uint *keys, uint *flags, uint *out, int bit, int n) {
    flag_clear_bit<<<blocks_for(n + 1, 256), 256>>>(keys, flags, bit, n);
    exclusive_scan(flags, n + 1);
    split<<<blocks_for(n, 256), 256>>>(keys, flags, out, bit, n);
}

static int ascending(const void *a, const void *b) {
    uint x = *(const uint *)a, y = *(const uint *)b;
    return (x > y) - (x < y);
}

int main() {
    enum { N = 20000, KEY_BITS = 6 };
    static uint input[N], output[N];
    for (int i = 0; i < N; i++) input[i] = rand() % (1 << KEY_BITS);

    uint *d_in, *d_out, *d_flags;
    gpuAssert(cudaMalloc((void **)&d_in, sizeof(input)));
    gpuAssert(cudaMalloc((void **)&d_out, sizeof(input)));
    gpuAssert(cudaMalloc((void **)&d_flags, sizeof(input) + sizeof(uint)));
    gpuAssert(cudaMemcpy(d_in, input, sizeof(input), cudaMemcpyHostToDevice));

    scan_doubling<<<1, 200, 2 * 200 * sizeof(uint)>>>(d_out, d_in, 200);
    gpuAssert(cudaMemcpy(output, d_out, 200 * sizeof(uint), cudaMemcpyDeviceToHost));
    for (uint i = 0, sum = 0; i < 200; i++) {
        sum += input[i];
        assert(output[i] == sum);
    }

    const int lengths[] = {1, PER_BLOCK - 1, PER_BLOCK, PER_BLOCK + 1, N};
    for (size_t t = 0; t < sizeof(lengths) / sizeof(lengths[0]); t++) {
        int n = lengths[t];
        gpuAssert(cudaMemcpy(d_out, d_in, n * sizeof(uint), cudaMemcpyDeviceToDevice));
        exclusive_scan(d_out, n);
        gpuAssert(cudaMemcpy(output, d_out, n * sizeof(uint), cudaMemcpyDeviceToHost));
        uint sum = 0;
        for (int i = 0; i < n; sum += input[i++]) assert(output[i] == sum);
    }

    uint evens, seen = 0;
    split_by_bit(d_in, d_flags, d_out, 0, N);
    gpuAssert(cudaMemcpy(&evens, d_flags + N, sizeof(uint), cudaMemcpyDeviceToHost));
    gpuAssert(cudaMemcpy(output, d_out, evens * sizeof(uint), cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++) {
        if (input[i] % 2) continue;
        assert(output[seen] == input[i]);
        seen++;
    }
    assert(seen == evens);

    for (int bit = 0; bit < KEY_BITS; bit += 2) {
        split_by_bit(d_in, d_flags, d_out, bit, N);
        split_by_bit(d_out, d_flags, d_in, bit + 1, N);
    }
    gpuAssert(cudaMemcpy(output, d_in, sizeof(output), cudaMemcpyDeviceToHost));
    qsort(input, N, sizeof(uint), ascending);
    assert(memcmp(input, output, sizeof(input)) == 0);

    gpuAssert(cudaPeekAtLastError());
    cudaFree(d_in);
    cudaFree(d_out);
    cudaFree(d_flags);
    puts("PASS");
}
