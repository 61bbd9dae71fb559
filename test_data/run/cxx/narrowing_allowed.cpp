// flags: -Wno-narrowing
// With the flag, a constant in braces is converted as it would be outside them.
#include "../check.h"

int table[] = {0xffffffffL, 0x100000002L};

int main() {
    unsigned char small{-2};
    CHECK(table[0] == -1 && table[1] == 2 && small == 254);
}
