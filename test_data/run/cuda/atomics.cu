// Every atomic function, on global and on shared memory.
#include "../check.h"

typedef unsigned long long ull;

struct Cells {
    int add, sub, low, high, all, any, odd, swapped, taken, by_cas;
    unsigned uadd, usub, ulow, uhigh, uall, uany, uodd, up, down, ucas;
    ull wide, wide_low, wide_high, wide_all, wide_any, wide_odd, wide_cas, wide_swapped;
    long long signed_low, signed_high;
    float single, single_swapped;
    double twice;
};

__host__ __device__ Cells fresh() {
    Cells cells = {};
    cells.all = -1;
    cells.ulow = cells.uall = ~0u;
    cells.wide_low = cells.wide_all = ~0ull;
    return cells;
}

__device__ void hit(Cells *c, int i) {
    atomicAdd(&c->add, i);
    atomicSub(&c->sub, 2);
    atomicMin(&c->low, 5 - i);
    atomicMax(&c->high, i - 5);
    atomicAnd(&c->all, ~(1 << i % 16));
    atomicOr(&c->any, 1 << i % 16);
    atomicXor(&c->odd, i + 1);
    atomicAdd(&c->taken, atomicExch(&c->swapped, i));
    int seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(&c->by_cas, assumed, assumed + 3);
    } while (seen != assumed);

    atomicAdd(&c->uadd, 1u);
    atomicSub(&c->usub, 1u);
    atomicMin(&c->ulow, 0x7ffffff0u + i);
    atomicMax(&c->uhigh, 0x7ffffff0u + i);
    atomicAnd(&c->uall, ~(1u << i % 31));
    atomicOr(&c->uany, 1u << i % 32);
    atomicXor(&c->uodd, i + 1u);
    atomicInc(&c->up, 9);
    atomicDec(&c->down, 9);
    atomicCAS(&c->ucas, 0u, 77u);

    atomicAdd(&c->wide, 1ull << 33);
    atomicMin(&c->wide_low, (1ull << 40) + i);
    atomicMax(&c->wide_high, (1ull << 63) + i);
    atomicAnd(&c->wide_all, ~(1ull << i % 63));
    atomicOr(&c->wide_any, 1ull << i % 64);
    atomicXor(&c->wide_odd, (i + 1ull) << 32);
    atomicCAS(&c->wide_cas, 0ull, 1ull << 50);
    atomicExch(&c->wide_swapped, 1ull << 45);
    atomicMin(&c->signed_low, -(1LL << 35) * i);
    atomicMax(&c->signed_high, (1LL << 35) * (i - 9));

    atomicAdd(&c->single, 0.5f);
    atomicExch(&c->single_swapped, 1.5f);
    atomicAdd(&c->twice, 0.25);
}

// After `hit` with each number below `n`, a multiple of 4.
__device__ void inspect(const Cells &c, int n) {
    int sum = n * (n - 1) / 2;
    EXPECT(c.add == sum && c.sub == -2 * n && c.low == 6 - n && c.high == n - 6);
    EXPECT(c.all == ~0xffff && c.any == 0xffff && c.odd == n);
    EXPECT(c.taken + c.swapped == sum && c.by_cas == 3 * n);
    EXPECT(c.uadd == n && c.usub == 0u - n && c.ulow == 0x7ffffff0u && c.uhigh == 0x7fffffefu + n);
    EXPECT(c.uall == 1u << 31 && c.uany == ~0u && c.uodd == n && c.ucas == 77);
    EXPECT(c.up == n % 10 && c.down == (10 - n % 10) % 10);
    EXPECT(c.wide == (ull)n << 33 && c.wide_low == 1ull << 40 && c.wide_high == (1ull << 63) + n - 1);
    EXPECT(c.wide_all == 1ull << 63 && c.wide_any == ~0ull && c.wide_odd == (ull)n << 32);
    EXPECT(c.wide_cas == 1ull << 50 && c.wide_swapped == 1ull << 45);
    EXPECT(c.signed_low == -(1LL << 35) * (n - 1) && c.signed_high == (1LL << 35) * (n - 10));
    EXPECT(c.single == n * 0.5f && c.single_swapped == 1.5f && c.twice == n * 0.25);
}

__global__ void in_global(Cells *cells) { hit(cells, blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void inspect_global(const Cells *cells, int n) { inspect(*cells, n); }

__global__ void in_shared() {
    __shared__ Cells cells;
    if (threadIdx.x == 0) cells = fresh();
    __syncthreads();
    hit(&cells, threadIdx.x);
    __syncthreads();
    inspect(cells, blockDim.x);
}

__global__ void old_values(Cells *c) {
    *c = fresh();
    EXPECT(atomicAdd(&c->add, 4) == 0 && atomicSub(&c->add, 1) == 4 && atomicMax(&c->add, 9) == 3);
    EXPECT(atomicCAS(&c->add, 1, 2) == 9 && atomicCAS(&c->add, 9, 2) == 9 && c->add == 2);
    EXPECT(atomicDec(&c->down, 5) == 0 && atomicInc(&c->down, 2) == 5 && c->down == 0);
    EXPECT(atomicAdd(&c->single, 2.0f) == 0 && atomicExch(&c->single, 7.0f) == 2);
    EXPECT(atomicAdd_block(&c->sub, 1) == 0 && atomicAdd_system(&c->sub, 1) == 1);
}

int main() {
    Cells start = fresh(), *cells;
    CUDA(cudaMalloc(&cells, sizeof start));
    CUDA(cudaMemcpy(cells, &start, sizeof start, cudaMemcpyHostToDevice));
    in_global<<<8, 64>>>(cells);
    inspect_global<<<1, 1>>>(cells, 8 * 64);
    in_shared<<<2, 128>>>();
    old_values<<<1, 1>>>(cells);
    FINISH();
}
