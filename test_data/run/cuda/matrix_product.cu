// C = A * B three ways: naively, by tiles in shared memory, and by tiles with several results a
// thread. No dimension is a multiple of the tile.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TILE 16
#define ROWS_PER_THREAD 4

#define CUDA_CHECK(call)                                                                \
    do {                                                                                \
        cudaError_t status = (call);                                                    \
        if (status != cudaSuccess) {                                                    \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
            exit(EXIT_FAILURE);                                                         \
        }                                                                               \
    } while (0)

typedef struct {
    int rows;
    int cols;
    float *elements;
} Matrix;

__host__ __device__ inline float element(const Matrix m, int row, int col) {
    return row < m.rows && col < m.cols ? m.elements[row * m.cols + col] : 0.0f;
}

__global__ void multiply_naive(const float *__restrict__ a, const float *__restrict__ b, float *c, int m,
                               int n, int k) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || col >= n) return;

    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

__global__ void multiply_tiled(Matrix a, Matrix b, Matrix c) {
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE + 1];

    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * TILE + ty;
    const int col = blockIdx.x * TILE + tx;
    float sum = 0.0f;

    for (int t = 0; t < (a.cols + TILE - 1) / TILE; ++t) {
        tile_a[ty][tx] = element(a, row, t * TILE + tx);
        tile_b[ty][tx] = element(b, t * TILE + ty, col);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < TILE; ++i) sum += tile_a[ty][i] * tile_b[i][tx];
        __syncthreads();
    }
    if (row < c.rows && col < c.cols) c.elements[row * c.cols + col] = sum;
}

__global__ void __launch_bounds__(TILE * TILE / ROWS_PER_THREAD) multiply_blocked(Matrix a, Matrix b, Matrix c) {
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];

    const int tx = threadIdx.x;
    const int first = threadIdx.y * ROWS_PER_THREAD;
    const int top = blockIdx.y * TILE;
    const int col = blockIdx.x * TILE + tx;
    float sums[ROWS_PER_THREAD] = {0};

    for (int start = 0; start < a.cols; start += TILE) {
        for (int r = first; r < first + ROWS_PER_THREAD; r++) {
            tile_a[r][tx] = element(a, top + r, start + tx);
            tile_b[r][tx] = element(b, start + r, col);
        }
        __syncthreads();
        for (int i = 0; i < TILE; i++) {
            float shared_factor = tile_b[i][tx];
#pragma unroll 4
            for (int r = 0; r < ROWS_PER_THREAD; r++) sums[r] = fmaf(tile_a[first + r][i], shared_factor, sums[r]);
        }
        __syncthreads();
    }
    for (int r = 0; r < ROWS_PER_THREAD; r++) {
        int row = top + first + r;
        if (row < c.rows && col < c.cols) c.elements[row * c.cols + col] = sums[r];
    }
}

static size_t bytes_of(Matrix m) { return (size_t)m.rows * m.cols * sizeof(float); }

static Matrix random_matrix(int rows, int cols) {
    Matrix m = {rows, cols, NULL};
    m.elements = (float *)malloc(bytes_of(m));
    for (int i = 0; i < rows * cols; i++) m.elements[i] = rand() / (float)RAND_MAX - 0.5f;
    return m;
}

static Matrix to_device(Matrix host) {
    Matrix device = host;
    CUDA_CHECK(cudaMalloc((void **)&device.elements, bytes_of(host)));
    CUDA_CHECK(cudaMemcpy(device.elements, host.elements, bytes_of(host), cudaMemcpyHostToDevice));
    return device;
}

static int count_errors(const char *name, Matrix a, Matrix b, Matrix c, Matrix device_c) {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(c.elements, device_c.elements, bytes_of(c), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemset(device_c.elements, 0, bytes_of(c)));

    int errors = 0;
    for (int row = 0; row < c.rows; row++) {
        for (int col = 0; col < c.cols; col++) {
            double expected = 0;
            for (int i = 0; i < a.cols; i++) expected += (double)element(a, row, i) * element(b, i, col);
            if (!(fabs(expected - element(c, row, col)) < 1e-4) && errors++ < 3)
                fprintf(stderr, "%s: C[%d][%d] is %f, not %f\n", name, row, col, element(c, row, col), expected);
        }
    }
    printf("%-8s %s\n", name, errors ? "FAILED" : "passed");
    return errors;
}

int main(int argc, char **argv) {
    const int m = argc > 1 ? atoi(argv[1]) : 70, n = 53, k = 91;
    srand(2024);

    Matrix a = random_matrix(m, k), b = random_matrix(k, n), c = random_matrix(m, n);
    Matrix d_a = to_device(a), d_b = to_device(b), d_c = to_device(c);

    dim3 threads(TILE, TILE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    int errors = 0;

    multiply_naive<<<grid, threads>>>(d_a.elements, d_b.elements, d_c.elements, m, n, k);
    errors += count_errors("naive", a, b, c, d_c);

    multiply_tiled<<<grid, threads>>>(d_a, d_b, d_c);
    errors += count_errors("tiled", a, b, c, d_c);

    threads.y /= ROWS_PER_THREAD;
    multiply_blocked<<<grid, threads>>>(d_a, d_b, d_c);
    errors += count_errors("blocked", a, b, c, d_c);

    CUDA_CHECK(cudaFree(d_a.elements));
    CUDA_CHECK(cudaFree(d_b.elements));
    CUDA_CHECK(cudaFree(d_c.elements));
    free(a.elements);
    free(b.elements);
    free(c.elements);
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
