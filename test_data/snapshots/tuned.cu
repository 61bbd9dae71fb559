// flags: -ptx
// Hints and promises reach the GPU: unrolling, launch bounds, read-only and vector loads, and contraction.
template <int Rounds>
__global__ void __launch_bounds__(128, 2) smooth(const float4 *__restrict__ in, float *out, const float *bias, int n) {
  float sums[2] = {};
#pragma unroll Rounds
  for (int i = 0; i < n; i++) {
    const float4 v = in[i];
    for (int k = 0; k < 2; k++) sums[k] += k ? v.x * v.y : __fmul_rn(v.z, v.w);
  }
#pragma unroll 1
  for (int k = 0; k < 3; k++) out[k] = sums[0] - sums[1] + __ldg(bias + k);
}

template __global__ void smooth<2>(const float4 *, float *, const float *, int);

__global__ void rounds_twice(float *x) {
#pragma STDC FP_CONTRACT OFF
  *x = *x * *x + 1;
}

__global__ void rounds_once(float *x) { *x = *x * *x + 1; }
