#ifndef PIXEL_H
#define PIXEL_H

#include "sizes.h"

typedef struct {
    float4 color;
    int depth;
} Pixel;

struct Window {
    int left, top;
    short size[2];
};

enum Mode { COPY, BLEND = 4, CLEAR };

float brightness(Pixel pixel);

static inline int offset(struct Window window, int x, int y) { return (window.top + y) * WIDTH + window.left + x; }

#endif
