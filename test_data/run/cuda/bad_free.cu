// A kernel that frees what is not allocated fails, and a reset mends that. The comment below is for the sanitizer.
#include "../check.h"

__global__ void misuse(int how, char *foreign) {
    char *bytes = (char *)malloc(64);
    memset(bytes, 0xff, 64);
    if (how == 0) free(bytes);
    free(how == 1 ? bytes + 32 : how == 2 ? foreign : bytes); // error: invalid free
}

int main() {
    for (int how = 0; how < 4; how++) {
        char *foreign;
        CUDA(cudaMalloc(&foreign, 64));
        misuse<<<1, 1>>>(how, foreign);
        CHECK(cudaDeviceSynchronize() == (how < 3 ? cudaErrorLaunchFailure : cudaSuccess));
        CUDA(cudaDeviceReset());
    }
}
