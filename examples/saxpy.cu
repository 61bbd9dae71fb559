// y = a * x + y, with one thread for each element.
#include <stdio.h>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
    const int n = 1 << 20;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) {
        x[i] = i;
        y[i] = 1;
    }

    saxpy<<<n / 256, 256>>>(n, 2, x, y);
    cudaDeviceSynchronize();

    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += y[i] != 2 * i + 1;
    printf("y = %g, %g, %g, ... with %d of %d wrong\n", y[0], y[1], y[2], wrong, n);

    cudaFree(x);
    cudaFree(y);
    return wrong != 0;
}
