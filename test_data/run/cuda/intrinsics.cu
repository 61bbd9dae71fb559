// The integer, conversion and bit-cast intrinsics, and `__ldg`.
#include "../check.h"

// The operands are parameters, so that nothing folds.
__global__ void integers(unsigned zero, unsigned bits, unsigned long long wide, int minus) {
    EXPECT(__popc(bits) == 13 && __popc(zero) == 0 && __popcll(wide) == 2);
    EXPECT(__clz(bits) == 3 && __clz(zero) == 32 && __clzll(wide) == 15 && __clzll(zero) == 64);
    EXPECT(__ffs(bits) == 4 && __ffs(zero) == 0 && __ffsll(wide) == 37);
    EXPECT(__brev(bits) == 0x1e6a2c48 && __brevll(wide) == (1ull << 15 | 1ull << 27));
    EXPECT(__byte_perm(bits, 0xaabbccdd, 0x7403) == 0xaadd7812);
    EXPECT(__mul24(minus, 1000) == -7000 && __umul24(bits, 2) == 0x345678 * 2);
    EXPECT(__mulhi(minus, 1 << 30) == -2 && __umulhi(bits, 1 << 16) == 0x1234);
    EXPECT(__umul64hi(wide, 1ull << 32) == 0x10010 && __mul64hi(minus, wide) == -1);
    EXPECT(__sad(minus, 3, 5) == 15 && __usad(zero, 3, 5) == 8);
    EXPECT(__hadd(minus, 0x7fffffff) == 0x3ffffffc && __rhadd(minus, 2) == -2 && __uhadd(~zero, ~zero) == ~0u);
    EXPECT(__funnelshift_l(bits, 0xff, 8) == 0xff12 && __funnelshift_r(bits, 0xff, 40) == 0xff123456);
}

__global__ void conversions(float x, double one) {
    EXPECT(__float_as_int(x) == 0x40200000 && __float_as_uint(-x) == 0xc0200000u);
    EXPECT(__int_as_float(__float_as_int(x) + (1 << 23)) == 5 && __uint_as_float(0x3f800000u) == 1);
    EXPECT(__double_as_longlong(one) == 0x3ffLL << 52 && __longlong_as_double(1LL << 62) == 2);
    EXPECT(__double2hiint(one) == 0x3ff00000 && __double2loint(one) == 0 && __hiloint2double(0x40000000, 0) == 2);
    EXPECT(__float2int_rn(x) == 2 && __float2int_ru(x) == 3 && __float2int_rd(-x) == -3 && __float2int_rz(-x) == -2);
    EXPECT(__float2uint_rn(x + 1) == 4 && __float2ll_rd(x) == 2 && __double2int_rn(one * 1.5) == 2);
    EXPECT(__int2float_rn(3) == 3 && __double2float_rn(one) == 1);
}

struct Data {
    float4 vector;
    double real;
    int number;
    unsigned char byte;
};

__global__ void read_only(const Data *__restrict__ data) {
    EXPECT(__ldg(&data->vector).z == 3 && __ldg(&data->vector.x) == 1);
    EXPECT(__ldg(&data->real) == 0.5 && __ldg(&data->number) == -4 && __ldg(&data->byte) == 250);
}

int main() {
    Data data = {{1, 2, 3, 4}, 0.5, -4, 250}, *device;
    CUDA(cudaMalloc(&device, sizeof data));
    CUDA(cudaMemcpy(device, &data, sizeof data, cudaMemcpyHostToDevice));
    integers<<<1, 1>>>(0, 0x12345678, 1ull << 48 | 1ull << 36, -7);
    conversions<<<1, 1>>>(2.5f, 1);
    read_only<<<1, 1>>>(device);
    FINISH();
}
