/* make_float4 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__
#include <vector_types.h>

#define __KERNC_MAKERS(name, T, align2, align4)                                               \
  __KERNC_BOTH name##1 make_##name##1(T x) { name##1 __v = {x}; return __v; }                 \
  __KERNC_BOTH name##2 make_##name##2(T x, T y) { name##2 __v = {x, y}; return __v; }         \
  __KERNC_BOTH name##3 make_##name##3(T x, T y, T z) { name##3 __v = {x, y, z}; return __v; } \
  __KERNC_BOTH name##4 make_##name##4(T x, T y, T z, T w) { name##4 __v = {x, y, z, w}; return __v; }

__KERNC_EACH_VECTOR(__KERNC_MAKERS)

#endif
