__device__ int factor = 7;
