/* The C++ forms of the runtime's functions, which spare a program its casts. */

template <class __T>
static inline cudaError_t cudaMalloc(__T **__start, size_t __size) {
  return cudaMalloc((void **)(void *)__start, __size);
}

template <class __T>
static inline cudaError_t cudaMallocAsync(__T **__start, size_t __size, cudaStream_t __stream) {
  return cudaMallocAsync((void **)(void *)__start, __size, __stream);
}

template <class __T>
static inline cudaError_t cudaMallocManaged(__T **__start, size_t __size,
                                            unsigned __flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)(void *)__start, __size, __flags);
}

template <class __T>
static inline cudaError_t cudaMallocHost(__T **__start, size_t __size, unsigned __flags = 0) {
  return cudaHostAlloc((void **)(void *)__start, __size, __flags);
}

template <class __T>
static inline cudaError_t cudaHostAlloc(__T **__start, size_t __size, unsigned __flags) {
  return cudaHostAlloc((void **)(void *)__start, __size, __flags);
}

template <class __T>
static inline cudaError_t cudaMallocPitch(__T **__start, size_t *__pitch, size_t __width, size_t __height) {
  return cudaMallocPitch((void **)(void *)__start, __pitch, __width, __height);
}

template <class __T>
static inline cudaError_t cudaHostGetDevicePointer(__T **__start, void *__mapped, unsigned __flags) {
  return cudaHostGetDevicePointer((void **)(void *)__start, __mapped, __flags);
}

template <class __T>
static inline cudaError_t cudaGetSymbolAddress(void **__start, const __T &__symbol) {
  return cudaGetSymbolAddress(__start, (const void *)&__symbol);
}

template <class __T>
static inline cudaError_t cudaGetSymbolSize(size_t *__size, const __T &__symbol) {
  return cudaGetSymbolSize(__size, (const void *)&__symbol);
}

template <class __T>
static inline cudaError_t cudaMemcpyToSymbol(const __T &__symbol, const void *__from, size_t __size,
                                             size_t __offset = 0,
                                             cudaMemcpyKind __kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&__symbol, __from, __size, __offset, __kind);
}

template <class __T>
static inline cudaError_t cudaMemcpyFromSymbol(void *__to, const __T &__symbol, size_t __size,
                                               size_t __offset = 0,
                                               cudaMemcpyKind __kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(__to, (const void *)&__symbol, __size, __offset, __kind);
}

template <class __T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const __T &__symbol, const void *__from, size_t __size,
                                                  size_t __offset = 0,
                                                  cudaMemcpyKind __kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t __stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&__symbol, __from, __size, __offset, __kind, __stream);
}

template <class __T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void *__to, const __T &__symbol, size_t __size,
    size_t __offset = 0, cudaMemcpyKind __kind = cudaMemcpyDeviceToHost, cudaStream_t __stream = 0) {
  return cudaMemcpyFromSymbolAsync(__to, (const void *)&__symbol, __size, __offset, __kind, __stream);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *__event, unsigned __flags) {
  return cudaEventCreateWithFlags(__event, __flags);
}

template <class __T>
static inline cudaError_t cudaLaunchKernel(__T *__stub, dim3 __grid, dim3 __shape, void **__args,
                                           size_t __bytes = 0, cudaStream_t __stream = 0) {
  return cudaLaunchKernel((const void *)__stub, __grid, __shape, __args, __bytes, __stream);
}

template <class __T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *__attributes, __T *__stub) {
  return cudaFuncGetAttributes(__attributes, (const void *)__stub);
}

template <class __T>
static inline cudaError_t cudaFuncSetAttribute(__T *__stub, cudaFuncAttribute __which, int __value) {
  return cudaFuncSetAttribute((const void *)__stub, __which, __value);
}

template <class __T>
static inline cudaError_t cudaFuncSetCacheConfig(__T *__stub, cudaFuncCache __config) {
  return cudaFuncSetCacheConfig((const void *)__stub, __config);
}

template <class __T>
static inline cudaError_t cudaFuncSetSharedMemConfig(__T *__stub, cudaSharedMemConfig __config) {
  return cudaFuncSetSharedMemConfig((const void *)__stub, __config);
}

template <class __T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *__blocks, __T __stub,
    int __threads, size_t __bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void *)__stub, __threads, __bytes);
}

template <class __T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *__blocks, int *__threads, __T __stub,
    size_t __bytes = 0, int __limit = 0) {
  return __kernc_best_block_size(__blocks, __threads, (const void *)__stub, __bytes, __limit);
}
