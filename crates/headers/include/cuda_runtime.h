/* The CUDA runtime. Every .cu file starts with this, and C and C++ files get its host part. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <vector_functions.h>

#ifdef __cplusplus
#include <kernc/allocation.h>
#include <kernc/cuda_overloads.h>
#include <kernc/cuda_texture_references.h>
#endif

#ifdef __CUDACC__
#include <kernc/cuda_threads.h>
#include <kernc/cuda_atomics.h>
#include <kernc/cuda_intrinsics.h>
/* The device's twins of C functions come first, for the C++ library's `using ::sqrt` to find. */
#include <kernc/cuda_libc.h>
#include <kernc/cuda_log.h>
/* nvcc declares all of these, and programs rely on it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <kernc/cuda_math.h>
#include <kernc/cuda_rounding.h>
#include <kernc/cuda_simd.h>
#include <kernc/cuda_textures.h>
#include <kernc/cuda_nested.h>
#endif

#endif
