// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include "../check.h"

namespace cg = cooperative_groups;

struct Wide { double a; short b[3]; };

__device__ int sum_through(cg::thread_group group, int *memory, int value) {
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        memory[rank] = value;
        group.sync();
        if (rank < half) value += memory[rank + half];
        group.sync();
    }
    return value;
}

__global__ void tiles(const int *source) {
    __shared__ int memory[128];
    cg::thread_block block = cg::this_thread_block();
    int me = block.thread_rank();
    cg::memcpy_async(block, memory, source, 100 * sizeof(int));
    cg::wait(block);
    EXPECT(memory[me % 100] == 0x01010101 && block.group_index().x == blockIdx.x);
    cg::sync(block);
    EXPECT(sum_through(block, memory, me) == 8128 || me > 0);
    EXPECT(sum_through(cg::tiled_partition(block, 8), memory + me / 8 * 8, 1) == 8 || me % 8 > 0);

    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto quad = cg::tiled_partition<4>(warp);
    EXPECT(warp.meta_group_size() == 4 && quad.meta_group_rank() == me % 32 / 4);
    EXPECT(cg::reduce(warp, me, cg::greater<int>()) == (me | 31));
    EXPECT(cg::exclusive_scan(quad, 1.5f) == me % 4 * 1.5f && quad.ballot(me % 2) == 10);
    EXPECT(quad.shfl(Wide{0.5, {0, 0, (short)me}}, 2).b[2] == (me & ~3) + 2);
}

__global__ void irregular() {
    auto block = cg::this_thread_block();
    int me = block.thread_rank(), lane = me % 32;
    if (lane % 3 == 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        EXPECT(active.size() == 11 && active.thread_rank() == lane / 3 && active.shfl(lane, 2) == 7);
        EXPECT(cg::reduce(active, 2, cg::plus<int>()) == 22 && active.ballot(lane > 25) == 0x600);
        auto half = cg::binary_partition(active, lane > 15);
        EXPECT(cg::inclusive_scan(half, 1) == lane / 3 + (lane > 15 ? -4 : 1));
    }
    auto labeled = cg::labeled_partition(cg::tiled_partition<32>(block), lane % 5);
    EXPECT(labeled.meta_group_size() == 5 && labeled.shfl_down(lane, 1) == (lane < 27 ? lane + 5 : lane));

    auto pair = cg::tiled_partition<64>(block);
    if (pair.meta_group_rank() == 1) EXPECT(pair.any(me == 127));
    EXPECT(cg::reduce(pair, me, cg::less<int>()) == (me & 64));
}

__global__ void whole_grid(int *counts) {
    cg::grid_group grid = cg::this_grid();
    for (int turn = 0; turn < 3; turn++) {
        atomicAdd(&counts[turn], grid.is_valid());
        grid.sync();
        EXPECT(counts[turn] == grid.size());
    }
}

int main() {
    int *memory, processors, each;
    CUDA(cudaMalloc(&memory, 100 * sizeof(int)));
    CUDA(cudaMemset(memory, 1, 100 * sizeof(int)));
    tiles<<<2, dim3(16, 8)>>>(memory);
    irregular<<<2, 128>>>();

    void *args[] = {&memory};
    CUDA(cudaMemset(memory, 0, 3 * sizeof(int)));
    CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, whole_grid, 40, 0));
    CUDA(cudaLaunchCooperativeKernel((void *)whole_grid, each * processors, 40, args));
    FINISH();
    CHECK(cudaLaunchCooperativeKernel(whole_grid, each * processors + 1, 40, args) == cudaErrorCooperativeLaunchTooLarge);
    whole_grid<<<1, 1>>>(memory);
    CHECK(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
}
