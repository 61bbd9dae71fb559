#define WIDTH 256
#define TILE 16
#define BINS 32
#define TAP(i) weights[(i) + 1]
