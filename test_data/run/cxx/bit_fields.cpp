// What an expression keeps of being a bit-field.
#include "../check.h"

struct Bits {
    unsigned a : 3, b : 3;
    unsigned long word : 32;
    long signed_word : 32;
};

int main(int argc, char **) {
    Bits bits{1, 2};
    CHECK(bits.a - 2 < 0 && (argc++, bits.a) - 2 < 0);
    CHECK((unsigned)bits.a - 2 > 0 && unsigned(bits.a) - 2 > 0 && unsigned{bits.a} - 2 > 0);
    CHECK(static_cast<unsigned>(bits.a) << 31 >> 31 == 1);
    CHECK(sizeof(bits.word + 0) == 4 && bits.word - 1 == 0xffffffff && sizeof(+bits.signed_word) == 4);

    const unsigned &chosen = argc ? bits.a : bits.b, &last = (argc++, bits.b);
    const unsigned &assigned = bits.b = 3, &stepped = ++bits.b;
    bits.a = bits.b = 6;
    CHECK(chosen == 1 && last == 2 && assigned == 3 && stepped == 4);

    bits.a /= -2;
    bits.b %= -4;
    CHECK(bits.a == 5 && bits.b == 2);
}
