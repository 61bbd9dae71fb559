/* A mock of NVIDIA's driver and of OpenCL's, whose memory is the host's and whose kernels do nothing.
   FAILURE="FIRST COUNT CODE" makes that many calls fail with the code, from the one numbered FIRST on. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failure(void) {
  static int calls;
  int first, count, code, call = calls++;
  const char *failure = getenv("FAILURE");
  return failure && sscanf(failure, "%d %d %d", &first, &count, &code) == 3 && call >= first && call - first < count ? code : 0;
}

/* A call that fails stores nothing. */
#define CALL(name, params, ...) int name params { int code = failure(); if (!code) { __VA_ARGS__; } return code; }
#define IDLE(name) CALL(name, (void), )
#define MAKES(name) CALL(name, (void **made), *made = &variables)
#define ALLOCATES(name) CALL(name, (void **start, size_t size), *start = aligned_alloc(512, (size | 511) + 1))

static uint64_t variables[2][4];

IDLE(cuInit) IDLE(cuDeviceGetUuid) IDLE(cuDevicePrimaryCtxRelease_v2) IDLE(cuDevicePrimaryCtxReset_v2) IDLE(cuCtxSetCurrent)
IDLE(cuCtxSynchronize) IDLE(cuCtxSetLimit) IDLE(cuMemGetInfo_v2) IDLE(cuMemHostRegister_v2) IDLE(cuMemHostUnregister)
IDLE(cuMemPrefetchAsync) IDLE(cuMemAdvise) IDLE(cuMemcpy2DAsync_v2) IDLE(cuMemsetD2D8Async) IDLE(cuFuncGetAttribute)
IDLE(cuFuncSetAttribute) IDLE(cuFuncSetCacheConfig) IDLE(cuOccupancyMaxActiveBlocksPerMultiprocessor) IDLE(cuLaunchKernel)
IDLE(cuLaunchCooperativeKernel) IDLE(cuStreamDestroy_v2) IDLE(cuStreamSynchronize) IDLE(cuStreamQuery) IDLE(cuStreamWaitEvent)
IDLE(cuEventDestroy_v2) IDLE(cuEventRecord) IDLE(cuEventSynchronize) IDLE(cuEventQuery) IDLE(cuEventElapsedTime)
IDLE(cuGetErrorName) IDLE(cuDeviceGet) IDLE(cuDeviceGetName)
MAKES(cuDevicePrimaryCtxRetain) MAKES(cuModuleLoadDataEx) MAKES(cuModuleGetFunction) MAKES(cuStreamCreateWithPriority)
MAKES(cuEventCreate)
ALLOCATES(cuMemAlloc_v2) ALLOCATES(cuMemAllocManaged) ALLOCATES(cuMemHostAlloc)
CALL(cuMemFree_v2, (void *start), free(start))
CALL(cuMemFreeHost, (void *start), free(start))
CALL(cuDeviceGetCount, (int *count), *count = 1)
CALL(cuDeviceTotalMem_v2, (size_t *bytes), *bytes = 1 << 30)
CALL(cuDeviceGetAttribute, (int *value), *value = 1024)
CALL(cuModuleGetGlobal_v2, (void **start), static int next; *start = variables[next++ % 2])
CALL(cuMemcpyAsync, (void *to, void *from, size_t size), memcpy(to, from, size))
CALL(cuMemsetD8Async, (void *to, char byte, size_t size), memset(to, byte, size))
CALL(cuLaunchHostFunc, (void *stream, void (*call)(void *), void *data), call(data))

/* These give their status through their last parameter. */
#define CREATES(name, params) void *name params { return (*status = failure()) ? NULL : &variables; }

static void answer(const void *bytes, size_t size, void *to, size_t *needed) {
  if (to) memcpy(to, bytes, size);
  if (needed) *needed = size;
}

/* The kernel that stores the variables' addresses is the one that is launched without `clSetKernelArg`. */
static void **addresses;

IDLE(clBuildProgram) IDLE(clGetProgramBuildInfo) IDLE(clReleaseProgram) IDLE(clReleaseKernel) IDLE(clSetKernelExecInfo)
IDLE(clFlush) IDLE(clFinish)
CREATES(clCreateContext, (void *a, int b, void *c, void *d, void *e, int *status))
CREATES(clCreateCommandQueueWithProperties, (void *a, void *b, void *c, int *status))
CREATES(clCreateProgramWithIL, (void *a, void *b, size_t c, int *status))
CREATES(clCreateKernel, (void *a, void *b, int *status))
CALL(clGetPlatformIDs, (int room, void **all, int *count), if (count) *count = 1)
CALL(clGetDeviceIDs, (void *platform, long type, int room, void **all, int *count), if (count) *count = 1)
CALL(clGetDeviceInfo, (void *device, int name, size_t room, void *to, size_t *needed),
     name == 0x105b ? answer("SPIR-V", 7, to, needed) : answer(&(int){0x3fffffff}, 4, to, needed))
CALL(clSetKernelArgSVMPointer, (void *kernel, int index, void *pointer), addresses = index ? NULL : pointer)
CALL(clSetKernelArg, (void), addresses = NULL)
CALL(clEnqueueNDRangeKernel, (void), if (addresses) addresses[0] = variables[0], addresses[1] = variables[1])
CALL(clEnqueueSVMMemcpy, (void *queue, int blocks, void *to, void *from, size_t size), memcpy(to, from, size))
CALL(clEnqueueSVMMemFill, (void *queue, void *to, char *byte, size_t one, size_t size), memset(to, *byte, size))
void *clSVMAlloc(void *context, long flags, size_t size) { return failure() ? NULL : malloc(size); }
void clSVMFree(void *context, void *start) { free(start); }
