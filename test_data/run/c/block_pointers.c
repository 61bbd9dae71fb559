// flags: -fblocks
// A block that comes from elsewhere is called through the invoke pointer in its literal.
#include "../check.h"

struct Wide { long words[4]; };
struct Literal { void *isa; int flags, reserved; struct Wide (*invoke)(struct Literal *, int); void *descriptor; int captured; };

static struct Wide invoke(struct Literal *literal, int n) { return (struct Wide){{literal->captured + n}}; }

int main(void) {
    struct Literal literal = {.invoke = invoke, .captured = 40};
    struct Wide (^block)(int) = 0;
    CHECK(!block);
    block = (struct Wide (^)(int))&literal;
    CHECK(block(2).words[0] == 42);
}
