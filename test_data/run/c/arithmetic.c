// Promotions, conversions and operators. Operands are volatile or passed in, so that little folds.
#include "../check.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define V(type, value) ((volatile type){value})

enum colour { RED = -1, GREEN, BLUE = 1 << 20 };
enum wide { HUGE_ONE = 1ULL << 40 };

static int counter;
static int bump(void) { return counter += 10, 1; }

static void integers(void) {
    CHECK(V(int, -7) / 2 == -3 && V(int, -7) % 2 == -1 && V(int, 7) % -2 == 1 && V(unsigned, -7) / 2 == 0x7ffffffc);
    CHECK(V(int, -8) >> 1 == -4 && V(unsigned, -8) >> 28 == 15 && V(long, 1) << 40 == 0x10000000000);
    CHECK(V(char, 1) << V(long, 20) == 1 << 20 && sizeof(V(char, 1) << 1L) == 4);
    CHECK(!(V(int, -1) < 1u) && V(int, -1) < 1L && V(long, -1) < 1u && V(short, -1) < V(unsigned short, 1));
    CHECK(V(unsigned char, 200) + V(unsigned char, 100) == 300 && ~V(unsigned char, 0) == -1 && -V(unsigned, 1) == UINT_MAX);
    CHECK((signed char)V(int, 200) == -56 && (unsigned short)V(int, -1) == 65535 && (int)V(long, 1L << 32 | 5) == 5);
    CHECK((unsigned long)V(int, -1) == ULONG_MAX && (long)V(unsigned, -1) == 4294967295);
    CHECK(V(uint64_t, UINT64_MAX) % 10 == 5 && V(int64_t, INT64_MIN) / 3 == -3074457345618258602);
    CHECK((V(int, 12) & 10) == 8 && (V(int, 12) | 10) == 14 && (V(int, 12) ^ 10) == 6 && !V(int, 5) == 0);
    CHECK(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof 'a' == 4 && 010 == 8 && 0b101 == 5 && '\xff' == -1);
    CHECK(GREEN == 0 && V(enum colour, RED) < 0 && sizeof(enum wide) == 8 && HUGE_ONE >> 40 == 1);
}

static void floats(void) {
    CHECK((int)V(double, -2.9) == -2 && (unsigned)V(float, 4e9f) == 4000000000u && (unsigned char)V(double, 200.5) == 200);
    CHECK((uint64_t)V(double, 1e19) == 10000000000000000000u && (double)V(uint64_t, UINT64_MAX) == 0x1p64);
    CHECK((float)V(int, 16777217) == 16777216 && (float)V(unsigned, -1) == 0x1p32f && (double)V(signed char, -3) == -3);
    CHECK(V(float, 0.1f) != 0.1 && (float)V(double, 0.1) == 0.1f && V(int, 1) / 2.0f == .5 && sizeof(1.f * 1L) == 4);
    double nan = V(double, 0) / V(double, 0);
    CHECK(nan != nan && !(nan == nan) && !(nan < 0) && !(nan >= 0) && nan && (bool)nan && isnan(nan));
    CHECK(signbit(-V(double, 0)) && !V(double, -0.0) && 1 / V(double, -0.0) == -INFINITY && (-0.0 ? 0 : 1));
    CHECK((V(int, 1) ? 1 : 2.5) / 2 == 0.5);
}

static void assignments(void) {
    unsigned char byte = 250;
    CHECK((byte += 10) == 4 && byte-- == 4 && (byte <<= 7) == 128 && (byte /= -1) == 128);
    int n = 7;
    CHECK((n *= 1.5) == 10 && (n -= 0.5) == 9 && (n %= 5) == 4 && (n ^= 5) == 1 && (n |= 6) == 7 && (n >>= 1) == 3);
    bool flag = 256;
    CHECK(flag == 1 && (flag += 1) == 1 && (flag = 0.25) == 1 && flag-- == 1 && flag == 0 && --flag == 1);
    float real = 0.5f;
    CHECK(real++ == 0.5 && ++real == 2.5);
    short narrow;
    CHECK((n = narrow = 0x12345) == 0x2345);
    int cells[2] = {0}, i = 0;
    cells[i++] += 5;
    CHECK(i == 1 && cells[0] == 5);
    // A compound assignment is one evaluation: no call comes between its read and its write.
    counter += bump();
    CHECK(counter == 11);
}

int main(void) {
    integers();
    floats();
    assignments();
}
