// Graphs, captured and built by hand; memory pools; and the driver API beside the runtime's.
#include "../check.h"
#include <cuda.h>

__device__ int total;
__global__ void append(int digit) { total = 10 * total + digit; }
__global__ void add(const int *numbers) { total += numbers[0] + numbers[3]; }
__global__ void count_down(cudaGraphConditionalHandle handle) { cudaGraphSetConditional(handle, --total > 0); }

int take_total() {
  int found, zero = 0;
  CUDA(cudaMemcpyFromSymbol(&found, total, sizeof found));
  CUDA(cudaMemcpyToSymbol(total, &zero, sizeof zero));
  return found;
}

int run(cudaGraphExec_t executable) {
  CUDA(cudaGraphLaunch(executable, 0));
  return take_total();
}

void increment(void *count) { ++*(int *)count; }

cudaStream_t stream, side;
cudaEvent_t event;
int calls;

cudaGraph_t capture(int digit) {
  cudaGraph_t graph;
  CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaLaunchConfig_t configuration = {1, 1, 0, stream};
  CUDA(cudaLaunchKernelEx(&configuration, append, (char)digit));
  CUDA(cudaEventRecord(event, stream));
  CUDA(cudaStreamWaitEvent(side, event));
  CUDA(cudaLaunchHostFunc(side, increment, &calls));
  append<<<1, 1, 0, stream>>>(2);
  CUDA(cudaEventRecord(event, side));
  CUDA(cudaStreamWaitEvent(stream, event));
  CUDA(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void captures() {
  cudaGraph_t graph = capture(1);
  cudaGraphExec_t executable;
  size_t edges;
  CHECK(take_total() == 0 && !cudaGraphGetEdges(graph, 0, 0, &edges) && edges == 2);
  CUDA(cudaGraphInstantiate(&executable, graph, 0, 0, 0));
  CUDA(cudaGraphDestroy(graph));
  CHECK(run(executable) == 12 && run(executable) == 12 && calls == 2);
  cudaGraphExecUpdateResultInfo update;
  CHECK(!cudaGraphExecUpdate(executable, capture(3), &update) && run(executable) == 32);
  CUDA(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphExecUpdate(executable, graph, &update) && update.result == cudaGraphExecUpdateErrorTopologyChanged);

  CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated && !graph);
  CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(!cudaEventRecord(event, stream) && !cudaStreamWaitEvent(side, event));
  append<<<1, 1, 0, side>>>(1);
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureUnjoined && cudaGetLastError());
}

void nodes() {
  cudaGraph_t graph, outer;
  cudaGraphNode_t allocation, fill, sum, first, child, loop;
  CUDA(cudaGraphCreate(&graph, 0));
  cudaMemAllocNodeParams memory = {{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice}}, 0, 0, 16};
  CUDA(cudaGraphAddMemAllocNode(&allocation, graph, 0, 0, &memory));
  cudaMemsetParams pattern = {memory.dptr, 0, 300, 4, 4, 1};
  CUDA(cudaGraphAddMemsetNode(&fill, graph, &allocation, 1, &pattern));
  void *args[] = {&memory.dptr};
  cudaKernelNodeParams kernel = {(void *)add, 1, 1, 0, args};
  CUDA(cudaGraphAddKernelNode(&sum, graph, &fill, 1, &kernel));
  int digit = 5;
  args[0] = &digit, kernel.func = (void *)append;
  CUDA(cudaGraphAddKernelNode(&first, graph, 0, 0, &kernel));
  CUDA(cudaGraphAddDependencies(graph, &first, &sum, 1));

  cudaGraphExec_t executable;
  CUDA(cudaGraphInstantiate(&executable, graph));
  CHECK(run(executable) == 605 && cudaGraphLaunch(executable, 0) == cudaErrorInvalidValue && !cudaFree(memory.dptr));
  digit = 7;
  CHECK(!cudaGraphExecKernelNodeSetParams(executable, first, &kernel) && run(executable) == 607);
  CUDA(cudaFree(memory.dptr));
  CUDA(cudaGraphAddDependencies(graph, &sum, &allocation, 1));
  cudaGraphExec_t cyclic;
  CHECK(cudaGraphInstantiate(&cyclic, graph) == cudaErrorInvalidValue && cudaGetLastError());
  size_t held;
  CHECK(!cudaGraphDestroy(graph) && !cudaGraphExecDestroy(executable));
  CHECK(!cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &held) && held == 0);

  CUDA(cudaGraphCreate(&outer, 0));
  CUDA(cudaGraphAddChildGraphNode(&child, outer, 0, 0, capture(1)));
  cudaGraphNodeParams repeat = {cudaGraphNodeTypeConditional};
  CUDA(cudaGraphConditionalHandleCreate(&repeat.conditional.handle, outer, 1, cudaGraphCondAssignDefault));
  repeat.conditional.type = cudaGraphCondTypeWhile, repeat.conditional.size = 1;
  CUDA(cudaGraphAddNode(&loop, outer, &child, 1, &repeat));
  CUDA(cudaStreamBeginCaptureToGraph(stream, repeat.conditional.phGraph_out[0], 0, 0, 0, cudaStreamCaptureModeGlobal));
  count_down<<<1, 1, 0, stream>>>(repeat.conditional.handle);
  CUDA(cudaLaunchHostFunc(stream, increment, &(calls = 0)));
  CUDA(cudaStreamEndCapture(stream, 0));
  CUDA(cudaGraphInstantiate(&executable, outer));
  CHECK(run(executable) == 0 && run(executable) == 0 && calls == 26);
}

void pools_and_driver() {
  cudaMemPool_t pool;
  int *numbers, read;
  unsigned long long used, most;
  CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA(cudaMallocAsync(&numbers, 64, stream));
  CHECK(!cuInit(0) && !cuMemsetD32((CUdeviceptr)numbers, 258, 16) && !cuMemcpyDtoH(&read, (CUdeviceptr)(numbers + 15), 4));
  CUDA(cudaFreeAsync(numbers, stream));
  CUDA(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  CUDA(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  CHECK(read == 258 && used == 0 && most == 64);
  CHECK(cuMemFree((CUdeviceptr)numbers) == CUDA_ERROR_INVALID_VALUE && !cudaGetLastError());
  CHECK(!cuDeviceGetAttribute(&read, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0) && read == 32);
}

int main() {
  CHECK(!cudaStreamCreate(&stream) && !cudaStreamCreate(&side) && !cudaEventCreate(&event));
  captures(), nodes(), pools_and_driver();
  FINISH();
}
