/* The header of CUDA's driver API. kernc has none of that API; most programs include this by habit. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12090

#endif
