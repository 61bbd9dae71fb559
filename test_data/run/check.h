/* The assertions that the short programs share. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(...)                                                                    \
    do {                                                                              \
        if (!(__VA_ARGS__)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
            exit(1);                                                                  \
        }                                                                             \
    } while (0)

#ifdef __CUDACC__
#define CUDA(...) CHECK((__VA_ARGS__) == cudaSuccess)

/* The call gives `error`, which is also the last error until that is asked for. */
#define REFUSED(error, ...) CHECK((__VA_ARGS__) == (error) && cudaGetLastError() == (error) && !cudaGetLastError())

/* Other devices give a meaning to some things that CUDA leaves undefined. */
inline bool is_nvidia() { return getenv("KERNC_DEVICE") && !strncmp(getenv("KERNC_DEVICE"), "cuda", 4); }

/* The line of the first `EXPECT` that failed in device code. */
__device__ int failed_line;

#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicCAS(&failed_line, 0, __LINE__))

/* Waits for the device, and fails if a launch or an `EXPECT` did. */
#define FINISH()                                                                  \
    do {                                                                          \
        int line = -1;                                                            \
        CUDA(cudaGetLastError());                                                 \
        CUDA(cudaDeviceSynchronize());                                            \
        CUDA(cudaMemcpyFromSymbol(&line, failed_line, sizeof line));              \
        if (line) fprintf(stderr, "%s:%d: failed in a kernel\n", __FILE__, line); \
        CHECK(line == 0);                                                         \
    } while (0)
#endif

#endif
