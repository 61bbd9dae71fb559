// Host threads get in each other's way, and the process ends while some are at work.
#include "../check.h"

#include <unistd.h>

#include <atomic>
#include <thread>

__global__ void count(int *out) { atomicAdd(out, 1); }

static int *total;

// CUDA forbids it, so it may be refused, but it does not hang.
static void call_from_a_callback() {
    static cudaError_t result = cudaErrorUnknown;
    CUDA(cudaLaunchHostFunc(0, [](void *) { result = cudaFree(nullptr), cudaGetLastError(); }, nullptr));
    void *memory;
    CUDA(cudaMalloc(&memory, 1));
    CUDA(cudaFree(memory));
    CHECK(result == (is_nvidia() ? cudaErrorNotPermitted : cudaSuccess));
}

static void destroy_what_another_waits_for() {
    std::atomic<cudaStream_t> stream{0};
    std::atomic<bool> is_done{false};
    std::thread waiter([&] {
        while (!is_done) {
            cudaError_t error = cudaStreamSynchronize(stream);
            CHECK(error == cudaSuccess || error == cudaErrorInvalidResourceHandle);
        }
    });
    for (int round = 0; round < 2000; round++) {
        cudaStream_t made;
        CUDA(cudaStreamCreate(&made));
        stream = made;
        if (round % 500) CUDA(cudaStreamDestroy(made));
        else CUDA(cudaDeviceReset());
    }
    is_done = true;
    waiter.join();
}

static void exit_while_others_launch() {
    static std::atomic<int> launches;
    CUDA(cudaMalloc(&total, sizeof(int)));
    for (int threads = 1; threads <= 3; threads++) {
        std::thread([threads] {
            for (;; launches++) {
                count<<<3, threads>>>(total);
                cudaDeviceSynchronize();
                cudaError_t error = cudaGetLastError();
                if (error == cudaErrorCudartUnloading) pause();
                else if (error) abort();
            }
        }).detach();
    }
    while (!launches) std::this_thread::yield();
}

int main() {
    call_from_a_callback();
    destroy_what_another_waits_for();
    exit_while_others_launch();
}
