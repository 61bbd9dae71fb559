/* CUDA's qualifiers. Outside CUDA code they mean nothing, so that headers can be shared. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, managed))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(count) __attribute__((maxnreg(count)))
#define __declspec(...) __attribute__((declspec, __VA_ARGS__))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#endif

/* __noinline__ is a keyword: the system's headers write it inside __attribute__. */
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

#define __KERNC_DEVICE static __device__ __inline__
#define __KERNC_BOTH static __host__ __device__ __inline__

/* Statements for PTX alone. A host's compiler, which reads these headers from a toolkit, never sees them. */
#ifdef __KERNC__
#define __KERNC_IF_PTX(condition, ...) if (__kernc_on_ptx()) { if (condition) { __VA_ARGS__ } }
#else
#define __KERNC_IF_PTX(condition, ...)
#endif

/* On PTX alone, returns a `T` that these instructions leave in %0, whose constraint is `kind`.
   The second form is for those that do more than compute it. */
#define __KERNC_PTX(...) __KERNC_PTX_AS(, __VA_ARGS__)
#define __KERNC_PTX_EFFECT(...) __KERNC_PTX_AS(volatile, __VA_ARGS__)
#define __KERNC_PTX_AS(qualifier, T, kind, text, ...) \
  __KERNC_IF_PTX(true, T __result; __asm__ qualifier(text : "=" kind(__result) : __VA_ARGS__); return __result;)

#endif
