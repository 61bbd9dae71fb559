/* Where a thread is in its launch, and how it waits for others. */

#define __KERNC_COORDINATES(name, builtin)                                          \
  __KERNC_DEVICE const uint3 __kernc_get_##builtin() {                              \
    uint3 __v = {__kernc_##builtin(0), __kernc_##builtin(1), __kernc_##builtin(2)}; \
    return __v;                                                                     \
  }                                                                                 \
  extern const __device__ uint3 name __attribute__((computed_by(__kernc_get_##builtin)));

__KERNC_COORDINATES(threadIdx, thread_idx)
__KERNC_COORDINATES(blockIdx, block_idx)
__KERNC_COORDINATES(blockDim, block_dim)
__KERNC_COORDINATES(gridDim, grid_dim)

static constexpr int warpSize = 32;

__KERNC_DEVICE void __syncthreads() { __kernc_barrier(); }
__KERNC_DEVICE int __syncthreads_count(int __predicate) { return __kernc_barrier_count(__predicate != 0); }
__KERNC_DEVICE int __syncthreads_or(int __predicate) { return __kernc_barrier_count(__predicate != 0) != 0; }
__KERNC_DEVICE int __syncthreads_and(int __predicate) { return __kernc_barrier_count(__predicate == 0) == 0; }

__KERNC_DEVICE void __threadfence_block() { __kernc_fence_block(); }
__KERNC_DEVICE void __threadfence() { __kernc_fence_device(); }
__KERNC_DEVICE void __threadfence_system() { __kernc_fence_system(); }

/* CUDA promises only an upper bound on the sleep. */
__KERNC_DEVICE void __nanosleep(unsigned __time) {
  if (__kernc_on_ptx())
    if (__KERNC_PTX_TARGET >= 70) __asm__ volatile("nanosleep.u32 %0;" : : "r"(__time));
}

#include <kernc/cuda_memory.h>
#include <kernc/cuda_services.h>
#include <kernc/cuda_warp.h>
