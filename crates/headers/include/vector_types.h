/* CUDA's short vectors, and the size of a launch. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#include <host_defines.h>

#define __KERNC_VECTORS(name, T, align2, align4)                \
  typedef struct name##1 { T x; } name##1;                      \
  typedef struct __align__(align2) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3;                \
  typedef struct __align__(align4) name##4 { T x, y, z, w; } name##4;

#define __KERNC_EACH_VECTOR(F)             \
  F(char, signed char, 2, 4)               \
  F(uchar, unsigned char, 2, 4)            \
  F(short, short, 4, 8)                    \
  F(ushort, unsigned short, 4, 8)          \
  F(int, int, 8, 16)                       \
  F(uint, unsigned, 8, 16)                 \
  F(long, long, 16, 16)                    \
  F(ulong, unsigned long, 16, 16)          \
  F(longlong, long long, 16, 16)           \
  F(ulonglong, unsigned long long, 16, 16) \
  F(float, float, 8, 16)                   \
  F(double, double, 16, 16)

__KERNC_EACH_VECTOR(__KERNC_VECTORS)

struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
};
#ifndef __cplusplus
typedef struct dim3 dim3;
#endif

#endif
