// `long double` and `__int128`.
#include "../check.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef unsigned __int128 u128;

static long double third = 1.0L / 3;
static u128 big = (u128)0x0123456789abcdef << 64 | 0xfedcba9876543210;

struct boxed { long double value; };

__attribute__((noinline)) long double blend(int a, long double x, double y, long double z) { return a * x + y - z; }
__attribute__((noinline)) struct boxed negated(struct boxed b) { return (struct boxed){-b.value}; }
__attribute__((noinline)) __int128 late(long a, long b, long c, long d, long e, __int128 x, long f) {
    return x * (a + b + c + d + e + f);
}

static int which(__int128 n) {
    switch (n) {
    case -1: return 1;
    case (__int128)1 << 64: return 2;
    case 0: return 3;
    }
    return 0;
}

int main(void) {
    volatile long double one = 1;
    CHECK(sizeof one == 16 && one + LDBL_EPSILON > 1 && (double)(one + LDBL_EPSILON) == 1 && one / 3 == third);
    CHECK(third != 1.0 / 3 && (float)third == 1.0f / 3 && -one < 0 && one && !(one - 1) && one * 1e4000L > DBL_MAX);
    CHECK((unsigned long)(one * 18446744073709551615ul) == -1ul && (int)(one * -2.9L) == -2 && one * -5L == -5);
    CHECK(blend(2, 1.5L, 0.25, one) == 2.25 && negated((struct boxed){third}).value == -third);
    long double x = one;
    x += 2, x++, x *= x;
    CHECK(sqrtl(x) == 4 && fabsl(-x) == 16 && strtold("0.1", NULL) == 0.1L && isnan((x - x) / (x - x)));
    char text[40];
    sprintf(text, "%.19Lf", third);
    CHECK(!strcmp(text, "0.3333333333333333333"));

    volatile u128 max = -1ul;
    volatile __int128 minus = -7;
    volatile int shift = 68;
    CHECK(max + 1 == (u128)1 << 64 && (max * max) >> 64 == -2ul && (unsigned long)(max * max) == 1);
    CHECK(big >> shift == 0x00123456789abcde && big << shift >> 124 == 0xe && minus >> shift == -1);
    CHECK(big / (max + 1) == 0x0123456789abcdef && big % (max + 1) == 0xfedcba9876543210 && minus / 2 == -3 && minus % 2 == -1);
    CHECK(minus < 0 && (u128)minus > max && -minus == 7 && ~minus == 6 && (_Bool)(max + 1) && (short)minus == -7);
    CHECK((double)(max + 1) == 0x1p64 && (float)minus == -7 && (long double)minus == -7 && (__int128)(one * 0x1p100) >> 100 == 1);
    CHECK((__int128)(double)minus == -7 && late(1, 2, 3, 4, 5, minus * max, 6) == -147 * (__int128)max);
    CHECK(which(-1) == 1 && which(max + 1) == 2 && which(0) == 3 && which(max) == 0);
}
