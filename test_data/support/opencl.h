// The little of OpenCL that the tests' hosts need, so that no OpenCL headers have to be installed.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_TYPE_ALL = 0x7fffffff, MEM_COPY_HOST_PTR = 1 << 5, PROGRAM_BUILD_LOG = 0x1183 };

typedef void *Handle;

static void *library;
static Handle device, context, queue;
static unsigned module[1 << 22];
static char build_log[1 << 16];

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

// Takes the first one.
static void open_device(void) {
  library = dlopen("libOpenCL.so.1", RTLD_NOW);
  require(library != NULL, "loading libOpenCL.so.1");
  Handle platform;
  require(!CL(clGetPlatformIDs, int, unsigned, Handle *, unsigned *)(1, &platform, NULL), "finding a platform");
  require(!CL(clGetDeviceIDs, int, Handle, long, unsigned, Handle *, unsigned *)(
              platform, DEVICE_TYPE_ALL, 1, &device, NULL),
          "finding a device");
  context = CL(clCreateContext, Handle, void *, unsigned, Handle *, void *, void *, int *)(
      NULL, 1, &device, NULL, NULL, NULL);
  require(context != NULL, "creating a context");
  queue = CL(clCreateCommandQueueWithProperties, Handle, Handle, Handle, void *, int *)(context, device, NULL, NULL);
}

static Handle build_program(const char *path) {
  FILE *file = fopen(path, "rb");
  require(file != NULL, "opening the module");
  size_t size = fread(module, 1, sizeof module, file);
  require(feof(file), "reading the module");
  fclose(file);

  Handle program = CL(clCreateProgramWithIL, Handle, Handle, void *, size_t, int *)(context, module, size, NULL);
  require(program != NULL, "loading the module");
  // Intel's driver links atomics on generic pointers only with this option.
  int error = CL(clBuildProgram, int, Handle, unsigned, Handle *, const char *, void *, void *)(
      program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
  CL(clGetProgramBuildInfo, int, Handle, Handle, unsigned, size_t, char *, size_t *)(
      program, device, PROGRAM_BUILD_LOG, sizeof build_log - 1, build_log, NULL);
  require(!error, "building the module");
  return program;
}

// Null if there is none.
static Handle find_kernel(Handle program, const char *name) {
  return CL(clCreateKernel, Handle, Handle, const char *, int *)(program, name, NULL);
}

static void set_argument(Handle kernel, unsigned index, void *value, size_t size) {
  require(!CL(clSetKernelArg, int, Handle, unsigned, size_t, void *)(kernel, index, size, value), "passing an argument");
}

static void run_kernel(Handle kernel, unsigned dimensions, size_t *items, size_t *group) {
  require(!CL(clEnqueueNDRangeKernel, int, Handle, Handle, unsigned, size_t *, size_t *, size_t *, unsigned, void *,
              void *)(queue, kernel, dimensions, NULL, items, group, 0, NULL, NULL),
          "launching a kernel");
  require(!CL(clFinish, int, Handle)(queue), "finishing");
}

static Handle create_buffer(void *contents, size_t size) {
  return CL(clCreateBuffer, Handle, Handle, long, size_t, void *, int *)(context, MEM_COPY_HOST_PTR, size, contents, NULL);
}

static void read_buffer(Handle buffer, void *contents, size_t size) {
  require(!CL(clEnqueueReadBuffer, int, Handle, Handle, unsigned, size_t, size_t, void *, unsigned, void *, void *)(
              queue, buffer, 1, 0, size, contents, 0, NULL, NULL),
          "reading the result");
}
