// A sample of each family of builtin functions.
#include "expect.h"

bool near(float a, float b) { return fabs(a - b) < 1e-4f; }

kernel void test(global int *failure) {
    int one = get_work_dim();
    float two = 2 * one;
    EXPECT(near(sqrt(two), M_SQRT2_F) && near(exp(log(two)), 2) && near(pow(two, 3), 8) && near(sinpi(1 / two), 1));
    EXPECT(mad(two, two, 1) == 5 && fmin((float2)(1, 3), two).y == 2 && floor(-1 / two) == -1 && near(rootn(two * 4, 3), 2));
    float whole;
    int exponent;
    EXPECT(fract(two + 0.25f, &whole) == 0.25f && whole == 2 && frexp(two, &exponent) == 0.5f && exponent == 2);

    EXPECT(abs(-one) == 1 && clz(one) == 31 && popcount(one * 7) == 3 && rotate(one << 31, 2) == 2 && mul_hi(one << 30, 8) == 2);
    EXPECT(add_sat((uchar)(200 * one), (uchar)100) == 255 && hadd(INT_MAX, one) == 1 << 30 && upsample((uchar)one, (uchar)2) == 258);
    EXPECT(clamp(one * 9, 0, 5) == 5 && mix(0.0f, two, 0.25f) == 0.5f && step(1.0f, two) == 1 && sign(-two) == -1);

    float3 x = (float3)(one, 0, 0), y = x.yxz;
    EXPECT(dot(x, y) == 0 && cross(x, y).z == 1 && near(length(3 * x + 4 * y), 5) && near(normalize(x * two).x, 1));
    EXPECT(isnan(sqrt(-two)) == 1 && isgreater(x, y).x == -1 && any(x > y) && !all(x > y));
    EXPECT(select(1, 2, one) == 2 && select((int2)(1), (int2)(2), (int2)(one, -one)).x == 1 && bitselect(0, 15, 5 * one) == 5);

    float values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    vstore2(vload3(one, values).zx, 0, values);
    EXPECT(values[0] == 5 && values[1] == 3 && shuffle(vload4(1, values), (uint2)(3, one)).x == 7);
    ushort stored;
    vstore_half(two, 0, (half *)&stored);
    EXPECT(stored == 0x4000 && vload_half(0, (half *)&stored) == 2);
}
