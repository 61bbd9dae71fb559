// Work-item functions, barriers in loops and callees, and atomics.
#include "expect.h"

int inclusive_scan(int mine, local int *scratch) {
    size_t me = get_local_id(0);
    for (size_t step = 1; step < get_local_size(0); step *= 2) {
        scratch[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= step) mine += scratch[me - step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return mine;
}

kernel void test(global int *failure) {
    int me = get_local_id(0);
    EXPECT(get_global_id(0) == get_group_id(0) * 64 + me && get_global_size(0) == 256 && get_num_groups(0) == 4);
    EXPECT(get_global_id(1) == 0 && get_local_size(me % 2 + 1) == 1 && get_global_offset(0) == 0);

    local int scratch[64];
    int sum = inclusive_scan(me, scratch);
    EXPECT(sum == me * (me + 1) / 2);

    local int total, lowest, winner;
    local uint highest, bits;
    if (me == 0) total = lowest = winner = highest = bits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, me);
    atomic_inc(&total);
    atomic_min(&lowest, 10 - me);
    atomic_max(&highest, 10u - me);
    atomic_or(&bits, 1u << me);
    bool won = atomic_cmpxchg(&winner, 0, me + 1) == 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(total == 64 * 65 / 2 && lowest == -53 && highest == UINT_MAX && bits == UINT_MAX && won == (winner == me + 1));
}
