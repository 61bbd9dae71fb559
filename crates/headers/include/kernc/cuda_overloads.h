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
static inline cudaError_t cudaMallocFromPoolAsync(__T **__start, size_t __size, cudaMemPool_t __pool, cudaStream_t __stream) {
  return cudaMallocFromPoolAsync((void **)(void *)__start, __size, __pool, __stream);
}

template <class __T>
static inline cudaError_t cudaMallocAsync(__T **__start, size_t __size, cudaMemPool_t __pool, cudaStream_t __stream) {
  return cudaMallocFromPoolAsync(__start, __size, __pool, __stream);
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
static inline cudaError_t cudaLaunchCooperativeKernel(__T *__stub, dim3 __grid, dim3 __shape, void **__args,
                                                      size_t __bytes = 0, cudaStream_t __stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)__stub, __grid, __shape, __args, __bytes, __stream);
}

/* Passing the arguments to this converts them to the kernel's own types. */
template <class... __P>
static inline cudaError_t __kernc_launch_with(const cudaLaunchConfig_t *__config, const void *__stub, __P... __args) {
  void *__addresses[] = {(void *)&__args..., 0};
  return cudaLaunchKernelExC(__config, __stub, __addresses);
}

template <class... __P, class... __A>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *__config, void (*__stub)(__P...), __A &&...__args) {
  return __kernc_launch_with<__P...>(__config, (const void *)__stub, static_cast<__A &&>(__args)...);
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

/* The flags concern caches. */
template <class __T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *__blocks, __T __stub,
    int __threads, size_t __bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, __stub, __threads, __bytes);
}

template <class __T, class __F>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *__blocks, int *__threads, __T __stub,
    __F __bytes_of, int __limit = 0) {
  cudaError_t __error = cudaOccupancyMaxPotentialBlockSize(__blocks, __threads, __stub, 0, __limit);
  if (__error) return __error;
  for (__limit = *__threads, *__threads = 0; !__error && !*__threads && __limit > 0; __limit -= 32)
    __error = cudaOccupancyMaxPotentialBlockSize(__blocks, __threads, __stub, __bytes_of(__limit), __limit);
  return __error;
}

#ifdef __CUDACC__
/* A handle is the address of the word that its graph's conditional node reads. */
__KERNC_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle __handle, unsigned __value) {
  *(unsigned *)__handle = __value;
}
#endif
