// Designators that override one another, and a range's value, which is evaluated once.
#include "../check.h"

union Word { int whole; char first; struct { short low, high; } halves; };
union Word global = {.whole = -1, .first = 1};
struct Pair { int a, b; };

static int calls;
static int next(void) { return ++calls; }

int main(void) {
    union Word local = {.whole = -1, .first = 1}, same = {.halves.low = 1, .halves.high = 2};
    struct { union Word word; } nested = {.word.whole = -1, .word.halves.high = 0};
    CHECK(global.whole == 1 && local.whole == 1 && same.whole == 0x20001 && nested.word.whole == 0);

    int values[5] = {[1 ... 3] = next()};
    struct Pair pairs[3] = {[0 ... 2] = {next(), 7}};
    CHECK(calls == 2 && !values[0] && values[1] == 1 && values[3] == 1 && !values[4]);
    CHECK(pairs[0].a == 2 && pairs[2].a == 2 && pairs[2].b == 7);
}
