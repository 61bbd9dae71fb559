static __global__ void add(int *n) { *n += 20; }

// Uses the caller's memory, and leaves an error for the caller to find.
extern "C" void ENTRY(int *n) {
    add<<<1, 1>>>(n);
    cudaSetDevice(9);
}
