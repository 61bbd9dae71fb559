// Runs the kernel `test` of a SPIR-V module on the first OpenCL device. It declares the little of
// OpenCL that it needs, so that no OpenCL headers have to be installed.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEVICE_TYPE_ALL = 0x7fffffff, MEM_COPY_HOST_PTR = 1 << 5, PROGRAM_BUILD_LOG = 0x1183 };

typedef void *Handle;

static void *library;
static char module[1 << 24], build_log[1 << 16];

static void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s failed\n%s", what, build_log);
  exit(1);
}

static void *find(const char *name) {
  void *function = dlsym(library, name);
  require(function != NULL, name);
  return function;
}

// The function `name`, with these result and parameter types.
#define CL(name, result, ...) ((result(*)(__VA_ARGS__))find(#name))

static Handle first_device(void) {
  Handle platform, device;
  require(!CL(clGetPlatformIDs, int, unsigned, Handle *, unsigned *)(1, &platform, NULL), "finding a platform");
  require(!CL(clGetDeviceIDs, int, Handle, long, unsigned, Handle *, unsigned *)(
              platform, DEVICE_TYPE_ALL, 1, &device, NULL),
          "finding a device");
  return device;
}

static Handle build_kernel(Handle context, Handle device, const char *path) {
  FILE *file = fopen(path, "rb");
  require(file != NULL, "opening the module");
  size_t size = fread(module, 1, sizeof module, file);
  require(feof(file), "reading the module");

  Handle program = CL(clCreateProgramWithIL, Handle, Handle, void *, size_t, int *)(context, module, size, NULL);
  require(program != NULL, "loading the module");
  // Intel's driver links atomics on generic pointers only with this option.
  int error = CL(clBuildProgram, int, Handle, unsigned, Handle *, const char *, void *, void *)(
      program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
  CL(clGetProgramBuildInfo, int, Handle, Handle, unsigned, size_t, char *, size_t *)(
      program, device, PROGRAM_BUILD_LOG, sizeof build_log - 1, build_log, NULL);
  require(!error, "building the module");

  Handle kernel = CL(clCreateKernel, Handle, Handle, const char *, int *)(program, "test", NULL);
  require(kernel != NULL, "finding the kernel 'test'");
  return kernel;
}

int main(int argc, char **argv) {
  require(argc == 2, "naming a module");
  library = dlopen("libOpenCL.so.1", RTLD_NOW);
  require(library != NULL, "loading libOpenCL.so.1");
  Handle device = first_device();
  Handle context = CL(clCreateContext, Handle, void *, unsigned, Handle *, void *, void *, int *)(
      NULL, 1, &device, NULL, NULL, NULL);
  require(context != NULL, "creating a context");
  Handle queue =
      CL(clCreateCommandQueueWithProperties, Handle, Handle, Handle, void *, int *)(context, device, NULL, NULL);
  Handle kernel = build_kernel(context, device, argv[1]);

  int failure = 0;
  size_t items = 256, group = 64;
  Handle buffer = CL(clCreateBuffer, Handle, Handle, long, size_t, void *, int *)(
      context, MEM_COPY_HOST_PTR, sizeof failure, &failure, NULL);
  require(!CL(clSetKernelArg, int, Handle, unsigned, size_t, void *)(kernel, 0, sizeof buffer, &buffer),
          "passing the argument");
  require(!CL(clEnqueueNDRangeKernel, int, Handle, Handle, unsigned, size_t *, size_t *, size_t *, unsigned, void *,
              void *)(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
          "launching the kernel");
  require(!CL(clEnqueueReadBuffer, int, Handle, Handle, unsigned, size_t, size_t, void *, unsigned, void *, void *)(
              queue, buffer, 1, 0, sizeof failure, &failure, 0, NULL, NULL),
          "reading the result");
  require(!CL(clFinish, int, Handle)(queue), "finishing");

  if (failure) fprintf(stderr, "the kernel reports a failure at line %d\n", failure);
  return failure != 0;
}
