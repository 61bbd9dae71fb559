#include "pixel.h"

constant float weights[3] = {1, 2, 1};

float brightness(Pixel pixel) { return dot(pixel.color, (float4)(3, 6, 1, 0)) / 10; }

static float4 mixed(float4 a, float4 b, enum Mode mode) {
    switch (mode) {
    case BLEND: return (a + b) / 2;
    case CLEAR: return 0;
    default: return b;
    }
}

kernel void blur(global Pixel* restrict out, global const Pixel* in, struct Window window) {
    local float4 row[TILE + 2];
    int x = get_local_id(0), at = offset(window, get_global_id(0), get_global_id(1));
    row[x + 1] = in[at].color;
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 sum = 0;
    for (int i = -1; i < 2; i++) sum += row[x + 1 + i] * TAP(i);
    out[at].color = mixed(out[at].color, sum / 4, BLEND);
    out[at].depth = __LINE__;
}

kernel void clear(global Pixel* out) { out[get_global_id(0)].color = mixed(1, 2, CLEAR); }
