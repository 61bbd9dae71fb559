// Linked into a CUDA program, with `--wrap`, to add up its kernels' times by the device's own clock.

#include <stdio.h>
#include <stdlib.h>

static double nanoseconds;

static void report() {
    char path[4096];
    snprintf(path, sizeof path, "%s/nanoseconds", getenv("PROBE_FOLDER"));
    FILE *file = fopen(path, "w");
    fprintf(file, "%.0f", nanoseconds);
    fclose(file);
}

template <class Launch> static void timed(const void *kernel, Launch launch) {
    static cudaEvent_t start, end;
    if (!start) {
        cudaEventCreate(&start);
        cudaEventCreate(&end);
        atexit(report);
    }
    // The driver loads the kernel here, before the clock starts.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    cudaEventRecord(start);
    launch();
    cudaEventRecord(end);
    float milliseconds;
    if (cudaEventSynchronize(end) || cudaPeekAtLastError() || cudaEventElapsedTime(&milliseconds, start, end)) {
        fputs("error: a kernel did not run\n", stderr);
        _Exit(1);
    }
    nanoseconds += 1e6 * milliseconds;
}

extern "C" {
#ifdef __KERNC__
void __real___kernc_launch(const void *kernel, void **args);
void __wrap___kernc_launch(const void *kernel, void **args) {
    timed(kernel, [&] { __real___kernc_launch(kernel, args); });
}
#else
cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t shared,
                                    cudaStream_t stream) {
    timed(kernel, [&] { __real_cudaLaunchKernel(kernel, grid, block, args, shared, stream); });
    return cudaSuccess;
}
#endif
}
