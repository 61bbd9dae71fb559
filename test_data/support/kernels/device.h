/* Lets a seeded kernel, which is written in CUDA's words, compile as CUDA, as OpenCL C and as plain C++. */
#pragma once
#include "data.h"

#if defined __OPENCL_C_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL kernel void
#define __device__ static
#define __shared__ local
#define GLOBAL global
#define LOCAL local
#define THREAD(axis, name) (int)get_local_id(axis)
#define SIZE(axis, name) (int)get_local_size(axis)
#define BLOCK (int)get_group_id(0)
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define atomicAdd atom_add
#define atomicSub atom_sub
#define atomicMin atom_min
#define atomicMax atom_max
#define atomicAnd atom_and
#define atomicOr atom_or
#define atomicXor atom_xor
#define atomicExch atom_xchg
#define atomicCAS atom_cmpxchg
#define __popc popcount
#define __popcll popcount
#define __clz clz
#define __clzll clz
#define __mulhi mul_hi
#define __umulhi mul_hi
#define __mul64hi mul_hi
#define __umul64hi mul_hi
#define VECTORS(T, name) typedef name##2 T##_2; typedef name##4 T##_4; typedef name##8 T##_8;
VECTORS(i8, char) VECTORS(u8, uchar) VECTORS(i16, short) VECTORS(u16, ushort) VECTORS(i32, int) VECTORS(u32, uint)
VECTORS(i64, long) VECTORS(u64, ulong) VECTORS(f32, float) VECTORS(f64, double)
#else
#ifndef __CUDACC__
#include "reference.h"
#endif
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define LOCAL
#define THREAD(axis, name) (int)threadIdx.name
#define SIZE(axis, name) (int)blockDim.name
#define BLOCK (int)blockIdx.x
#endif

typedef struct ALIGNED {
  u32 own[MAX_BLOCK][8], posts[MAX_BLOCK];
  Totals totals;
} Shared;

#define INDICES                                                                                  \
  const int tx = THREAD(0, x), ty = THREAD(1, y), size = SIZE(0, x) * SIZE(1, y) * SIZE(2, z);   \
  const int rank = (THREAD(2, z) * SIZE(1, y) + ty) * SIZE(0, x) + tx, id = BLOCK * size + rank; \
  const int lane = rank & 31;                                                                    \
  const u32 lanes = size - (rank - lane) < 32 ? (1u << (size & 31)) - 1 : ~0u;

#define NO_SHARED LOCAL Shared *s = 0; LOCAL u32 *tile = 0;
#define STATIC_SHARED __shared__ Shared s[1]; __shared__ u32 tile[MAX_BLOCK];
#ifdef __CUDACC__
#define DYNAMIC_SHARED extern __shared__ Shared s[]; __shared__ u32 tile[MAX_BLOCK];
#else
#define DYNAMIC_SHARED STATIC_SHARED
#endif

#define CLEAR_TOTAL(T, name) s->totals.name[rank] = 0;
#define CLEAR_SHARED                                       \
  for (int i = 0; i < 8; i++) s->own[rank][i] = rank + i;  \
  tile[rank] = id;                                         \
  if (rank < 4) { TOTALS(CLEAR_TOTAL) }                    \
  __syncthreads();

#define ADD_TOTAL(T, name) v_u32 = v_u32 * 3 + (u32)s->totals.name[rank & 3];
#define READ_TOTALS __syncthreads(); TOTALS(ADD_TOTAL) __syncthreads();
