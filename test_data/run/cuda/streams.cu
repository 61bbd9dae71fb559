// Work in streams is ordered only where a program asks, and is done once the program has waited for it.
#include "../check.h"

#include <pthread.h>

constexpr int COUNT = 256, BYTES = COUNT * sizeof(int);

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

__global__ void reverse(int *values, int far) {
    extern __shared__ int room[];
    room[far + threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = room[far + COUNT - 1 - threadIdx.x];
}

static void add_on_host(void *values) { ((int *)values)[7] += 1000; }

// Two streams, an event between them, a host function and a graph.
static void pipeline(int *pinned, int *device) {
    cudaStream_t first, second;
    cudaEvent_t copied;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CUDA(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    CUDA(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
    CUDA(cudaEventCreateWithFlags(&copied, cudaEventDisableTiming));
    CUDA(cudaStreamBeginCapture(second, cudaStreamCaptureModeRelaxed));
    add<<<1, COUNT, 0, second>>>(device, 20);
    CUDA(cudaStreamEndCapture(second, &graph));
    CUDA(cudaGraphInstantiate(&executable, graph, 0));

    for (int index = 0; index < COUNT; index++) pinned[index] = index;
    CUDA(cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, first));
    add<<<1, COUNT, 0, first>>>(device, 300);
    CUDA(cudaEventRecord(copied, first));
    CUDA(cudaStreamWaitEvent(second, copied));
    CUDA(cudaEventDestroy(copied));
    CUDA(cudaStreamDestroy(first));
    CUDA(cudaGraphLaunch(executable, second));
    CUDA(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, second));
    CUDA(cudaLaunchHostFunc(second, add_on_host, pinned));
    cudaError_t state;
    while ((state = cudaStreamQuery(second)) == cudaErrorNotReady) {}
    CHECK(state == cudaSuccess && cudaGetLastError() == cudaSuccess);
    CHECK(pinned[7] == 1327 && pinned[COUNT - 1] == 575);
}

// A copy without a stream waits, even where the host's side is pinned.
static void blocking(int *pinned, int *device) {
    CUDA(cudaMemset(device, 0, BYTES));
    CUDA(cudaMemset2D(device + 1, 64, 1, 8, 16));
    CUDA(cudaMemcpy2D(pinned, 12, device, 64, 12, 16, cudaMemcpyDeviceToHost));
    CHECK(pinned[45] == 0 && pinned[47] == 0x01010101);
    CUDA(cudaMemcpy(device, pinned + 47, sizeof(int), cudaMemcpyHostToDevice));
    pinned[47] = 5;
    CUDA(cudaMemcpy(pinned, device, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(pinned[0] == 0x01010101);
}

static void *in_own_thread(void *) {
    int *device, values[COUNT] = {1};
    CUDA(cudaMalloc(&device, BYTES));
    CUDA(cudaMemcpyAsync(device, values, BYTES, cudaMemcpyDefault, cudaStreamPerThread));
    add<<<1, COUNT, 0, cudaStreamPerThread>>>(device, 2);
    CUDA(cudaMemcpyAsync(values, device, BYTES, cudaMemcpyDefault, cudaStreamPerThread));
    CUDA(cudaStreamSynchronize(cudaStreamPerThread));
    CHECK(values[0] == 3 && values[1] == 2);
    return nullptr;
}

// The host's own memory, hints, and as much shared memory as there is.
static void mapped() {
    static int own[COUNT] = {1};
    int *values, *managed, most, blocks, threads;
    CUDA(cudaHostRegister(own, BYTES, cudaHostRegisterMapped));
    if (cudaHostGetDevicePointer((void **)&values, own, 0) == cudaSuccess) {
        add<<<1, COUNT>>>(values, 4);
        CUDA(cudaStreamSynchronize(0));
        CHECK(own[0] == 5);
    }
    cudaGetLastError();
    CUDA(cudaHostUnregister(own));

    CUDA(cudaMallocManaged(&managed, BYTES));
    for (int index = 0; index < COUNT; index++) managed[index] = index;
    CUDA(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetPreferredLocation, 0));
    CUDA(cudaMemPrefetchAsync(managed, BYTES, 0));
    CUDA(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    CUDA(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    cudaFuncAttributes attributes;
    CUDA(cudaFuncGetAttributes(&attributes, reverse));
    CUDA(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, reverse, most));
    CHECK(attributes.maxDynamicSharedSizeBytes == most && blocks >= 1 && threads == attributes.maxThreadsPerBlock);
    reverse<<<1, COUNT, most>>>(managed, most / sizeof(int) - COUNT);
    FINISH();
    CHECK(managed[0] == COUNT - 1);
}

int main() {
    pthread_t threads[2];
    int *pinned, *device;
    CUDA(cudaFree(nullptr));
    CUDA(cudaDeviceReset());
    CUDA(cudaMallocHost(&pinned, BYTES));
    CUDA(cudaMalloc(&device, BYTES));
    pipeline(pinned, device);
    for (pthread_t &thread : threads) CHECK(!pthread_create(&thread, nullptr, in_own_thread, nullptr));
    blocking(pinned, device);
    for (pthread_t thread : threads) CHECK(!pthread_join(thread, nullptr));
    mapped();
}
