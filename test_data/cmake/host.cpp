// The host's compiler builds this, with the toolkit's headers.
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cfloat>
#include <cstddef>

extern "C" void linked(int *n);

int main(int, char **argv) {
    int *n, result = 2;
    cudaMalloc(&n, sizeof(int));
    cudaMemcpy(n, &result, sizeof(int), cudaMemcpyHostToDevice);

    void *plugin = dlopen(argv[1], RTLD_NOW);
    void (*loaded)(int *) = reinterpret_cast<void (*)(int *)>(dlsym(plugin, "loaded"));
    loaded(n);
    if (cudaGetLastError() != cudaErrorInvalidDevice) return 1;
#ifdef HAS_LINKED
    linked(n);
    if (cuInit(0) != CUDA_SUCCESS) return 2;
#else
    loaded(n);
#endif
    if (cudaGetLastError() != cudaErrorInvalidDevice) return 3;
    cudaMemcpy(&result, n, sizeof(int), cudaMemcpyDeviceToHost);

    // The runtime still points into the plugin, which therefore has to stay.
    dlclose(plugin);
    if (!dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) return 4;
    return result != 42;
}
