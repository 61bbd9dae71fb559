// The buffer of device printf can change its size after it has been used.
#include "../check.h"

__global__ void say(int number) { printf("%d\n", number); }

int main() {
    say<<<1, 1>>>(1);
    CUDA(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 0));
    say<<<1, 1>>>(2);
    CUDA(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096));
    say<<<1, 1>>>(3);
    FINISH();
}
