// Histograms of an image, with global and with shared atomics, and equalization from them.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime.h>

const int BINS = 256;
const int WIDTH = 212, HEIGHT = 150;
const int PIXELS = WIDTH * HEIGHT;

#define TRY(call)                                                      \
    {                                                                  \
        const cudaError_t error = call;                                \
        if (error != cudaSuccess) {                                    \
            printf("%s in %s\n", cudaGetErrorName(error), __func__);   \
            exit(-1);                                                  \
        }                                                              \
    }

__constant__ unsigned char lookup[BINS];

__global__ void histogram_global(const uint8_t *pixels, long count, unsigned int *bins) {
    long i = threadIdx.x + blockIdx.x * blockDim.x;
    int stride = blockDim.x * gridDim.x;
    while (i < count) {
        atomicAdd(&bins[pixels[i]], 1);
        i += stride;
    }
}

__device__ __forceinline__ void count_four(unsigned int *bins, uchar4 four) {
    atomicAdd(bins + four.x, 1u);
    atomicAdd(bins + four.y, 1u);
    atomicAdd(bins + four.z, 1u);
    atomicAdd(bins + four.w, 1u);
}

// Each block counts privately, and merges once.
__global__ void histogram_shared(const uchar4 *pixels, int count, unsigned int *bins) {
    __shared__ unsigned int mine[BINS];
    const int tid = threadIdx.y * blockDim.x + threadIdx.x;
    const int threads = blockDim.x * blockDim.y;

    for (int bin = tid; bin < BINS; bin += threads) mine[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * threads + tid; i < count; i += threads * gridDim.x) count_four(mine, pixels[i]);
    __syncthreads();

    for (int bin = tid; bin < BINS; bin += threads)
        if (mine[bin]) atomicAdd(&bins[bin], mine[bin]);
}

// Sums weights into a number of bins that only the launch knows.
__global__ void histogram_weighted(const uint8_t *pixels, int count, float *bins, int bin_count) {
    extern __shared__ float weights[];
    if (threadIdx.x < bin_count) weights[threadIdx.x] = 0.f;
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        int bin = min(bin_count - 1, (int)floorf(pixels[i] * (1.0f / BINS) * bin_count));
        atomicAdd(&weights[bin], (i & 3) * 0.25f);
    }
    __syncthreads();

    if (threadIdx.x < bin_count) atomicAdd(&bins[threadIdx.x], weights[threadIdx.x]);
}

__global__ void equalize(uint8_t *pixels, int width, int height, int *range) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        uint8_t &pixel = pixels[y * width + x];
        pixel = lookup[pixel];
        atomicMin(&range[0], pixel);
        atomicMax(&range[1], pixel);
    }
}

static uint32_t next_random(void) {
    static uint32_t state = 0x9e3779b9u;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

static bool matches(const char *name, const void *device, const void *expected, size_t size) {
    void *actual = malloc(size);
    TRY(cudaMemcpy(actual, device, size, cudaMemcpyDeviceToHost));
    bool same = !memcmp(actual, expected, size);
    free(actual);
    printf("%-10s%s\n", name, same ? "ok" : "differs");
    return same;
}

int main() {
    const int COARSE = 8;
    uint8_t *image = (uint8_t *)calloc(PIXELS, 1);
    unsigned int expected[BINS] = {0};
    float expected_weights[COARSE] = {};
    for (int i = 0; i < PIXELS; i++) {
        image[i] = 60 + next_random() % 50 + next_random() % 70;
        expected[image[i]]++;
        expected_weights[image[i] / (BINS / COARSE)] += (i % 4) / 4.0;
    }

    uint8_t *d_image = NULL;
    unsigned int *d_bins = NULL;
    float *d_weights = NULL;
    int *d_range = NULL;
    TRY(cudaMalloc(&d_image, PIXELS));
    TRY(cudaMalloc(&d_bins, sizeof(expected)));
    TRY(cudaMalloc(&d_weights, sizeof(expected_weights)));
    TRY(cudaMalloc(&d_range, 2 * sizeof(int)));
    TRY(cudaMemcpy(d_image, image, PIXELS, cudaMemcpyHostToDevice));
    bool ok = true;

    TRY(cudaMemset(d_bins, 0, sizeof(expected)));
    histogram_global<<<12, 96>>>(d_image, PIXELS, d_bins);
    ok &= matches("global", d_bins, expected, sizeof(expected));

    TRY(cudaMemset(d_bins, 0, sizeof(expected)));
    histogram_shared<<<7, dim3(16, 6)>>>(reinterpret_cast<uchar4 *>(d_image), PIXELS / 4, d_bins);
    ok &= matches("shared", d_bins, expected, sizeof(expected));

    // Quarters add exactly, so the order does not matter.
    TRY(cudaMemset(d_weights, 0, sizeof(expected_weights)));
    histogram_weighted<<<(PIXELS + 255) / 256, 256, COARSE * sizeof(float)>>>(d_image, PIXELS, d_weights, COARSE);
    ok &= matches("weighted", d_weights, expected_weights, sizeof(expected_weights));

    unsigned char table[BINS];
    unsigned long long below = 0;
    for (int bin = 0; bin < BINS; bin++) {
        below += expected[bin];
        table[bin] = static_cast<unsigned char>(below * (BINS - 1) / PIXELS);
    }
    int range[2] = {BINS, -1};
    TRY(cudaMemcpyToSymbol(lookup, table, sizeof(table)));
    TRY(cudaMemcpy(d_range, range, sizeof(range), cudaMemcpyHostToDevice));

    dim3 block(32, 8), grid;
    grid.x = (WIDTH + block.x - 1) / block.x;
    grid.y = (HEIGHT + block.y - 1) / block.y;
    equalize<<<grid, block>>>(d_image, WIDTH, HEIGHT, d_range);
    TRY(cudaDeviceSynchronize());
    for (uint8_t *pixel = image; pixel != image + PIXELS; ++pixel) {
        *pixel = table[*pixel];
        if (*pixel < range[0]) range[0] = *pixel;
        if (*pixel > range[1]) range[1] = *pixel;
    }
    ok &= matches("equalized", d_image, image, PIXELS);
    ok &= matches("range", d_range, range, sizeof(range));

    cudaFree(d_image);
    cudaFree(d_bins);
    cudaFree(d_weights);
    cudaFree(d_range);
    free(image);
    TRY(cudaDeviceReset());
    return ok ? 0 : 1;
}
