// Unoptimized kernels keep their warps in step too, and drivers accept their lines.
// flags: -G
#include "warp_in_step.cu"
