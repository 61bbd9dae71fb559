/* The 8-bit floating point types, E4M3 and E5M2, alone and in twos and fours. They only convert. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
#define __FORMAT __nv_fp8_interpretation_t __format

/* The code after the largest number's is E5M2's infinity, and E4M3's NaN. */
__KERNC_BOTH __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __v, __nv_saturation_t __saturation, __FORMAT) {
  if (__v != __v) return 0x7f;
  bool __is_e4 = __format == __NV_E4M3;
  unsigned __digits = __is_e4 ? 3 : 2, __bias = __is_e4 ? 7 : 15, __largest = __is_e4 ? 0x7e : 0x7b;
  unsigned __bits = __builtin_bit_cast(unsigned, __v), __size = __bits & 0x7fffffff, __dropped = 23 - __digits;
  unsigned __rounded = (__size + (1 << (__dropped - 1)) - 1 + (__size >> __dropped & 1)) >> __dropped;
  unsigned __code = __rounded - ((127 - __bias) << __digits);
  if (__size < (128 - __bias) << 23) __code = __builtin_rintf(__builtin_fabsf(__v) * (1 << (__bias - 1 + __digits)));
  return __bits >> 31 << 7 | (__code > __largest ? __largest + (__saturation == __NV_NOSAT) : __code);
}

/* E5M2 is the upper byte of a half. E4M3 fits a half's fields, with a bias that is 8 less. */
__KERNC_BOTH float __kernc_widen_fp8(__nv_fp8_storage_t __bits, __FORMAT) {
  if (__format == __NV_E5M2) return __kernc_widen_half(__bits << 8);
  if ((__bits & 0x7f) == 0x7f) return __builtin_nanf("");
  return 256 * __kernc_widen_half((__bits & 0x80) << 8 | (__bits & 0x7f) << 7);
}
__KERNC_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __bits, __FORMAT) {
  return {__kernc_narrow_half(__kernc_widen_fp8(__bits, __format))};
}
__KERNC_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __bits, __FORMAT) {
  return {__nv_cvt_fp8_to_halfraw(__bits, __format).x, __nv_cvt_fp8_to_halfraw(__bits >> 8, __format).x};
}

#define __FROM(name, T, as_float)                                                                           \
  __KERNC_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T __v, __nv_saturation_t __saturation, __FORMAT) { \
    return __nv_cvt_float_to_fp8(as_float, __saturation, __format);                                         \
  }
#define __FROM_PAIR(name, Pair)                                                                             \
  __KERNC_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Pair __v, __nv_saturation_t __saturation,   \
                                                                __FORMAT) {                                 \
    return __nv_cvt_##name##_to_fp8({__v.x}, __saturation, __format)                                        \
           | __nv_cvt_##name##_to_fp8({__v.y}, __saturation, __format) << 8;                                \
  }
__FROM(double, double, __kernc_odd_float(__v))
__FROM(halfraw, __half_raw, __kernc_widen_half(__v.x))
__FROM(bfloat16raw, __nv_bfloat16_raw, __kernc_widen_bfloat16(__v.x))
__FROM_PAIR(float, float2) __FROM_PAIR(double, double2)
__FROM_PAIR(halfraw, __half2_raw) __FROM_PAIR(bfloat16raw, __nv_bfloat162_raw)
#undef __FROM_PAIR
#undef __FROM

template <__FORMAT> struct __kernc_fp8 {
  __nv_fp8_storage_t __x;

  __kernc_fp8() = default;
  __host__ __device__ explicit __kernc_fp8(float __v) : __x(__nv_cvt_float_to_fp8(__v, __NV_SATFINITE, __format)) {}
  template <class __T> __host__ __device__ explicit __kernc_fp8(__T __v) : __kernc_fp8(__kernc_odd_float(__v)) {}

#define __TO(T, convert) \
  __host__ __device__ explicit operator T() const { return convert(__kernc_widen_fp8(__x, __format)); }
#define __TO_INTEGERS(T) __TO(signed T, __kernc_saturate<signed T>) __TO(unsigned T, __kernc_saturate<unsigned T>)
  __TO(float, ) __TO(double, ) __TO(__half, ) __TO(__nv_bfloat16, ) __TO(bool, ) __TO(char, __kernc_saturate<char>)
  __TO_INTEGERS(char) __TO_INTEGERS(short) __TO_INTEGERS(int) __TO_INTEGERS(long) __TO_INTEGERS(long long)
#undef __TO_INTEGERS
#undef __TO
};

template <__FORMAT> struct __kernc_fp8x2 {
  typedef __kernc_fp8<__format> __One;
  __nv_fp8x2_storage_t __x;

  __kernc_fp8x2() = default;
  template <class __Pair>
  __host__ __device__ explicit __kernc_fp8x2(__Pair __v) : __x(__One(__v.x).__x | __One(__v.y).__x << 8) {}
  __host__ __device__ explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, __format); }
  __host__ __device__ explicit operator float2() const {
    return {__kernc_widen_fp8(__x, __format), __kernc_widen_fp8(__x >> 8, __format)};
  }
};

template <__FORMAT> struct __kernc_fp8x4 {
  typedef __kernc_fp8x2<__format> __Two;
  __nv_fp8x4_storage_t __x;

  __kernc_fp8x4() = default;
  template <class __Pair> __host__ __device__ explicit __kernc_fp8x4(__Pair __low, __Pair __high)
      : __x(__Two(__low).__x | (unsigned)__Two(__high).__x << 16) {}
  template <class __Four> __host__ __device__ explicit __kernc_fp8x4(__Four __v)
      : __kernc_fp8x4(double2{__v.x, __v.y}, double2{__v.z, __v.w}) {}
  __host__ __device__ explicit operator float4() const {
    return {__kernc_widen_fp8(__x, __format), __kernc_widen_fp8(__x >> 8, __format),
            __kernc_widen_fp8(__x >> 16, __format), __kernc_widen_fp8(__x >> 24, __format)};
  }
};
#undef __FORMAT

typedef __kernc_fp8<__NV_E4M3> __nv_fp8_e4m3;
typedef __kernc_fp8<__NV_E5M2> __nv_fp8_e5m2;
typedef __kernc_fp8x2<__NV_E4M3> __nv_fp8x2_e4m3;
typedef __kernc_fp8x2<__NV_E5M2> __nv_fp8x2_e5m2;
typedef __kernc_fp8x4<__NV_E4M3> __nv_fp8x4_e4m3;
typedef __kernc_fp8x4<__NV_E5M2> __nv_fp8x4_e5m2;
#endif

#endif
