// The device's integer, conversion and bit-cast intrinsics, at their edges.
#include <stdio.h>

#define CHECK(condition) \
  if (!(condition)) *failure = __LINE__

// `zero` keeps the compiler from folding the calls.
__global__ void integers(int *failure, int zero) {
  CHECK(__popc(zero + 0xf0f0) == 8 && __popcll(zero - 1ll) == 64);
  CHECK(__clz(zero) == 32 && __clz(zero + 1) == 31 && __clzll(zero) == 64);
  CHECK(__ffs(zero) == 0 && __ffs(zero + 8) == 4 && __ffsll((zero + 1ll) << 40) == 41);
  CHECK(__brev(zero + 1) == 0x80000000u && __brevll(zero + 2) == 1ull << 62);
  CHECK(__byte_perm(zero + 0x33221100, 0x77665544, 0x7025) == 0x77002255);
  CHECK(__funnelshift_l(0x80000000u, 1, zero + 33) == 3 && __funnelshift_rc(5, 6, zero + 33) == 6);
  CHECK(__mul24(zero + 0x1ffffff, 3) == -3 && __umul24(zero + 0x1000002, 3) == 6);
  CHECK(__mulhi(zero - 1, 1) == -1 && __umulhi(zero - 1, 2) == 1 && __umul64hi(zero - 1ll, 4) == 3);
  CHECK(__hadd(INT_MAX - zero, INT_MAX) == INT_MAX && __rhadd(zero - 3, 0) == -1);
  CHECK(__sad(zero - 2, 3, 1) == 6 && __usad(zero + 2, 7, 1) == 6);
  CHECK(__dp4a(zero + 0x010203ff, 0x01010102, 10) == 14);
  CHECK(__dp2a_hi(zero + 0x0002ffff, (int)0xfd040000, 1) == -9 && __fns(zero + 0xaa, 2, 2) == 5 && __fns(zero + 0xaa, 2, -2) == -1);
  CHECK(__vaddss4(zero + 0x7f80ff01, 0x01ff0101) == 0x7f800002 && __vsubus2(zero + 0x00010005, 0x00020003) == 2);
  CHECK(__vavgs4(zero + 0xff01, 0xfe02) == 0xfe02 && __vsadu4(zero + 0xff000102, 0x00ff0201) == 512);
  CHECK(__vcmplts2(zero + 0xffff0001, 0) == 0xffff0000 && __vsetgeu4(zero + 0x80, 0x0100007f) == 0x010101);
  CHECK(__vabs4(zero + 0x80fe) == 0x8002 && __vabsss4(zero + 0x80fe) == 0x7f02 && __vnegss2(zero + 0x8000) == 0x7fff);
  CHECK(__viaddmin_s16x2_relu(zero + 0xfff00003, 0x00010004, 0x00050009) == 7 && __vimax3_u32(zero, -1, 2) == -1);
  CHECK(__nv_atomic_fetch_add(failure, zero, __NV_ATOMIC_ACQ_REL) == __nv_atomic_load_n(failure, __NV_ATOMIC_RELAXED));
  CHECK(__nv_bswap32(zero + 0x0102) == 0x02010000 && __fmaf_ieee_ru(zero + 1, 1, 0x1p-99f) > 1);
  CHECK(min(zero - 1, 2u) == 2 && max(zero + 1.5f, 1.0) == 1.5 && abs(zero - 5ll) == 5);
}

__global__ void conversions(int *failure, float zero) {
  CHECK(__float2int_rn(zero + 2.5f) == 2 && __float2int_ru(zero + 2.1f) == 3);
  CHECK(__float2int_rd(zero - 2.1f) == -3 && __float2int_rz(zero - 2.9f) == -2);
  CHECK(__float2int_rn(zero + 1e20f) == INT_MAX && __float2uint_rz(zero - 1) == 0);
  CHECK(__int2float_rd((int)zero + 16777217) == 16777216 && __int2float_ru((int)zero + 16777217) == 16777218);
  CHECK(__float_as_int(zero + 1) == 0x3f800000 && __uint_as_float((unsigned)zero + 0x40000000) == 2);
  CHECK(__hiloint2double(__double2hiint(zero + 0.1), __double2loint(zero + 0.1)) == 0.1);
  CHECK(__saturatef(zero + 2) == 1 && __saturatef(zero / zero) == 0 && __fdividef(zero + 1, 4) == 0.25f);
}

int main() {
  int *failure, line;
  cudaMalloc(&failure, sizeof line);
  cudaMemset(failure, 0, sizeof line);
  integers<<<1, 1>>>(failure, 0);
  conversions<<<1, 1>>>(failure, 0);
  if (cudaMemcpy(&line, failure, sizeof line, cudaMemcpyDeviceToHost) || cudaGetLastError()) return 1;
  if (line) printf("line %d failed\n", line);
  return line != 0;
}
