// Structs, tables and pointers in each address space.
#include "expect.h"

typedef struct {
    char tag;
    float3 position;
    int history[3];
} Body;

constant int primes[] = {2, 3, 5, 7};
constant Body origin = {'o', (float3)(1, 2, 3), {4, 5}};
constant char *constant greeting = "hello";

Body aged(Body body, int by) {
    for (int i = 0; i < 3; i++) body.history[i] += by;
    return body;
}

int sum_constant(constant int *values, int count) {
    int sum = 0;
    while (count--) sum += *values++;
    return sum;
}

void swap(int *own, local int *shared) {
    int saved = *own;
    *own = *shared;
    *shared = saved;
}

kernel void test(global int *failure) {
    local Body bodies[64];
    local int cells[64];
    constant short steps[2] = {10, 20};
    int me = get_local_id(0), other = 63 - me;
    EXPECT(sum_constant(primes, 4) == 17 && sum_constant(origin.history, 3) == 9 && sizeof(Body) == 48);
    EXPECT(greeting[me % 2] == (me % 2 ? 'e' : 'h') && steps[me & 1] == 10 + me % 2 * 10);

    bodies[me] = aged(origin, me);
    cells[me] = -me;
    barrier(CLK_LOCAL_MEM_FENCE);
    Body copy = bodies[other];
    EXPECT(copy.tag == 'o' && copy.position.z == 3 && copy.history[2] == other && aged(copy, 1).history[0] == other + 5);

    int own[4] = {me};
    swap(own, &cells[other]);
    EXPECT(own[0] == -other && own[me % 3 + 1] == 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(cells[me] == other);

    global int *maybe = me & 1 ? failure : 0;
    local char *bytes = (local char *)&cells[me];
    EXPECT(!maybe == !(me & 1) && *bytes == other && (local int *)bytes - cells == me);
}
