/* Complex numbers, as pairs of a real and an imaginary part. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* Division scales its operands first, so that no square overflows. */
#define __KERNC_COMPLEX(C, T, f)                                                                  \
  __KERNC_BOTH C make_##C(T __x, T __y) { C __z = {__x, __y}; return __z; }                    \
  __KERNC_BOTH T cuCreal##f(C __a) { return __a.x; }                                              \
  __KERNC_BOTH T cuCimag##f(C __a) { return __a.y; }                                              \
  __KERNC_BOTH T cuCabs##f(C __a) { return __builtin_hypot##f(__a.x, __a.y); }                    \
  __KERNC_BOTH C cuConj##f(C __a) { return make_##C(__a.x, -__a.y); }                             \
  __KERNC_BOTH C cuCadd##f(C __a, C __b) { return make_##C(__a.x + __b.x, __a.y + __b.y); }       \
  __KERNC_BOTH C cuCsub##f(C __a, C __b) { return make_##C(__a.x - __b.x, __a.y - __b.y); }       \
  __KERNC_BOTH C cuCmul##f(C __a, C __b) {                                                        \
    return make_##C(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                \
  }                                                                                               \
  __KERNC_BOTH C cuCfma##f(C __a, C __b, C __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); }   \
  __KERNC_BOTH C cuCdiv##f(C __a, C __b) {                                                        \
    T __scale = 1 / (__builtin_fabs##f(__b.x) + __builtin_fabs##f(__b.y));                        \
    C __below = make_##C(__b.x * __scale, -__b.y * __scale);                                      \
    C __above = cuCmul##f(make_##C(__a.x * __scale, __a.y * __scale), __below);                   \
    __scale = 1 / (__below.x * __below.x + __below.y * __below.y);                                \
    return make_##C(__above.x * __scale, __above.y * __scale);                                    \
  }
__KERNC_COMPLEX(cuFloatComplex, float, f)
__KERNC_COMPLEX(cuDoubleComplex, double, )

__KERNC_BOTH cuComplex make_cuComplex(float __x, float __y) { return make_cuFloatComplex(__x, __y); }
__KERNC_BOTH cuDoubleComplex cuComplexFloatToDouble(cuComplex __a) { return make_cuDoubleComplex(__a.x, __a.y); }
__KERNC_BOTH cuComplex cuComplexDoubleToFloat(cuDoubleComplex __a) { return make_cuFloatComplex(__a.x, __a.y); }

#endif
