// A missing library is one error, whatever follows.
#include <thrust/device_vector.h> // error: 'thrust/device_vector.h' belongs to Thrust, which kernc does not have
#include <cublas_v2.h>

thrust::device_vector<int> values;
cublasHandle_t handle;
