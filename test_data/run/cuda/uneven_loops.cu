// Nested loops whose lengths differ among threads, of a kind that Intel's vectorizer gets wrong.
#include "../check.h"

constexpr int THREADS = 40;

__host__ __device__ unsigned walk(const unsigned *table, int id, int n, int size) {
  unsigned value = table[id];
  int outer = n, end = n + (int)((-100u + (id < 67)) % 5);
#pragma unroll 4
  for (; outer < end; outer += 3) {
    unsigned inner = 1, last = 1 + (3 * id + outer - table[id]) % 5;
    while (inner != last) inner++;
    value += inner;
    value = table[(outer + n) % size] << 24;
  }
  return value + outer;
}

__global__ void kernel(const unsigned *table, unsigned *out, int n) {
  __syncthreads();
  out[threadIdx.x] = walk(table, threadIdx.x, n, blockDim.x);
}

int main() {
  unsigned *table;
  CUDA(cudaMallocManaged(&table, 2 * THREADS * sizeof *table));
  for (int i = 0; i < THREADS; i++) table[i] = i * 2654435761u >> 9;
  kernel<<<1, THREADS>>>(table, table + THREADS, 5);
  FINISH();
  for (int i = 0; i < THREADS; i++) CHECK(table[THREADS + i] == walk(table, i, 5, THREADS));
}
