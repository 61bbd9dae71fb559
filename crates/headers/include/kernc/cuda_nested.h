/* Launches from a kernel. They are appended to a queue, and the host runs them once that kernel has ended.
   The runtime's nested.rs describes the layout. */

struct __kernc_queue { unsigned long long __used, __capacity; };
struct __kernc_queued { unsigned __grid[3], __block[3]; size_t __shared_bytes; cudaStream_t __stream; };

/* The runtime points this at the queue before the module's first launch. */
static __device__ __kernc_queue *__kernc_device_queue __asm__("__kernc_device_queue");

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

/* On the device, k<<<g, b, s, q>>>(args) is __kernc_queue_launch(k(args), g, b, s, q). That k(args) packs
   words: their count, the kernel's name, and the arguments. */
__KERNC_DEVICE void __kernc_queue_launch(const void *__packed, dim3 __grid, dim3 __block, size_t __shared_bytes = 0,
                                         cudaStream_t __stream = 0) {
  const unsigned long long *__words = (const unsigned long long *)__packed;
  __kernc_queue *__queue = __kernc_device_queue;
  unsigned long long __size = sizeof(__kernc_queued) + 8 * *__words, __at = atomicAdd(&__queue->__used, __size);
  if (__at + __size > __queue->__capacity) return;
  __kernc_queued *__entry = (__kernc_queued *)((char *)(__queue + 1) + __at);
  *__entry = {{__grid.x, __grid.y, __grid.z}, {__block.x, __block.y, __block.z}, __shared_bytes, __stream};
  __builtin_memcpy(__entry + 1, __words, 8 * *__words);
}

/* The queue's one order suits any streams and events, so those need no identity. */
__KERNC_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *__stream, unsigned) { return *__stream = 0, cudaSuccess; }
__KERNC_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__KERNC_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }
__KERNC_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *__event, unsigned) { return *__event = 0, cudaSuccess; }
__KERNC_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__KERNC_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

/* Only a full queue is known this early. The host reports a launch that it refuses. */
__KERNC_DEVICE cudaError_t cudaPeekAtLastError() {
  const volatile __kernc_queue *__queue = __kernc_device_queue;
  return __queue->__used > __queue->__capacity ? cudaErrorLaunchPendingCountExceeded : cudaSuccess;
}
__KERNC_DEVICE cudaError_t cudaGetLastError() { return cudaPeekAtLastError(); }

__KERNC_DEVICE cudaError_t cudaMalloc(void **__start, size_t __size) {
  return (*__start = malloc(__size)) || !__size ? cudaSuccess : cudaErrorMemoryAllocation;
}
template <class __T> __KERNC_DEVICE cudaError_t cudaMalloc(__T **__start, size_t __size) {
  return cudaMalloc((void **)(void *)__start, __size);
}
__KERNC_DEVICE cudaError_t cudaFree(void *__start) { return free(__start), cudaSuccess; }
