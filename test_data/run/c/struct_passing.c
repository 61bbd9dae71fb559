// Structs of each class of the calling convention, as arguments and results.
#include "../check.h"

#include <arpa/inet.h>
#include <string.h>

// Passes a value among other arguments, early and after the registers have run out.
#define ROUND_TRIP(name, members, first, last)                                                            \
    typedef struct members name;                                                                          \
    __attribute__((noinline)) name name##_early(int i, name s, double d) {                                \
        s.first += i, s.last += d;                                                                        \
        return s;                                                                                         \
    }                                                                                                     \
    __attribute__((noinline)) name name##_late(long a, long b, long c, long d, long e, double p, double q, \
                                               double r, double t, double u, double v, double w, name s,  \
                                               int i, float f) {                                          \
        return name##_early(a + b + c + d + e + i, s, p + q + r + t + u + v + w + f);                     \
    }                                                                                                     \
    static void name##_test(void) {                                                                       \
        name s = {0}, (*volatile indirect)(int, name, double) = name##_early;                             \
        s.first = 1, s.last = 2;                                                                          \
        CHECK(name##_early(3, s, 4).first == 4 && indirect(3, s, 4).last == 6 && s.first == 1);           \
        s = name##_late(1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7, s, 6, 8);                                     \
        CHECK(s.first == 22 && s.last == 38);                                                             \
    }

#define SHAPES(X)                                                     \
    X(three_bytes, { char a[3]; }, a[0], a[2])                        \
    X(seven_bytes, { char a[7]; }, a[0], a[6])                        \
    X(two_floats, { float a; float b; }, a, b)                        \
    X(three_floats, { float a[3]; }, a[0], a[2])                      \
    X(int_and_float, { int a; float b; }, a, b)                       \
    X(long_and_double, { long a; double b; }, a, b)                   \
    X(double_and_char, { double a; char b; }, a, b)                   \
    X(two_longs, { long a; long b; }, a, b)                           \
    X(two_doubles, { double a; struct { double b; } in; }, a, in.b)   \
    X(with_union, { union { float f; int i; } u; float b; }, u.f, b)  \
    X(with_bits, { int a : 9; int b : 20; float c; }, a, b)           \
    X(misaligned, { char a; int b __attribute__((packed)); }, a, b)   \
    X(extended, { long double a; int b; }, a, b)                      \
    X(large, { long a[40]; }, a[0], a[39])

SHAPES(ROUND_TRIP)

static large reversed(const large *from) {
    large to;
    for (int i = 0; i < 40; i++) to.a[i] = from->a[39 - i];
    return to;
}

static two_longs swapped(two_longs s) { return (two_longs){s.b, s.a}; }
__attribute__((noinline)) signed char narrow(int n) { return n; }
__attribute__((noinline)) int widened(signed char c, unsigned short s, _Bool b) { return c + s + b; }

int main(void) {
#define RUN(name, ...) name##_test();
    SHAPES(RUN)

    large l = {{1, [39] = 2}}, m, n;
    l = reversed(&l);
    n = m = l;
    CHECK(n.a[0] == 2 && n.a[39] == 1 && reversed(&m).a[0] == 1);
    two_longs a = {1, 2}, b = {3, 4};
    a = swapped(a);
    CHECK(a.a == 2 && a.b == 1 && (a.a > 5 ? a : swapped(b)).a == 4 && (l.a[0]++, b).b == 4);
    CHECK(narrow(0x1ff) == -1 && widened(-1, 65535, 4) == 65535);

    // The C library is a second opinion on the convention.
    CHECK(div(17, 5).rem == 2 && ldiv(-17, 5).quot == -3 && lldiv(1LL << 40, 3).rem == 1);
    CHECK(!strcmp(inet_ntoa((struct in_addr){0x04030201}), "1.2.3.4"));
}
