// Runs the kernels `prepare`, if there is one, and `test` of a SPIR-V module on the first OpenCL device.
// It declares the little of OpenCL that it needs, so that no OpenCL headers have to be installed.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_TYPE_ALL = 0x7fffffff, MEM_COPY_HOST_PTR = 1 << 5, PROGRAM_BUILD_LOG = 0x1183 };
enum { OP_NAME = 5, OP_FUNCTION = 54, OP_FUNCTION_PARAMETER = 55, HEADER_WORDS = 5 };
enum { QUEUE_PROPERTIES = 0x1093, DEFAULT_DEVICE_QUEUE = 13 };
enum { RGBA = 0x10b5, SIGNED_INT8 = 0x10d7, UNSIGNED_INT8 = 0x10da, FLOAT = 0x10de };
enum { IMAGE2D = 0x10f1, IMAGE3D, IMAGE2D_ARRAY, IMAGE1D, ADDRESS_CLAMP_TO_EDGE = 0x1131, FILTER_NEAREST = 0x1140 };

typedef void *Handle;

static void *library;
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

static Handle first_device(void) {
  Handle platform, device;
  require(!CL(clGetPlatformIDs, int, unsigned, Handle *, unsigned *)(1, &platform, NULL), "finding a platform");
  require(!CL(clGetDeviceIDs, int, Handle, long, unsigned, Handle *, unsigned *)(
              platform, DEVICE_TYPE_ALL, 1, &device, NULL),
          "finding a device");
  return device;
}

static Handle build_program(Handle context, Handle device, const char *path) {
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
  return program;
}

// An image that is 8 wide, 4 high and 2 deep or of 2 layers, as far as its kind goes.
static Handle create_image(Handle context, unsigned kind, unsigned channel) {
  unsigned format[] = {RGBA, channel};
  size_t description[9] = {kind, 8, 4, 2, 2};
  return CL(clCreateImage, Handle, Handle, long, void *, void *, void *, int *)(
      context, 0, format, description, NULL, NULL);
}

static Handle create_object(Handle context, Handle device, const char *name) {
  if (!strcmp(name, "plane")) return create_image(context, IMAGE2D, FLOAT);
  if (!strcmp(name, "volume")) return create_image(context, IMAGE3D, SIGNED_INT8);
  if (!strcmp(name, "layers")) return create_image(context, IMAGE2D_ARRAY, UNSIGNED_INT8);
  if (!strcmp(name, "line")) return create_image(context, IMAGE1D, FLOAT);
  if (!strcmp(name, "sampler"))
    return CL(clCreateSampler, Handle, Handle, unsigned, unsigned, unsigned, int *)(
        context, 0, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST, NULL);
  if (!strcmp(name, "packets"))
    return CL(clCreatePipe, Handle, Handle, long, unsigned, unsigned, void *, int *)(context, 0, 8, 1024, NULL, NULL);
  if (!strcmp(name, "queue"))
    return CL(clCreateCommandQueueWithProperties, Handle, Handle, Handle, void *, int *)(
        context, device, (long[]){QUEUE_PROPERTIES, DEFAULT_DEVICE_QUEUE, 0}, NULL);
  static int zeros[1024];
  return CL(clCreateBuffer, Handle, Handle, long, size_t, void *, int *)(
      context, MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
}

// What a parameter of this name is given, in every kernel.
static Handle object(Handle context, Handle device, const char *name) {
  static struct { const char *name; Handle handle; } known[16];
  int index = 0;
  while (known[index].handle && strcmp(known[index].name, name)) require(++index < 16, "counting parameters");
  if (!known[index].handle) {
    known[index].name = name;
    known[index].handle = create_object(context, device, name);
  }
  require(known[index].handle != NULL, name);
  return known[index].handle;
}

static const unsigned *next(const unsigned *instruction) { return instruction + (*instruction >> 16); }

// Drivers tell the names of parameters only for programs that they compiled from source.
static const char *name_of(unsigned id) {
  for (const unsigned *at = module + HEADER_WORDS; *at; at = next(at))
    if ((*at & 0xffff) == OP_NAME && at[1] == id) return (const char *)(at + 2);
  return "";
}

static const unsigned *first_parameter(const char *kernel) {
  const unsigned *at = module + HEADER_WORDS;
  while ((*at & 0xffff) != OP_FUNCTION || strcmp(name_of(at[2]), kernel)) {
    require(*at != 0, "finding a kernel's parameters");
    at = next(at);
  }
  return next(at);
}

// Whether there is such a kernel.
static int run(Handle context, Handle device, Handle queue, Handle program, const char *name) {
  Handle kernel = CL(clCreateKernel, Handle, Handle, const char *, int *)(program, name, NULL);
  if (!kernel) return 0;
  const unsigned *param = first_parameter(name);
  for (unsigned index = 0; (*param & 0xffff) == OP_FUNCTION_PARAMETER; index++, param = next(param)) {
    Handle argument = object(context, device, name_of(param[2]));
    require(!CL(clSetKernelArg, int, Handle, unsigned, size_t, void *)(kernel, index, sizeof argument, &argument),
            "passing an argument");
  }
  size_t items = 256, group = 64;
  require(!CL(clEnqueueNDRangeKernel, int, Handle, Handle, unsigned, size_t *, size_t *, size_t *, unsigned, void *,
              void *)(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
          "launching a kernel");
  require(!CL(clFinish, int, Handle)(queue), "finishing");
  return 1;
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
  Handle program = build_program(context, device, argv[1]);
  run(context, device, queue, program, "prepare");
  require(run(context, device, queue, program, "test"), "finding the kernel 'test'");

  int failure = 0;
  Handle buffer = object(context, device, "failure");
  require(!CL(clEnqueueReadBuffer, int, Handle, Handle, unsigned, size_t, size_t, void *, unsigned, void *, void *)(
              queue, buffer, 1, 0, sizeof failure, &failure, 0, NULL, NULL),
          "reading the result");

  if (failure) fprintf(stderr, "the kernel reports a failure at line %d\n", failure);
  return failure != 0;
}
