// Runs the seeded kernels of a `.spv` file on the first OpenCL device.
#include "../opencl.h"
#include "host.h"

static Handle program;

static void load(const char *path) {
  if (!context) open_device();
  program = build_program(path);
}

static void launch(const char *name, const unsigned shape[3]) {
  Handle kernel = find_kernel(program, name), in = create_buffer(&input, sizeof input),
         out = create_buffer(&output, sizeof output);
  int n = N;
  set_argument(kernel, 0, &in, sizeof in);
  set_argument(kernel, 1, &out, sizeof out);
  set_argument(kernel, 2, &out, sizeof out);
  set_argument(kernel, 3, &arguments, sizeof arguments);
  set_argument(kernel, 4, &n, sizeof n);
  run_kernel(kernel, 3, (size_t[]){BLOCKS * shape[0], shape[1], shape[2]}, (size_t[]){shape[0], shape[1], shape[2]});
  read_buffer(out, &output, sizeof output);
  CL(clReleaseKernel, int, Handle)(kernel);
  CL(clReleaseMemObject, int, Handle)(in);
  CL(clReleaseMemObject, int, Handle)(out);
}

static void unload(void) { CL(clReleaseProgram, int, Handle)(program); }
