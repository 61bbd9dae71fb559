/* IEEE's 16-bit floating point type, and pairs of it. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#include <vector_functions.h>

typedef struct __align__(2) { unsigned short x; } __half_raw;
typedef struct __align__(4) { unsigned short x, y; } __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

__KERNC_BOTH float __kernc_widen_half(unsigned short __bits) { return __builtin_bit_cast(_Float16, __bits); }
__KERNC_BOTH unsigned short __kernc_narrow_half(float __x) {
  __KERNC_PTX(unsigned short, "h", "cvt.rn.f16.f32 %0, %1;", "f"(__x))
  return __x != __x ? 0x7fff : __builtin_bit_cast(unsigned short, (_Float16)__x);
}

#define __KERNC_NAME(before, after) before##half##after
#define __KERNC_TYPE(after) __half##after
#define __KERNC_PTX_TYPE "f16"
#define __KERNC_PTX_COMPUTES true
#include <kernc/cuda_float16.h>

__KERNC_BOTH __half2 __half2half2(__half __a) { return {__a, __a}; }
#ifndef __CUDA_NO_HALF_OPERATORS__
__KERNC_OPERATORS(__half, , __h, __hdiv, __half(1.0f))
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__KERNC_OPERATORS(__half2, 2, __hb, __h2div, __half2(1.0f, 1.0f))
#endif

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
#endif

#endif
