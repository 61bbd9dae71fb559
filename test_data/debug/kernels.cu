struct Start {
  int base;
  float unused;
};
__device__ int scale = 3;
__constant__ float table[2] = {1.5f, 2.5f};

static __device__ int helper(int v) {
  return v; // @helper
}

__device__ int twice(int v) {
  int result = helper(v) * 2; // @twice
  return result; // @doubled
}

__global__ void rotate(int *out, Start start) {
  __shared__ int tile[8];
  int mine = threadIdx.x * scale + start.base; // @first
  int history[3] = {}; // @second
  for (int round = 0; round < 3; round++) {
    tile[threadIdx.x] = twice(mine); // @share
    __syncthreads();
    history[round] = mine = tile[(threadIdx.x + 1) % 8]; // @read
    __syncthreads();
  }
  if (threadIdx.x % 2)
    return;
  mine += __shfl_xor_sync(0x55, mine, 2);
  atomicAdd(out, mine + history[0] + (int)table[1]); // @last
}

__device__ int sum_to(int n) {
  if (n == 0)
    return 0;
  int below = sum_to(n - 1);
  return below + n; // @sum
}

__global__ void recurse(int *out) {
  extern __shared__ int spare[];
  spare[threadIdx.x] = 7;
  atomicAdd(out, sum_to(threadIdx.x + 2) + spare[threadIdx.x]);
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof(int));
  *out = 0;
  rotate<<<dim3(1, 2), 8>>>(out, Start{1, 2});
  recurse<<<1, 2, 8>>>(out);
  cudaDeviceSynchronize();
  return *out == 0; // @end
}

// (gdb) break rotate if threadIdx.x == 3 && blockIdx.y == 1
// (gdb) run
// rotate (out=0x
// kernels.cu:@first
// (gdb) print start
// = {base = 1, unused = 2}
// (gdb) print {threadIdx, blockIdx, blockDim, gridDim}
// = {{x = 3, y = 0, z = 0}, {x = 0, y = 1, z = 0}, {x = 8, y = 1, z = 1}, {x = 1, y = 2, z = 1}}
// (gdb) print scale + table[1]
// = 5.5
// (gdb) set scheduler-locking on
// (gdb) next
// @second
// (gdb) next 2
// @share
// (gdb) step
// twice (v=10) at
// kernels.cu:@twice
// (gdb) step
// helper (v=10) at
// kernels.cu:@helper
// (gdb) backtrace 3
// helper (v=10)
// twice (v=10)
// rotate (out=
// kernels.cu:@share
// (gdb) finish
// @doubled
// (gdb) print result + threadIdx.x
// = 23
// (gdb) tbreak @share if threadIdx.x == 3 && round == 1
// (gdb) continue
// (gdb) info locals
// round = 1
// mine = 26
// history = {26, 0, 0}
// (gdb) tbreak twice if threadIdx.x == 5
// (gdb) continue
// twice (v=38)
// (gdb) tbreak @read if threadIdx.x == 6
// (gdb) continue
// (gdb) print tile
// = {16, 28, 40, 52, 64, 76, 88, 4}
// (gdb) tbreak @last if threadIdx.x == 2
// (gdb) continue
// (gdb) print history
// = {20, 52, 128}
// (gdb) print mine
// = 208
// (gdb) set scheduler-locking off
// (gdb) tbreak @sum if threadIdx.x == 1 && n == 3
// (gdb) continue
// (gdb) print below
// = 3
// (gdb) up
// (gdb) print spare[1]
// = 7
// (gdb) delete
// (gdb) break @end
// (gdb) continue
// main () at
// (gdb) print scale
// = 3
