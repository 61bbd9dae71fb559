// Preloaded into an OpenCL application, to add up its kernels' times by the driver's own clock.
//
// The Nth program that the application creates is loaded from N.spv in $PROBE_FOLDER. If there is no such
// file, the driver compiles the source, and the source and its options are left there as N.cl and N.options.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { DEVICE_TYPE_CPU = 2, QUEUE_PROFILING = 2, COMMAND_START = 0x1282, COMMAND_END = 0x1283, PAGE = 4096 };

void *clCreateProgramWithIL(void *context, const void *module, size_t size, int *status);
int clGetEventProfilingInfo(void *event, unsigned what, size_t size, void *value, size_t *written);
int clWaitForEvents(unsigned count, void *const *events);
int clReleaseEvent(void *event);

static int programs;
static uint64_t nanoseconds;

static FILE *open_file(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("PROBE_FOLDER"), name);
    return fopen(path, mode);
}

static FILE *open_latest(const char *extension, const char *mode) {
    char name[32];
    snprintf(name, sizeof name, "%d.%s", programs, extension);
    return open_file(name, mode);
}

static void report(void) {
    FILE *file = open_file("nanoseconds", "w");
    fprintf(file, "%llu", (unsigned long long)nanoseconds);
    fclose(file);
}

// PoCL forks to translate SPIR-V, after which a kernel would fault on each page of a buffer that it writes.
// That is a cost of the driver's compiler, so buffers stay out of the child.
int posix_memalign(void **result, size_t alignment, size_t size) {
    int status = REAL(posix_memalign)(result, alignment, size);
    if (status || size < 2 * PAGE) return status;
    size_t skipped = -(uintptr_t)*result % PAGE;
    madvise((char *)*result + skipped, (size - skipped) / PAGE * PAGE, MADV_DONTFORK);
    return 0;
}

// Most applications insist on a GPU.
int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **devices, unsigned *count) {
    return REAL(clGetDeviceIDs)(platform, DEVICE_TYPE_CPU, room, devices, count);
}

void *clCreateCommandQueue(void *context, void *device, uint64_t properties, int *status) {
    return REAL(clCreateCommandQueue)(context, device, properties | QUEUE_PROFILING, status);
}

void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, const size_t *sizes, int *status) {
    if (++programs == 1) atexit(report);
    FILE *file = open_latest("spv", "r");
    if (file) {
        fseek(file, 0, SEEK_END);
        size_t size = ftell(file);
        rewind(file);
        void *module = malloc(size);
        void *program = clCreateProgramWithIL(context, module, fread(module, 1, size, file), status);
        free(module);
        fclose(file);
        return program;
    }
    file = open_latest("cl", "w");
    for (unsigned i = 0; i < count; i++)
        fwrite(texts[i], 1, sizes && sizes[i] ? strnlen(texts[i], sizes[i]) : strlen(texts[i]), file);
    fclose(file);
    return REAL(clCreateProgramWithSource)(context, count, texts, sizes, status);
}

int clBuildProgram(void *program, unsigned count, void *const *devices, const char *options, void *notify, void *data) {
    FILE *file = open_latest("options", "w");
    fputs(options ? options : "", file);
    fclose(file);
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned rank, const size_t *offset, const size_t *global,
                           const size_t *local, unsigned count, void *const *earlier, void **result) {
    void *event;
    uint64_t start, end;
    if (REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, earlier, &event) ||
        clWaitForEvents(1, &event) || clGetEventProfilingInfo(event, COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(event, COMMAND_END, sizeof end, &end, NULL)) {
        fputs("error: a kernel did not run\n", stderr);
        _Exit(1);
    }
    nanoseconds += end - start;
    if (result) *result = event;
    else clReleaseEvent(event);
    return 0;
}
