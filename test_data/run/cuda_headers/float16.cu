// half, bfloat16, the 8-bit types and complex numbers, on the host and the device.
#include "../check.h"
#include <cuComplex.h>
#include <cuda_fp8.h>

#define HOLDS(...) \
  if (!(__VA_ARGS__)) return __LINE__
#define BITS(x) __half_as_ushort(x)

// Checks the conversions around the half `bits` and its successor.
__host__ __device__ int check_neighbours(unsigned short bits) {
  int exponent = bits >> 10, digits = bits & 1023;
  float low = ldexpf(exponent ? 1024 + digits : digits, max(exponent, 1) - 25);
  float middle = low + ldexpf(1, max(exponent, 1) - 26);
  HOLDS(__half2float(__ushort_as_half(bits)) == low && BITS(__float2half(-low)) == (bits | 0x8000));
  HOLDS(BITS(middle) == bits + (bits & 1) && BITS(middle * (1 + 1e-12)) == bits + 1 && BITS(middle * (1 - 1e-12)) == bits);
  HOLDS(BITS(__float2half_ru(middle)) == bits + 1 && BITS(__float2half_rz(middle)) == bits);
  HOLDS(BITS(__float2half_rd(-middle)) == (bits + 1 | 0x8000) && BITS(__float2half_ru(low)) == bits);
  if (bits < 0x7f) HOLDS(__nv_fp8_e4m3(float(__builtin_bit_cast(__nv_fp8_e4m3, (char)bits))).__x == bits);
  if (bits < 0x7c) HOLDS(__nv_fp8_e5m2(__ushort_as_half(bits << 8)).__x == bits);
  return 0;
}

__host__ __device__ int check_operations(float one) {
  half h = one, nan = CUDART_NAN_FP16;
  HOLDS(BITS(1e9f * one) == 0x7c00 && BITS(__float2half_rz(1e9f * one)) == 0x7bff && BITS(nan + h) == 0x7fff);
  HOLDS(__half2int_rn(2.5f * one) == 2 && __half2int_rd(-h / half(4)) == -1 && __half2ushort_rz(-h) == 0);
  HOLDS(__half2short_rz(CUDART_INF_FP16) == 32767 && (float)__int2half_ru(2049 * one) == 2050);
  HOLDS(h++ == half(1) && (h *= h) == half(4) && hsqrt(h) == half(2) && hlog2(h) == half(2) && (int)h == 4);
  HOLDS(__hmax(nan, h) == h && __hisnan(__hmin_nan(h, nan)) && BITS(__hmin(h - h, -0.0f)) == 0x8000);
  HOLDS(!__hne(nan, h) && __hneu(nan, h) && __hisinf(-CUDART_INF_FP16) == -1 && __hadd_sat(h, h) == half(1));
  half2 pair = __floats2half2_rn(one, -3);
  HOLDS(__hfma2(pair, pair, pair) == half2(2, 6) && __hgt2_mask(pair, __lowhigh2highlow(pair)) == 0xffff);
  HOLDS(__half22float2(__hcmadd(pair, pair, pair)).y == -9 && __high2float(__habs2(pair)) == 3);

  // Each lies just past a tie, by less than a float or a double holds.
  nv_bfloat16 b = 17 * one;
  HOLDS((float)__hfma(b, b, nv_bfloat16(1e-30f)) == 290 && (float)(b * b) == 288);
  HOLDS((float)__ll2bfloat16_rn((257ll << 54) + (long long)one) == 0x102p54f);
  HOLDS(__bfloat162int_ru(b / nv_bfloat16(2)) == 9 && __low2float(__bfloat162bfloat162(b) + nv_bfloat162(b, b)) == 34);

  HOLDS((float)__nv_fp8_e4m3(1e6 * one) == 448 && (int)__nv_fp8_e4m3(b) == 16 && (float)__nv_fp8_e4m3(19 * one) == 20);
  HOLDS(__nv_cvt_float_to_fp8(1e6f * one, __NV_NOSAT, __NV_E5M2) == 0x7c);
  HOLDS(float4(__nv_fp8x4_e4m3(float4{one, 2, 3, 0x1p-9f})).w == 0x1p-9f && half2(__nv_fp8x2_e5m2(pair)) == pair);

  cuDoubleComplex z = make_cuDoubleComplex(3e200 * one, 4e200), quotient = cuCdiv(z, cuConj(z));
  HOLDS(fabs(cuCimag(quotient) - 0.96) < 1e-15 && cuCabsf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(0, one))) == 5);
  return 0;
}

__device__ half2 sums[2];

__global__ void check(float one) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (int line = index ? check_neighbours(index) : check_operations(one)) atomicCAS(&failed_line, 0, line);
  EXPECT(__shfl_xor_sync(~0u, half2(index & 31, one), 1).x == half(index & 31 ^ 1));
  if (index < 100) atomicAdd(&sums[0].y, half(one)), atomicAdd(&sums[1], half2(one, 2));
}

int main() {
  for (int bits = 1; bits < 0x7c00; bits++)
    if (int line = bits > 1 ? check_neighbours(bits) : check_operations(1)) return printf("line %d\n", line);
  check<<<0x7c, 256>>>(1);
  FINISH();
  half2 found[2];
  CUDA(cudaMemcpyFromSymbol(found, sums, sizeof found));
  CHECK(found[0] == half2(0, 100) && found[1] == half2(100, 200));
}
