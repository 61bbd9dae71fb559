// Device output appears at the next synchronization, in order with the host's.
#include "../check.h"

__device__ const char *parity(int n) { return n % 2 ? "odd" : "even"; }

__global__ void formats(int n, float x) {
    printf("no arguments, 100%%\n");
    printf("%d %i %u %x %X %o %c\n", -n, n, 4000000000u, 255, 255, 8, 'a' + n);
    printf("[%5d] [%-5d] [%05d] [%+d] [%#x]\n", n, n, n, n, n);
    printf("%ld %lld %llu %hd\n", -(1L << 40), 1LL << 62, ~0ull, (short)-n);
    printf("%f %.2f %8.3f %e %g\n", x, x, -x, 12345.678, 1e-7);
    printf("%s and %s, [%6s] [%-6s]\n", parity(n), parity(n + 1), "ab", "cd");
}

__global__ void in_turn() {
    for (int turn = 0; turn < 3; turn++) {
        if (threadIdx.x == 2 - turn) printf("thread %d of %d\n", threadIdx.x, blockDim.x);
        __syncthreads();
    }
}

__global__ void everyone() { printf("same\n"); }

int main() {
    printf("before\n");
    formats<<<1, 1>>>(3, 1.5f);
    in_turn<<<1, 3>>>();
    FINISH();
    printf("between\n");
    everyone<<<2, 2>>>();
    FINISH();
    printf("after\n");
}
