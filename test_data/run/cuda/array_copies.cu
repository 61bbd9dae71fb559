// Copies to, from and between arrays: of rectangles, and of bytes that run on into the following rows.
#include "../check.h"

int main() {
    cudaArray_t first, second;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    CUDA(cudaMallocArray(&first, &format, 4, 3));
    CUDA(cudaMallocArray(&second, &format, 4, 3));
    CUDA(cudaMemcpyToArray(first, 0, 0, "abcdefghijkl", 12, cudaMemcpyHostToDevice));
    CUDA(cudaMemcpyToArray(second, 0, 0, "............", 12, cudaMemcpyHostToDevice));

    CUDA(cudaMemcpy2DToArray(first, 2, 1, "GH-KL", 3, 2, 2, cudaMemcpyHostToDevice));
    CUDA(cudaMemcpy2DArrayToArray(second, 0, 1, first, 1, 0, 2, 2, cudaMemcpyDeviceToDevice));
    CUDA(cudaMemcpyArrayToArray(second, 2, 0, first, 3, 1, 2, cudaMemcpyDeviceToDevice));

    char run[12] = "", rectangle[8] = "-------";
    CUDA(cudaMemcpyFromArray(run, second, 1, 0, 11, cudaMemcpyDeviceToHost));
    CUDA(cudaMemcpy2DFromArray(rectangle, 4, first, 1, 1, 3, 2, cudaMemcpyDeviceToHost));
    CHECK(!strcmp(run, ".Hibc..fG..") && !strcmp(rectangle, "fGH-jKL"));

    REFUSED(cudaErrorInvalidValue, cudaMemcpyFromArray(run, second, 2, 0, 11, cudaMemcpyDeviceToHost));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy2DFromArray(rectangle, 4, first, 2, 1, 3, 2, cudaMemcpyDeviceToHost));
}
