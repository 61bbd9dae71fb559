// Warp functions, where a block's threads stay together and where they part.
#include "../check.h"

constexpr unsigned ALL = ~0u;

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

template <class T> __device__ T total(T value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(ALL, value, distance);
    return value;
}

// The last warp has 16 lanes.
__global__ void together(bool is_lenient) {
    int me = rank(), lane = me % 32, lanes = me < 64 ? 32 : 16;
    unsigned present = ALL >> (32 - lanes);
    EXPECT(__shfl_sync(ALL, me, 11, 8) == (me & ~7) + 3);
    EXPECT(__shfl_up_sync(ALL, me + 0.5, 3, 16) == (lane % 16 < 3 ? me : me - 3) + 0.5);
    EXPECT(__shfl_down_sync(ALL, (long long)me << 40, 2, 4) >> 40 == (lane % 4 < 2 ? me + 2 : me));
    EXPECT(__shfl_xor(me, 8, 8) == (lane & 8 ? me - 8 : me));
    // An absent lane gives 0.
    EXPECT(total(1.0f) == lanes || (lanes < 32 && !is_lenient));
    EXPECT(__ballot_sync(ALL, lane % 2) == (0xaaaaaaaa & present));
    EXPECT(__any_sync(ALL, me == 40) + 2 * __all(me < 70) + 4 * __uni_sync(ALL, me < 70) == (me < 32 ? 6 : me < 64 ? 7 : 0));
    EXPECT(__match_any_sync(ALL, lane % 4 * 1.5) == (0x11111111u << lane % 4 & present));
    int same;
    EXPECT(__match_all_sync(present, me / 48, &same) == (me / 32 == 1 ? 0 : present) && same == (me / 32 != 1));
    EXPECT(__reduce_add_sync(ALL, lane) + __reduce_min_sync(ALL, -lane) == lanes * (lanes - 1) / 2 - (lanes - 1));
    EXPECT(__reduce_or_sync(ALL, 1u << lane) == present);
}

__global__ void apart(int *counter, bool is_lenient) {
    __shared__ int sums[3];
    int me = rank(), lane = me % 32, warp = me / 32, sum = 0;
    for (int turn = 0; turn <= warp; turn++) sum += total(lane);
    if (lane == 0) sums[warp] = sum;
    __syncthreads();
    if (warp == 0) sum = total(lane < 3 ? sums[lane] : 0);
    EXPECT(sum == 496 * (warp ? warp + 1 : 6));

    // One half runs ahead, and the halves meet at different calls.
    int other;
    if (lane < 16) {
        EXPECT(__ballot_sync(0xffff, lane < 3) == 7);
        other = __shfl_xor_sync(ALL, me, 16);
    } else {
        other = -__shfl_xor_sync(ALL, me, 16);
    }
    EXPECT(other == (lane < 16 ? me + 16 : 16 - me));

    for (int turn = 0; turn < lane % 4; turn++) {
        if (lane >= 8) EXPECT(__activemask() == (0x01010101u * (0x11 * (0xe << turn & 0xf)) & ~0xffu));
    }
    EXPECT(__activemask() == ALL);

    // One lane counts for all that get here.
    if (lane % 3 == 0) {
        unsigned here = __activemask();
        int first = lane == 0 ? atomicAdd(counter, __popc(here)) : 0;
        EXPECT(__shfl_sync(here, first, 0) % 11 == 0);
    }
    if (lane % 2) return;
    EXPECT(__ballot_sync(ALL, 1) == 0x55555555);
    EXPECT(__syncthreads_count(lane < 4) == 6);
    // The mask names lanes that have gone on to the barrier.
    if (lane < 8 && is_lenient) EXPECT(__shfl_sync(ALL, lane, 6) == 6);
    __syncthreads();
}

int main() {
    int *counter, count;
    CUDA(cudaMalloc(&counter, sizeof(int)));
    CUDA(cudaMemset(counter, 0, sizeof(int)));
    together<<<2, dim3(10, 8)>>>(!is_nvidia());
    apart<<<2, dim3(12, 8)>>>(counter, !is_nvidia());
    FINISH();
    CUDA(cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost));
    CHECK(count == 66);
}
