// What first.cu does, through OpenCL.

#include <stdint.h>
#include <stdlib.h>

int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetDeviceIDs(void *, uint64_t, unsigned, void **, unsigned *);
void *clCreateContext(const void *, unsigned, void *const *, void *, void *, int *);
void *clCreateCommandQueue(void *, void *, uint64_t, int *);
void *clCreateProgramWithSource(void *, unsigned, const char **, const size_t *, int *);
int clBuildProgram(void *, unsigned, void *const *, const char *, void *, void *);
void *clCreateKernel(void *, const char *, int *);
void *clCreateBuffer(void *, uint64_t, size_t, void *, int *);
int clSetKernelArg(void *, unsigned, size_t, const void *);
int clEnqueueNDRangeKernel(void *, void *, unsigned, const size_t *, const size_t *, const size_t *, unsigned, void *, void *);
int clEnqueueReadBuffer(void *, void *, unsigned, size_t, size_t, void *, unsigned, void *, void *);

enum { DEVICE_TYPE_CPU = 2, READ_WRITE = 1, BLOCKING = 1 };

int main(void) {
    const char *source = "kernel void square(global int *values) { int i = get_local_id(0); values[i] = i * i; }";
    int values[64] = {0};
    size_t threads = 64;
    void *platform, *device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, DEVICE_TYPE_CPU, 1, &device, NULL);
    void *context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    void *queue = clCreateCommandQueue(context, device, 0, NULL);
    void *program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    void *kernel = clCreateKernel(program, "square", NULL);
    void *buffer = clCreateBuffer(context, READ_WRITE, sizeof values, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, BLOCKING, 0, sizeof values, values, 0, NULL, NULL);
    _Exit(values[63] != 63 * 63);
}
