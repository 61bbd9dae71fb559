// Linked before kernels.cu, whose function of the same link name then has to be renamed.
static __device__ int helper(int other) { return other + 1; }
__global__ void other(int *out) { *out = helper(*out); }
