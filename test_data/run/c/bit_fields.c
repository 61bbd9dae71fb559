// Bit-fields, packing and alignment.
#include "../check.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

struct flags { unsigned a : 3; int b : 5; _Bool c : 1; unsigned : 0; unsigned d : 17; long e : 40; char after; };
struct __attribute__((packed)) tight { char lead : 3; unsigned long long whole : 64; int rest : 21; short plain; };
struct neighbours { char before; int bits : 12; char after; };
struct __attribute__((packed)) packed { char c; int i; struct { double d; } inner; };
#pragma pack(push, 2)
struct by_two { char c; long l; };
#pragma pack(pop)
struct aligned { char c; alignas(32) int i; };
union overlay { struct { unsigned low : 4, middle : 8, high : 20; }; unsigned all; unsigned char bytes[4]; };

_Static_assert(sizeof(struct flags) == 16 && offsetof(struct flags, after) == 13, "");
_Static_assert(sizeof(struct tight) == 13 && sizeof(struct neighbours) == 4 && sizeof(struct packed) == 13, "");
_Static_assert(sizeof(struct by_two) == 10 && alignof(struct by_two) == 2 && sizeof(struct aligned) == 64, "");

static struct flags constant = {5, -3, 7, 0x1abcd, -(1L << 38), 'x'};

int main(void) {
    CHECK(constant.a == 5 && constant.b == -3 && constant.c == 1 && constant.d == 0x1abcd && constant.e == -(1L << 38));

    struct flags f = {.b = -16, .after = 'y'};
    CHECK((f.a = 9) == 1 && (f.b -= 1) == 15 && (f.c = 2) == 1 && f.b++ == 15 && f.b == -16);
    CHECK(f.a - 2 < 0 && (f.a += 7) == 0 && --f.a == 7);
    f.d = -1;
    f.e = 1L << 39;
    CHECK(f.d == 0x1ffff && f.e == -(1L << 39) && f.a == 7 && f.c && f.after == 'y');

    struct tight t = {-2, 0x8123456789abcdef, -5, 77};
    CHECK(t.lead == -2 && t.whole == 0x8123456789abcdef && t.rest == -5 && t.plain == 77);
    t.whole = ~t.whole;
    CHECK(t.lead == -2 && t.whole == 0x7edcba9876543210 && t.rest == -5);

    volatile struct neighbours n = {1, 2, 3};
    n.bits = -1;
    CHECK(n.before == 1 && n.bits == -1 && n.after == 3);

    struct packed row[2] = {{1, 2, {3}}, {4, 5, {6}}};
    row[1].i += row[0].inner.d;
    row[0].inner = row[1].inner;
    CHECK(row[1].i == 8 && row[0].inner.d == 6 && !memcmp((char *)row + 14, "\10\0\0", 4));

    union overlay o = {.all = 0x12345678};
    CHECK(o.low == 8 && o.middle == 0x67 && o.high == 0x12345);
    o.middle = 0xab;
    CHECK(o.all == 0x12345ab8 && o.bytes[1] == 0x5a);

    struct aligned local;
    static char page[3] __attribute__((aligned(256)));
    volatile size_t addresses[] = {(size_t)&local.i, (size_t)page};
    CHECK(addresses[0] % 32 == 0 && addresses[1] % 256 == 0);
}
