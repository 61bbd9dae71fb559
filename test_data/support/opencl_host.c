// Runs the kernels `prepare`, if there is one, and `test` of a SPIR-V module on the first OpenCL device.
#include "opencl.h"

enum { OP_NAME = 5, OP_FUNCTION = 54, OP_FUNCTION_PARAMETER = 55, HEADER_WORDS = 5 };
enum { QUEUE_PROPERTIES = 0x1093, DEFAULT_DEVICE_QUEUE = 13 };
enum { RGBA = 0x10b5, SIGNED_INT8 = 0x10d7, UNSIGNED_INT8 = 0x10da, FLOAT = 0x10de };
enum { IMAGE2D = 0x10f1, IMAGE3D, IMAGE2D_ARRAY, IMAGE1D, ADDRESS_CLAMP_TO_EDGE = 0x1131, FILTER_NEAREST = 0x1140 };

// An image that is 8 wide, 4 high and 2 deep or of 2 layers, as far as its kind goes.
static Handle create_image(unsigned kind, unsigned channel) {
  unsigned format[] = {RGBA, channel};
  size_t description[9] = {kind, 8, 4, 2, 2};
  return CL(clCreateImage, Handle, Handle, long, void *, void *, void *, int *)(
      context, 0, format, description, NULL, NULL);
}

static Handle create_object(const char *name) {
  if (!strcmp(name, "plane")) return create_image(IMAGE2D, FLOAT);
  if (!strcmp(name, "volume")) return create_image(IMAGE3D, SIGNED_INT8);
  if (!strcmp(name, "layers")) return create_image(IMAGE2D_ARRAY, UNSIGNED_INT8);
  if (!strcmp(name, "line")) return create_image(IMAGE1D, FLOAT);
  if (!strcmp(name, "sampler"))
    return CL(clCreateSampler, Handle, Handle, unsigned, unsigned, unsigned, int *)(
        context, 0, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST, NULL);
  if (!strcmp(name, "packets"))
    return CL(clCreatePipe, Handle, Handle, long, unsigned, unsigned, void *, int *)(context, 0, 8, 1024, NULL, NULL);
  if (!strcmp(name, "queue"))
    return CL(clCreateCommandQueueWithProperties, Handle, Handle, Handle, void *, int *)(
        context, device, (long[]){QUEUE_PROPERTIES, DEFAULT_DEVICE_QUEUE, 0}, NULL);
  static int zeros[1024];
  return create_buffer(zeros, sizeof zeros);
}

// What a parameter of this name is given, in every kernel.
static Handle object(const char *name) {
  static struct { const char *name; Handle handle; } known[16];
  int index = 0;
  while (known[index].handle && strcmp(known[index].name, name)) require(++index < 16, "counting parameters");
  if (!known[index].handle) {
    known[index].name = name;
    known[index].handle = create_object(name);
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
static int run(Handle program, const char *name) {
  Handle kernel = find_kernel(program, name);
  if (!kernel) return 0;
  const unsigned *param = first_parameter(name);
  for (unsigned index = 0; (*param & 0xffff) == OP_FUNCTION_PARAMETER; index++, param = next(param)) {
    Handle argument = object(name_of(param[2]));
    set_argument(kernel, index, &argument, sizeof argument);
  }
  run_kernel(kernel, 1, (size_t[]){256}, (size_t[]){64});
  return 1;
}

int main(int argc, char **argv) {
  require(argc == 2, "naming a module");
  open_device();
  Handle program = build_program(argv[1]);
  run(program, "prepare");
  require(run(program, "test"), "finding the kernel 'test'");

  int failure = 0;
  read_buffer(object("failure"), &failure, sizeof failure);
  if (failure) fprintf(stderr, "the kernel reports a failure at line %d\n", failure);
  return failure != 0;
}
