// Static and dynamic shared memory: side by side, in callees, and behind generic pointers.
#include "../check.h"

extern __shared__ double dynamic_doubles[];

__device__ int from_neighbour(int mine) {
    __shared__ int exchange[32];
    exchange[threadIdx.x] = mine;
    __syncthreads();
    int theirs = exchange[(threadIdx.x + 1) % 32];
    __syncthreads();
    return theirs;
}

__device__ __noinline__ void bump(int *anywhere) { ++*anywhere; }

__global__ void mix(int *global) {
    __shared__ char tag[3];
    __shared__ struct { float4 corner; int owner; } header;
    __shared__ int fixed[32];
    extern __shared__ int dynamic_ints[];
    int me = threadIdx.x, other = 31 - me;

    double *doubles = dynamic_doubles;
    short *shorts = (short *)&doubles[32];
    EXPECT((void *)dynamic_ints == (void *)doubles);
    EXPECT((size_t)&header % 16 == 0);
    if (me < 3) tag[me] = 'a' + me;
    if (me == 0) header.owner = blockIdx.x, header.corner = make_float4(1, 2, 3, 4);
    doubles[me] = me * 0.5 + blockIdx.x;
    shorts[me] = -me;
    fixed[me] = me * me;
    __syncthreads();
    EXPECT(doubles[other] == other * 0.5 + blockIdx.x && shorts[other] == -other && fixed[other] == other * other);
    EXPECT(tag[2] == 'c' && header.owner == blockIdx.x && header.corner.w == 4);
    EXPECT(from_neighbour(from_neighbour(me)) == (me + 2) % 32);

    int own = 0, *slot = global + blockIdx.x * 32 + me;
    fixed[me] = *slot = 0;
    int *targets[] = {&own, &fixed[me], slot};
    bump(targets[me % 3]);
    EXPECT(own == (me % 3 == 0) && fixed[me] == (me % 3 == 1) && *slot == (me % 3 == 2));
}

int main() {
    int *global;
    CUDA(cudaMalloc(&global, 5 * 32 * sizeof(int)));
    mix<<<5, 32, 32 * (sizeof(double) + sizeof(short))>>>(global);
    FINISH();
}
