/* The runtime header has all that this one declares. */
#include <cuda_runtime.h>
