#ifdef __CUDA_ARCH__
#include "device_only.h"
#else
#define OFFSET 100
#endif

extern __device__ int factor;
__host__ __device__ int offset() { return OFFSET; }
__device__ int scaled(int x) { return x * factor + offset(); }
