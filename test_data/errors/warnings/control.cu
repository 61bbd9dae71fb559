// flags: -Xcompiler -Wall -Wno-unused-function -Werror=format -Werror reorder
static void silenced() {}

__global__ void kernel(float *out, int n) {
  __shared__ float tile[32];          // warning: unused variable 'tile'
  if (threadIdx.x < n) __syncthreads;  // warning: expression result unused
  printf("%d\n", out[0]);             // error: the argument has type 'double' [-Werror=format]
}

__host__ __device__ int sided(int x) {
#ifdef __CUDA_ARCH__
  return x;
#endif
}  // warning: does not return a value

struct Pair {
  int first, second;
  Pair() : second(0), first(0) {}  // error: [-Werror=reorder]
};
