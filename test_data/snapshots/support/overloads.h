struct Cell { int value; };
typedef struct { int first, second; } Pair;

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define OVERLOAD __attribute__((overloadable))

OVERLOAD void none(void) {}
OVERLOAD void integers(bool a, char b, uchar c, short d, ushort e, int f, uint g, long h, const size_t i) {}
OVERLOAD void floats(half a, float b, double c) {}
OVERLOAD void blend(float4 a, float4 b) {}
OVERLOAD void cells(struct Cell a, global Pair *b, global Pair *c) {}
OVERLOAD void spaces(global const float *a, constant int *b, volatile local uint *c, int *d) {}
OVERLOAD void swap(global int *a, global int *b) {}
OVERLOAD void swap(private int *a, private int *b) {}
OVERLOAD void images(write_only image2d_t a, image1d_array_t b, read_write image2d_array_depth_t c, image1d_array_t d) {}
OVERLOAD void handles(sampler_t a, event_t b, reserve_id_t c, queue_t d, clk_event_t e, sampler_t f) {}
OVERLOAD void route(pipe int a, write_only pipe int b, pipe int c) {}
OVERLOAD void count(volatile global atomic_int *a, local atomic_int *b) {}
