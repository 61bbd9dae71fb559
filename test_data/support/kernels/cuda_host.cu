// Runs the seeded kernels of a `.fatbin` file, on the device that `KERNC_DEVICE` names.
#include <cuda.h>

#include "host.h"

static CUmodule module;
static CUdeviceptr in, out;

#define CHECK(call) \
  if (CUresult error = call) fprintf(stderr, "%s gives error %d\n", #call, error), exit(1)

static void load(const char *path) {
  if (!in) {
    CHECK(cuInit(0));
    CHECK(cuMemAlloc(&in, sizeof input));
    CHECK(cuMemAlloc(&out, sizeof output));
    CHECK(cuMemcpyHtoD(in, &input, sizeof input));
  }
  CHECK(cuModuleLoad(&module, path));
}

static void launch(const char *name, const unsigned shape[3]) {
  enum { DYNAMIC_SHARED = 4096 };
  CUfunction kernel;
  int n = N;
  void *params[] = {&in, &out, &out, &arguments, &n};
  CHECK(cuModuleGetFunction(&kernel, module, name));
  CHECK(cuMemcpyHtoD(out, &output, sizeof output));
  CHECK(cuLaunchKernel(kernel, BLOCKS, 1, 1, shape[0], shape[1], shape[2], DYNAMIC_SHARED, 0, params, 0));
  CHECK(cuCtxSynchronize());
  CHECK(cuMemcpyDtoH(&output, out, sizeof output));
}

static void unload() { CHECK(cuModuleUnload(module)); }
