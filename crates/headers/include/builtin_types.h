/* The types of the CUDA runtime. */
#include <driver_types.h>
