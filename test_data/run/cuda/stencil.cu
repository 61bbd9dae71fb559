// Stencils in one, two and three dimensions: a filter, heat diffusion and a Laplacian.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define RADIUS 3
#define LINE_BLOCK 64
#define TILE_X 16
#define TILE_Y 8
#define AT(x, y, z) (((z) * ny + (y)) * nx + (x))

#ifndef REAL
#define REAL double
#endif
typedef REAL real;

#define CU(call)                                                               \
    if (cudaError_t failure = (call)) {                                        \
        fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(failure)); \
        exit(2);                                                               \
    }

__constant__ float taps[2 * RADIUS + 1];

__host__ __device__ inline int clamp_index(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

__global__ void filter(const float *in, float *out, int n) {
    __shared__ float line[LINE_BLOCK + 2 * RADIUS];
    int global = blockIdx.x * LINE_BLOCK + threadIdx.x;
    int local = threadIdx.x + RADIUS;

    line[local] = in[clamp_index(global, n)];
    if (threadIdx.x < RADIUS) {
        line[local - RADIUS] = in[clamp_index(global - RADIUS, n)];
        line[local + LINE_BLOCK] = in[clamp_index(global + LINE_BLOCK, n)];
    }
    __syncthreads();

    float sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++) sum += taps[offset + RADIUS] * line[local + offset];
    if (global < n) out[global] = sum;
}

struct Plate {
    int nx, ny;
    real alpha;
};

// The edge keeps its temperature.
__global__ void diffuse(const real *__restrict__ now, real *__restrict__ next, const Plate plate) {
    __shared__ real tile[TILE_Y + 2][TILE_X + 2];
    const int nx = plate.nx, ny = plate.ny;
    const int left = blockIdx.x * TILE_X - 1, top = blockIdx.y * TILE_Y - 1;

    for (int i = threadIdx.y * TILE_X + threadIdx.x; i < (TILE_X + 2) * (TILE_Y + 2); i += TILE_X * TILE_Y) {
        int tx = i % (TILE_X + 2), ty = i / (TILE_X + 2);
        tile[ty][tx] = now[AT(clamp_index(left + tx, nx), clamp_index(top + ty, ny), 0)];
    }
    __syncthreads();

    const int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    const int x = left + tx, y = top + ty;
    if (x >= nx || y >= ny) return;
    real centre = tile[ty][tx];
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
        centre += plate.alpha * (tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] - 4 * centre);
    next[AT(x, y, 0)] = centre;
}

__host__ __device__ float laplacian_at(const float *u, int x, int y, int z, int nx, int ny, int nz) {
    if (x == 0 || y == 0 || z == 0 || x == nx - 1 || y == ny - 1 || z == nz - 1) return 0.0f;
    const float *p = &u[AT(x, y, z)];
    return p[-1] + p[1] + p[-nx] + p[nx] + p[-nx * ny] + p[nx * ny] - 6.0f * *p;
}

__global__ void laplacian(const float *u, float *out, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < nx && y < ny && z < nz) out[AT(x, y, z)] = laplacian_at(u, x, y, z, nx, ny, nz);
}

static unsigned div_up(unsigned a, unsigned b) { return (a + b - 1) / b; }

static double filter_error() {
    const int n = 1000;
    float weights[] = {0.05f, 0.1f, 0.15f, 0.3f, 0.25f, 0.1f, 0.05f}, in[n], out[n], *d_in, *d_out;
    for (int i = 0; i < n; i++) in[i] = cos(0.05 * i) + i % 7;

    CU(cudaMalloc(&d_in, sizeof in));
    CU(cudaMalloc(&d_out, sizeof out));
    CU(cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice));
    CU(cudaMemcpyToSymbol(taps, weights, sizeof weights));
    filter<<<div_up(n, LINE_BLOCK), LINE_BLOCK>>>(d_in, d_out, n);
    CU(cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost));
    CU(cudaFree(d_in));
    CU(cudaFree(d_out));

    double error = 0;
    for (int i = 0; i < n; i++) {
        double expected = 0;
        for (int k = 0; k <= 2 * RADIUS; k++) expected += weights[k] * in[clamp_index(i + k - RADIUS, n)];
        error += std::abs(expected - out[i]);
    }
    return error / n;
}

static double diffusion_error(int steps) {
    const int nx = 45, ny = 37;
    const Plate plate = {nx, ny, 0.2};
    static real grid[2][ny][nx], result[ny][nx];
    for (int x = 0; x < nx; x++) grid[0][0][x] = 100 * sin(M_PI * x / (nx - 1));
    grid[0][ny / 2][nx / 3] = 500;
    memcpy(grid[1], grid[0], sizeof grid[0]);

    real *d_grid[2];
    for (int i = 0; i < 2; i++) CU(cudaMalloc(&d_grid[i], sizeof result));
    CU(cudaMemcpy(d_grid[0], grid[0], sizeof result, cudaMemcpyHostToDevice));

    const dim3 blocks(div_up(nx, TILE_X), div_up(ny, TILE_Y)), threads(TILE_X, TILE_Y, 1);
    for (int step = 0; step < steps; step++) {
        diffuse<<<blocks, threads>>>(d_grid[step & 1], d_grid[~step & 1], plate);
        real(*now)[nx] = grid[step & 1], (*next)[nx] = grid[~step & 1];
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                next[y][x] = now[y][x] + plate.alpha * (now[y][x - 1] + now[y][x + 1] + now[y - 1][x] + now[y + 1][x] - 4 * now[y][x]);
    }
    CU(cudaMemcpy(result, d_grid[steps & 1], sizeof result, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 2; i++) CU(cudaFree(d_grid[i]));

    double squares = 0;
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++) squares += pow(result[y][x] - grid[steps & 1][y][x], 2);
    return sqrt(squares);
}

static double laplacian_error() {
    const int nx = 19, ny = 14, nz = 11;
    float *u, *out;
    CU(cudaMallocManaged(&u, nx * ny * nz * sizeof(float)));
    CU(cudaMallocManaged(&out, nx * ny * nz * sizeof(float)));
    for (int i = 0; i < nx * ny * nz; i++) u[i] = (float)(rand() % 100);

    dim3 threads(8, 4, 2);
    laplacian<<<dim3(div_up(nx, threads.x), div_up(ny, threads.y), div_up(nz, threads.z)), threads>>>(u, out, nx, ny, nz);
    CU(cudaDeviceSynchronize());

    double error = 0;
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++) error += fabsf(out[AT(x, y, z)] - laplacian_at(u, x, y, z, nx, ny, nz));
    CU(cudaFree(u));
    CU(cudaFree(out));
    return error;
}

int main() {
    double errors[3] = {filter_error(), diffusion_error(25), laplacian_error()};
    printf("errors: %.2e %.2e %.2e\n", errors[0], errors[1], errors[2]);
    return !(errors[0] < 1e-5 && errors[1] < 1e-9 && errors[2] == 0);
}
