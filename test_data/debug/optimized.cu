#include <csignal>

int launches = 5;

__device__ int load(const int *p) {
  return p[threadIdx.x * threadIdx.x % 7]; // @load
}

__global__ void copy(int *out, const int *in) {
  out[threadIdx.x] = load(in); // @copy
}

static void stop(int signal) {
  raise(signal); // @raise
}

__attribute__((noinline)) void launch(int *out) {
  stop(SIGINT); // @stop
  launches++;
  copy<<<1, 32>>>(out, nullptr);
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  launch(out); // @launch
}

// (gdb) run
// SIGINT
// (gdb) backtrace
// in stop (signal=<optimized out>) at optimized.cu:@raise
// launch (out=<optimized out>) at optimized.cu:@stop
// in main () at optimized.cu:@launch
// (gdb) print launches
// = 5
// (gdb) continue
// SIGSEGV
// (gdb) backtrace 2
// load (p=<optimized out>) at optimized.cu:@load
// copy (out=<optimized out>, in=<optimized out>) at optimized.cu:@copy
