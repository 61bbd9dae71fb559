/* bfloat16, the upper half of a float, and pairs of it. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#include <cuda_fp16.h>

typedef struct __align__(2) { unsigned short x; } __nv_bfloat16_raw;
typedef struct __align__(4) { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

__KERNC_BOTH float __kernc_widen_bfloat16(unsigned short __bits) {
  return __builtin_bit_cast(float, (unsigned)__bits << 16);
}
__KERNC_BOTH unsigned short __kernc_narrow_bfloat16(float __x) {
  __KERNC_IF_PTX(__KERNC_PTX_TARGET >= 80, __KERNC_PTX(unsigned short, "h", "cvt.rn.bf16.f32 %0, %1;", "f"(__x)))
  unsigned __bits = __builtin_bit_cast(unsigned, __x);
  return __x != __x ? 0x7fff : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16;
}

#define __KERNC_NAME(before, after) before##bfloat16##after
#define __KERNC_TYPE(after) __nv_bfloat16##after
#define __KERNC_PTX_TYPE "bf16"
#define __KERNC_PTX_COMPUTES (__KERNC_PTX_TARGET >= 90)
#include <kernc/cuda_float16.h>

__KERNC_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) { return {__a, __a}; }
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__KERNC_OPERATORS(__nv_bfloat16, , __h, __hdiv, __nv_bfloat16(1.0f))
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__KERNC_OPERATORS(__nv_bfloat162, 2, __hb, __h2div, __nv_bfloat162(1.0f, 1.0f))
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#endif
