#include <assert.h>

#include "vec.h"

__constant__ real gravity[3] = {0, -9, 0};
__device__ int collisions;
__device__ float total;

static __device__ real limit(real x, int edge) { return x < edge ? x : edge; }

template <Boundary boundary> __global__ void move(Body* bodies, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    assert(n > 0);
    Body& body = bodies[i];
    body.speed.at[1] += gravity[1] / 16;
    body.place = body.place + body.speed;
    if constexpr (boundary == WALL) {
        body.place = body.place.map([=](real x) { return limit(x, n); });
        atomicAdd(&collisions, 1);
    }
}

__global__ void sum(const Body* bodies) {
    __shared__ float partial[BLOCK];
    partial[threadIdx.x] = bodies[threadIdx.x].energy();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) total = partial[0];
}

void advance(Body* bodies, int n, Boundary boundary) {
    if (boundary == WALL) move<WALL><<<n / BLOCK, BLOCK>>>(bodies, n);
    else move<OPEN><<<n / BLOCK, BLOCK>>>(bodies, n);
}

float total_energy(const Body* bodies) {
    float result = 0;
    sum<<<1, BLOCK>>>(bodies);
    CHECK(cudaMemcpyFromSymbol(&result, total, sizeof result));
    return result;
}
