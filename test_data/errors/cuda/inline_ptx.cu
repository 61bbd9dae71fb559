__global__ void operands(float real, long wide, int *pointer) {
    asm("mov.b32 %0, 1;" : "=r"(real));            // error: type 'float' does not fit the constraint '=r'
    asm("prefetch.L1 [%0];" : : "r"(pointer));     // error: does not fit the constraint 'r'
    asm("bar.sync %0;" : : "r"(wide));             // error: does not fit the constraint 'r'
    asm("bar.sync %0;" : : "m"(wide));             // error: invalid constraint 'm'
    asm("mov.b64 %0, %1;" : "=l"(wide));           // error: invalid operand number 1
    asm("mov.b64 %[to], 1;" : [to] "=l"(wide));    // error: no named operands
}

// No device code calls it, so its text may be the host's.
__host__ __device__ inline int unused(int x) {
    asm("bswap %0" : "+a"(x));
    return x;
}
