// Vector literals, swizzles, operators and conversions.
#include "expect.h"

kernel void test(global int *failure) {
    int one = get_work_dim();
    float4 v = (float4)(one, 2, 3, 4);
    int8 wide = (int8)((int2)(0, one), 2, (int4)(3, 4, 5, 6), 7);
    EXPECT(v.x == 1 && v.s3 == 4 && all(v.wzyx == (float4)(4, 3, 2, 1)) && all(v.xxy == (float3)(1, 1, 2)));
    EXPECT(all(wide.hi.odd == (int2)(5, 7)) && wide.even.lo.y == 2 && all((int3)(one) == 1));

    v.zx = v.xz;
    v.hi.y += 10;
    v.lo *= 2;
    wide.s70++;
    EXPECT(all(v == (float4)(6, 4, 1, 14)) && wide.s7 == 8 && wide.s0 == 1);

    int3 three = (int3)(one, 2, 3);
    three.hi = (int2)(9, 99);
    EXPECT(all(three == (int3)(1, 2, 9)) && sizeof three == 16 && vec_step(three) == 4);

    int4 n = (int4)(-7, 0, one, 40);
    EXPECT(all((n > 0) == (int4)(0, 0, -1, -1)) && all(!n == (int4)(0, -1, 0, 0)) && all((n && n - 1) == (int4)(-1, 0, 0, -1)));
    EXPECT(all(n / 2 == (int4)(-3, 0, 0, 20)) && all(((int4)(1) << n).zw == (int2)(2, 256)) && all(-n == ~n + 1));
    EXPECT(all((n ? v : -v) == (float4)(6, -4, -1, -14)) && all((one ? n : n + 1) == n));
    uchar2 bytes = (uchar2)(200, one);
    EXPECT((bytes + bytes).x == 144 && sizeof(bytes < bytes) == 2);

    EXPECT(all(convert_uchar4_sat(n * 10) == (uchar4)(0, 0, 10, 255)) && convert_int_rtp(v.z / 4) == 1);
    EXPECT(as_int(v.z) == 0x3f800000 && as_uchar4(one << 8).y == 1 && as_long2(n).y == (40L << 32 | 1) && as_int3(v).z == as_int(1.0f));

    // Neighbours write different lanes of one vector.
    local int4 shared[32];
    size_t me = get_local_id(0);
    if (me & 1) shared[me / 2].yw = (int2)(me);
    else shared[me / 2].xz = (int2)(me);
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(all(shared[me / 2] == (int)(me & ~1) + (int4)(0, 1, 0, 1)));
}
