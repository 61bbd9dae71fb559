// Pointers, sizes, flags and handles that are wrong give CUDA's codes, and do no harm.
#include "../check.h"

#include <cuda.h>
#include <stdint.h>
#include <sys/mman.h>

constexpr size_t PAGE = 4096;

__global__ void set(int *flag) { *flag = 1; }

static void host_memory(char *device) {
    char *pages = (char *)mmap(nullptr, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *hole = pages + PAGE;
    CUDA(cudaMemcpy(device, pages, 8, cudaMemcpyHostToDevice));
    CUDA(cudaHostRegister(pages, PAGE, 0));
    CHECK(!munmap(hole, PAGE));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(hole - 4, device, 8, cudaMemcpyDeviceToHost));
    CUDA(cudaHostUnregister(pages));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(device, hole - 4, 8, cudaMemcpyHostToDevice));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(pages, hole, 1, cudaMemcpyHostToHost));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy((char *)16, device, 8, cudaMemcpyDefault));
    REFUSED(cudaErrorInvalidValue, cudaHostRegister(hole, PAGE, 0));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy2D(pages, PAGE, device, 8, 8, 3, cudaMemcpyDeviceToHost));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy2D(pages, SIZE_MAX / 2, device, 8, 8, 3, cudaMemcpyDeviceToHost));
    // Only the rows count.
    CUDA(cudaMemcpy2D(pages, 2 * PAGE, device, 8, 8, 2, cudaMemcpyDeviceToHost));
}

static void device_memory(char *device) {
    char *other, host[8] = "";
    CUDA(cudaMalloc(&other, 512));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(other + 512, host, 8, cudaMemcpyDefault));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(other - 4, host, 8, cudaMemcpyDefault));
    CUDA(cudaFree(other));
    REFUSED(cudaErrorInvalidValue, cudaMemcpy(other, host, 8, cudaMemcpyDefault));
    REFUSED(cudaErrorInvalidValue, cudaFree(other));
    REFUSED(cudaErrorInvalidValue, cudaMallocManaged(&other, 0));
    CHECK(cuMemsetD32((CUdeviceptr)device + 1, 0x01020304, 2) == CUDA_ERROR_INVALID_VALUE);

    // An object is an address, but not one for the program to free.
    cudaTextureObject_t texture;
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc sampler = {};
    resource.res.linear = {device, cudaCreateChannelDesc<int>(), 8};
    CUDA(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    REFUSED(cudaErrorInvalidValue, cudaFree((void *)texture));
    CUDA(cudaDestroyTextureObject(texture));
}

static void flags_and_arguments(char *device) {
    cudaEvent_t event;
    void *missing[] = {nullptr};
    int value;
    REFUSED(cudaErrorInvalidValue, cudaLaunchKernel((void *)set, 1, 1, missing, 0, 0));
    REFUSED(cudaErrorInvalidResourceHandle, cudaMemcpyAsync(device, &value, 4, cudaMemcpyDefault, (cudaStream_t)-1));
    REFUSED(cudaErrorInvalidValue, cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    CUDA(cudaEventCreate(&event));
    REFUSED(cudaErrorInvalidValue, cudaEventRecordWithFlags(event, 0, 2));
    REFUSED(cudaErrorInvalidValue, cudaStreamWaitEvent(0, event, 2));
    REFUSED(cudaErrorInvalidValue, cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 1));
    REFUSED(cudaErrorInvalidResourceHandle, cudaStreamSynchronize((cudaStream_t)event));
    CHECK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr) == CUDA_ERROR_INVALID_HANDLE);
}

static void graphs(char *device) {
    cudaStream_t stream;
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaGraphNode_t node;
    CUDA(cudaGraphCreate(&graph, 0));
    REFUSED(cudaErrorInvalidValue, cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, nullptr, 8, cudaMemcpyDefault));
    CUDA(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, device + 8, 8, cudaMemcpyDefault));
    REFUSED(cudaErrorInvalidValue, cudaGraphMemcpyNodeSetParams1D(node, device, device + 8, 1 << 20, cudaMemcpyDefault));

    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    REFUSED(cudaErrorStreamCaptureImplicit, cudaStreamIsCapturing(0, &status));
    CUDA(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
    CHECK(status == cudaStreamCaptureStatusActive);
    REFUSED(cudaErrorIllegalState, cudaGraphDestroy(graph));
    const char *name;
    CHECK(!cuGetErrorName(cuStreamSynchronize(stream), &name) && !strcmp(name, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"));
    // The capture ends with its stream.
    CUDA(cudaStreamDestroy(stream));
}

int main() {
    char *device;
    CUDA(cudaMalloc(&device, 64));
    // A driver that is still starting threads could map something into a hole.
    set<<<1, 1>>>((int *)device);
    FINISH();
    host_memory(device);
    device_memory(device);
    flags_and_arguments(device);
    graphs(device);
    set<<<1, 1>>>((int *)device);
    FINISH();
}
