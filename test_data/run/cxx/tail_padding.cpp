// A result that initializes a base or an overlapping member leaves alone what lives in its tail padding.
#include "../check.h"

template <int Words> struct Padded {
    long words[Words];
    char last;
    Padded() {}
};

template <int Words> __attribute__((noinline)) Padded<Words> noisy() {
    Padded<Words> result;
    memset((void *)&result, 0x77, sizeof result);
    return result;
}

template <int Words> void check() {
    struct Derived : Padded<Words> { char own; } derived{noisy<Words>()};
    struct Holder { [[no_unique_address]] Padded<Words> held; char own; } holder{noisy<Words>()};
    static_assert(sizeof derived == sizeof(Padded<Words>) && sizeof holder == sizeof derived);
    CHECK(derived.last == 0x77 && derived.own == 0);
    CHECK(holder.held.last == 0x77 && holder.own == 0);
}

int main() {
    check<1>();
    check<4>();
}
