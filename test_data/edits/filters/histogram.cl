#include "pixel.h"

int bin_of(float value) { return clamp((int)(value * BINS), 0, BINS - 1); }

kernel __attribute__((reqd_work_group_size(BINS, 1, 1))) void histogram(global const Pixel* in, global int* bins) {
    local int counts[BINS];
    int id = get_local_id(0);
    counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&counts[bin_of(brightness(in[get_global_id(0)]))]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (counts[id] > 100) printf("bin %d is full\n", id);
    atomic_add(&bins[id], counts[id]);
}

kernel void corner(global int* out, struct Window window) { *out = offset(window, window.size[0], 0); }
