// Managed, pinned, mapped and pitched memory, and the copies between them.
#include "../check.h"

#include <string.h>

__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }

__global__ void number_rows(float *image, size_t pitch) {
    float *row = (float *)((char *)image + blockIdx.x * pitch);
    row[threadIdx.x] += 100 * blockIdx.x;
}

int main() {
    const int n = 16;
    const size_t bytes = n * sizeof(int);
    int *managed, *pinned, *mapped, *mapped_on_device, *device, plain[n];

    CUDA(cudaMallocManaged(&managed, bytes));
    for (int i = 0; i < n; i++) managed[i] = i;
    add<<<1, n>>>(managed, 1);
    CUDA(cudaDeviceSynchronize());
    CHECK(managed[5]++ == 6);
    add<<<1, n / 2>>>(managed + 4, 10);
    CUDA(cudaDeviceSynchronize());
    CHECK(managed[3] == 4 && managed[5] == 17 && managed[12] == 13);

    CUDA(cudaMallocHost(&pinned, bytes));
    CUDA(cudaMalloc(&device, 2 * bytes));
    memcpy(pinned, managed, bytes);
    CUDA(cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice));
    CUDA(cudaMemcpy(device + n, device, bytes, cudaMemcpyDeviceToDevice));
    CUDA(cudaMemset(device + n + 1, 0xff, sizeof(int)));
    CUDA(cudaMemcpy(plain, device + n, bytes, cudaMemcpyDefault));
    CHECK(plain[0] == 1 && plain[1] == -1 && plain[5] == 17);
    CUDA(cudaMemcpy(pinned, plain, bytes, cudaMemcpyHostToHost));
    CHECK(pinned[1] == -1 && (size_t)device % 256 == 0);

    CUDA(cudaHostAlloc(&mapped, bytes, cudaHostAllocMapped));
    CUDA(cudaHostGetDevicePointer(&mapped_on_device, mapped, 0));
    memset(mapped, 0, bytes);
    add<<<1, n>>>(mapped_on_device, 3);
    CUDA(cudaDeviceSynchronize());
    CHECK(mapped[n - 1] == 3);

    float rows[5][7], *image;
    size_t pitch;
    for (int i = 0; i < 35; i++) rows[i / 7][i % 7] = i % 7;
    CUDA(cudaMallocPitch(&image, &pitch, sizeof rows[0], 5));
    CHECK(pitch >= sizeof rows[0]);
    CUDA(cudaMemcpy2D(image, pitch, rows, sizeof rows[0], sizeof rows[0], 5, cudaMemcpyHostToDevice));
    CUDA(cudaMemset2D(image, pitch, 0, 2 * sizeof(float), 4));
    number_rows<<<5, 7>>>(image, pitch);
    CUDA(cudaMemcpy2D(rows, sizeof rows[0], image, pitch, sizeof rows[0], 5, cudaMemcpyDeviceToHost));
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 7; x++) CHECK(rows[y][x] == 100 * y + (x < 2 && y < 4 ? 0 : x));

    CUDA(cudaFree(image));
    CUDA(cudaFree(device));
    CUDA(cudaFree(managed));
    CUDA(cudaFree(NULL));
    CUDA(cudaFreeHost(pinned));
    CUDA(cudaFreeHost(mapped));
}
