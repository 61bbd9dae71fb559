// Attributes on a block's variables, and on a union that parameters have.
#include "../check.h"

extern const int __start_entries[], __stop_entries[];

typedef union { int *integer; const float *real; } Number __attribute__((transparent_union));
static int is_set(Number number) { return number.integer != 0; }

static int cleaned;
static void clean(void *array) { cleaned = *(int *)array; }

int main(int argc, char **argv) {
    static const int entry __attribute__((section("entries"), used)) = 42;
    CHECK(__stop_entries - __start_entries == 1 && __start_entries[0] == 42);

    float real = 0;
    CHECK(is_set(&argc) && is_set(&real) && !is_set(0) && is_set((Number){&argc}));
    {
        int values[argc + 1] __attribute__((cleanup(clean)));
        values[0] = 7;
    }
    CHECK(cleaned == 7);
}
