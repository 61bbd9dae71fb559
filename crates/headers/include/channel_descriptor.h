/* Programs name this part of the runtime by habit. */
#include <cuda_runtime.h>
