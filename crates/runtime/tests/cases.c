/* A program whose kernels are written as the compiler emits them. Its argument names the case to run. */
#include <assert.h>
#include <cuda_runtime.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define OK(call) assert((call) == cudaSuccess)
#define FAILS(error, call) assert((call) == (error) && cudaGetLastError() == (error) && !cudaGetLastError())
#define DIM(x, y, z) ((dim3){x, y, z})
#define ONE DIM(1, 1, 1)

/* The layouts of abi.rs. */
typedef struct { void **args; char *shared, *dynamic, *frames; dim3 grid, block, index; } Block;
typedef struct { uint32_t size, is_pointer, align; } Param;
typedef struct {
  const void *stub;
  const char *name, *refusal;
  void (*run_block)(const Block *);
  const Param *params;
  uint64_t param_count, shared_bytes, frame_bytes, max_threads, needs;
  const void *spirv; uint64_t words;
  const char *ptx, *ptx_name, *ptx_refusal, *cpu_refusal;
  void (*run_lanes)(const Block *); uint64_t lane_frame_bytes, stack_bytes;
} Kernel;
typedef struct { const void *shadow; const char *name; void *on_cpu; uint64_t size; const char *ptx_name; } Variable;
typedef struct {
  const void *spirv; uint64_t words;
  const Kernel *kernels; uint64_t kernel_count;
  const Variable *variables; uint64_t variable_count;
  const char *ptx;
} Module;
void __kernc_register_module(const Module *);

static int table[3], table_on_cpu[3] = {1, 2, 3};
static uint32_t *log_on_cpu;

/* Adds the block's count of threads to its own element. */
static void count(int *out) { __kernc_launch(count, (void *[]){&out}); }
static void count_block(const Block *b) {
  int threads = b->block.x * b->block.y * b->block.z;
  assert(((uintptr_t)b->shared | (uintptr_t)b->dynamic | (uintptr_t)b->frames) % 128 == 0);
  memset(b->shared, 1, 200);
  memset(b->frames, 2, 24 * threads);
  assert(b->shared[199] == 1);
  (*(int **)b->args[0])[(b->index.z * b->grid.y + b->index.y) * b->grid.x + b->index.x] += threads;
}

static void bump(void) { __kernc_launch(bump, NULL); }
static void bump_block(const Block *b) { table_on_cpu[1] += 10; }

/* Logs its argument, and fails an assertion if that is 2. */
static void say(int number) { __kernc_launch(say, (void *[]){&number}); }
static void say_block(const Block *b) {
  uint64_t number = *(int *)b->args[0], *record = (uint64_t *)(log_on_cpu + 4) + log_on_cpu[0];
  log_on_cpu[0] += 3;
  log_on_cpu[2] = number == 2 ? cudaErrorAssert : 0;
  record[0] = 3 | 1ull << 32 | (uint64_t)(number == 2) << 48;
  record[1] = number;
  strcpy((char *)&record[2], "say %d\n");
}

static const Kernel kernels[] = {
    {count, "count", NULL, count_block, &(Param){8, 1, 8}, 1, 200, 24, 0},
    {bump, "bump", NULL, bump_block, NULL, 0, 0, 0, 32},
    {say, "say", NULL, say_block, &(Param){4, 0, 4}, 1, 0, 0, 0},
};
static const Variable variables[] = {
    {table, "table", table_on_cpu, sizeof table},
    {NULL, "__kernc_device_log", &log_on_cpu, 8},
};
static Module module = {NULL, 0, kernels, 3, variables, 2};

#define LAUNCH(grid, block, shared, call) \
  (__cudaPushCallConfiguration(grid, block, shared, 0), call, cudaPeekAtLastError())

static void memory(void) {
  char *a, *b, host[8] = "abcdefg", back[8] = "";
  OK(cudaMalloc((void **)&a, 8));
  OK(cudaMalloc((void **)&b, 8));
  assert((uintptr_t)a % 256 == 0);
  OK(cudaMemcpy(a, host, 8, cudaMemcpyHostToDevice));
  OK(cudaMemset(a + 1, 'x', 2));
  OK(cudaMemcpy(b, a, 8, cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy(back, b, 8, cudaMemcpyDefault));
  assert(!strcmp(back, "axxdefg"));

  FAILS(cudaErrorInvalidValue, cudaMemcpy(a + 1, host, 8, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(host, a, 8, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(NULL, a, 8, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaMemset(a, 0, SIZE_MAX));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(a, host, 8, 7));
  FAILS(cudaErrorInvalidValue, cudaFree(a + 1));
  FAILS(cudaErrorInvalidValue, cudaFreeHost(a));
  OK(cudaFree(a));
  FAILS(cudaErrorInvalidValue, cudaFree(a));
  FAILS(cudaErrorInvalidValue, cudaMalloc(NULL, 8));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc((void **)&a, SIZE_MAX));
  FAILS(cudaErrorMemoryAllocation, cudaMallocHost((void **)&a, SIZE_MAX));
  OK(cudaMalloc((void **)&a, 0));
  OK(cudaMemcpy(a, NULL, 0, cudaMemcpyHostToDevice));
  OK(cudaFree(a));

  size_t before, after, total;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaFree(b));
  OK(cudaMemGetInfo(&after, &total));
  assert(after == before + 8 && after <= total);
}

static enum cudaMemoryType type_of(const void *pointer) {
  struct cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

static void host_memory(void) {
  int *managed, *pinned, *mapped, own[4] = {0};
  OK(cudaMallocManaged((void **)&managed, 16, cudaMemAttachGlobal));
  OK(cudaHostAlloc((void **)&pinned, 16, cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer((void **)&mapped, pinned, 0));
  managed[1] = pinned[0] = 5;
  OK(cudaMemPrefetchAsync(managed, 16, 0, 0));
  OK(LAUNCH(ONE, DIM(2, 1, 1), 0, count(managed + 1)));
  OK(LAUNCH(ONE, DIM(3, 1, 1), 0, count(mapped)));
  OK(cudaDeviceSynchronize());
  assert(managed[1] == 7 && pinned[0] == 8);
  assert(type_of(managed + 3) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);

  OK(cudaHostRegister(own, sizeof own, 0));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(own + 1, 4, 0));
  OK(cudaHostGetDevicePointer((void **)&mapped, own, 0));
  OK(LAUNCH(ONE, ONE, 0, count(mapped)));
  OK(cudaHostUnregister(own));
  assert(own[0] == 1 && type_of(own) == cudaMemoryTypeUnregistered);
  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(own));
  FAILS(cudaErrorInvalidValue, cudaFree(pinned));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

static void pitched(void) {
  char *rows, back[13] = "";
  size_t pitch;
  OK(cudaMallocPitch((void **)&rows, &pitch, 3, 2));
  OK(cudaMemcpy2D(rows, pitch, "abc.def", 4, 3, 2, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(rows + 1, pitch, '-', 1, 2));
  OK(cudaMemcpy2D(back, 3, rows, pitch, 3, 2, cudaMemcpyDeviceToHost));
  assert(!strcmp(back, "a-cd-f"));
  FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(back, 2, rows, pitch, 3, 2, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaMemset2D(rows, pitch, 0, 3, 3));

  struct cudaPitchedPtr box;
  struct cudaExtent whole = make_cudaExtent(3, 2, 2);
  OK(cudaMalloc3D(&box, whole));
  OK(cudaMemset3D(box, '.', whole));
  struct cudaMemcpy3DParms in = {.srcPtr = make_cudaPitchedPtr("wxyz", 2, 2, 1), .dstPtr = box,
                                 .dstPos = {1, 1, 0}, .extent = {2, 1, 2}, .kind = cudaMemcpyHostToDevice};
  struct cudaMemcpy3DParms out = {.srcPtr = box, .dstPtr = make_cudaPitchedPtr(back, 3, 3, 2),
                                  .extent = whole, .kind = cudaMemcpyDeviceToHost};
  OK(cudaMemcpy3D(&in));
  OK(cudaMemcpy3D(&out));
  assert(!strcmp(back, "....wx....yz"));
}

static void symbols(void) {
  int back[3], *address, seven = 7;
  size_t size;
  OK(cudaMemcpyToSymbol(table, &seven, 4, 4, cudaMemcpyHostToDevice));
  OK(LAUNCH(ONE, ONE, 0, bump()));
  OK(cudaGetSymbolAddress((void **)&address, table));
  OK(cudaMemset(address, 0, 4));
  OK(LAUNCH(ONE, ONE, 0, count(address + 2)));
  OK(cudaMemcpyFromSymbol(back, table, 12, 0, cudaMemcpyDeviceToHost));
  assert(back[0] == 0 && back[1] == 17 && back[2] == 4);
  OK(cudaGetSymbolSize(&size, table));
  assert(size == 12);
  FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, back, 12, 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(back, back, 4, 0, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(table, back, 4, 0, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaFree(address));

  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(back, table, 12, 0, cudaMemcpyDeviceToHost));
  assert(back[0] == 1 && back[1] == 2 && back[2] == 3);
}

/* Every block runs once in every launch. */
static void *run_grid(void *unused) {
  enum { BLOCKS = 7 * 11 * 13, LAUNCHES = 100 };
  int *counts, back[BLOCKS];
  OK(cudaMalloc((void **)&counts, sizeof back));
  OK(cudaMemset(counts, 0, sizeof back));
  for (int i = 0; i < LAUNCHES; i++) OK(LAUNCH(DIM(7, 11, 13), DIM(2, 3, 4), 100, count(counts)));
  OK(cudaMemcpy(back, counts, sizeof back, cudaMemcpyDeviceToHost));
  for (int i = 0; i < BLOCKS; i++) assert(back[i] == 24 * LAUNCHES);
  OK(cudaFree(counts));
  return NULL;
}

static void grids(void) { run_grid(NULL); }

static void threads(void) {
  pthread_t others[8];
  assert(cudaSetDevice(1) == cudaErrorInvalidDevice);
  for (int i = 0; i < 8; i++) pthread_create(&others[i], NULL, run_grid, NULL);
  for (int i = 0; i < 8; i++) pthread_join(others[i], NULL);
  assert(cudaGetLastError() == cudaErrorInvalidDevice);
}

static void bad_launches(void) {
  int *out;
  OK(cudaMalloc((void **)&out, 4));
  for (int i = 0; i < 2; i++) FAILS(cudaErrorInvalidConfiguration, LAUNCH(ONE, DIM(64, 32, 1), 0, count(out)));
  FAILS(cudaErrorInvalidConfiguration, LAUNCH(DIM(0, 1, 1), ONE, 0, count(out)));
  FAILS(cudaErrorInvalidConfiguration, LAUNCH(DIM(1, 65536, 1), ONE, 0, count(out)));
  FAILS(cudaErrorInvalidConfiguration, LAUNCH(ONE, DIM(1, 1, 65), 0, count(out)));
  FAILS(cudaErrorInvalidValue, LAUNCH(ONE, DIM(64, 1, 1), 0, bump()));
  FAILS(cudaErrorInvalidValue, LAUNCH(ONE, ONE, 48 << 10, count(out)));
  OK(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 48 << 10));
  OK(LAUNCH(ONE, ONE, 48 << 10, count(out)));
  FAILS(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(memory, ONE, ONE, NULL, 0, 0));
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(count, ONE, ONE, NULL, 0, 0));
  FAILS(cudaErrorMissingConfiguration, (bump(), cudaPeekAtLastError()));
}

static void rest(void *has_run) {
  nanosleep(&(struct timespec){0, 2000000}, NULL);
  *(int *)has_run = 1;
}

static void streams(void) {
  cudaStream_t stream;
  cudaEvent_t start, end;
  float milliseconds;
  int has_run = 0;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, stream));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));
  OK(cudaLaunchHostFunc(stream, rest, &has_run));
  OK(cudaEventRecord(end, cudaStreamPerThread));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  assert(has_run && milliseconds >= 2);
  OK(cudaStreamDestroy(stream));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
  OK(cudaEventDestroy(end));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventDestroy(end));
}

static void properties(void) {
  struct { struct cudaDeviceProp p; int after; } guarded;
  memset(&guarded, -1, sizeof guarded);
  OK(cudaGetDeviceProperties(&guarded.p, 0));
  assert(guarded.p.clusterLaunch == 0 && guarded.p.hostRegisterSupported == 1 && guarded.after == -1);
  assert(guarded.p.warpSize == 32 && guarded.p.maxGridSize[1] == 65535 && guarded.p.major == 7);
  int value;
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
  assert(value == 64);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  assert(value == guarded.p.sharedMemPerBlockOptin);
  FAILS(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, 0, 0));
  FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&guarded.p, 1));
  struct cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, count));
  assert(attributes.sharedSizeBytes == 200 && attributes.maxDynamicSharedSizeBytes == (48 << 10) - 200);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, bump, 64, 0));
  assert(value == 0);
}

static void logging(void) {
  OK(LAUNCH(ONE, ONE, 0, say(1)));
  puts("launched");
  OK(cudaDeviceSynchronize());
  puts("synchronized");
  OK(LAUNCH(ONE, ONE, 0, say(2)));
  assert(cudaDeviceSynchronize() == cudaErrorAssert && cudaGetLastError() == cudaErrorAssert);
  assert(cudaGetLastError() == cudaErrorAssert && cudaFree(NULL) == cudaErrorAssert);
  OK(cudaDeviceReset());
  OK(LAUNCH(ONE, ONE, 0, say(3)));
}

static void nothing_works(cudaError_t error) {
  int devices = 1;
  FAILS(error, cudaGetDeviceCount(&devices));
  FAILS(error, cudaDeviceSynchronize());
  assert(devices == 0);
}

static void no_device(void) { nothing_works(cudaErrorNoDevice); }
static void no_driver(void) { nothing_works(cudaErrorInsufficientDriver); }

static void nothing(void *unused) {}

/* The first error of a little of everything, on a device whose kernels do nothing. Later calls are made anyway. */
static cudaError_t tour(void) {
  cudaError_t first = cudaSuccess, error;
#define TRY(call) (error = (call), assert(*cudaGetErrorName(error) == 'c'), first = first ? first : error)
  int *device = NULL, *pinned = NULL, sent = 7, back = 0;
  cudaStream_t stream = 0;
  cudaEvent_t event = 0;
  struct cudaDeviceProp properties;
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaMalloc((void **)&device, 8));
  TRY(cudaMallocHost((void **)&pinned, 8));
  TRY(cudaStreamCreate(&stream));
  TRY(cudaEventCreate(&event));
  TRY(cudaMemset(device, 0, 8));
  TRY(cudaMemcpy(device, &sent, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyToSymbol(table, &sent, 4, 0, cudaMemcpyHostToDevice));
  TRY(cudaLaunchKernel(count, ONE, ONE, (void *[]){&device}, 0, stream));
  TRY(cudaLaunchHostFunc(stream, nothing, NULL));
  TRY(cudaEventRecord(event, stream));
  TRY(cudaEventSynchronize(event));
  TRY(cudaMemcpy(&back, device, 4, cudaMemcpyDeviceToHost));
  TRY(cudaEventDestroy(event));
  TRY(cudaStreamDestroy(stream));
  TRY(cudaFreeHost(pinned));
  TRY(cudaFree(device));
  assert(first || back == sent);
  return first;
}

static void failing_driver(void) {
  for (int time = 0; time < 3; time++) {
    printf("%s\n", cudaGetErrorName(tour()));
    cudaDeviceReset();
  }
}

/* With 2 MB of addresses left, nothing that grows with the program's data ends the process. */
static char large[(16 << 20) + 1];

static void allow_little(struct rlimit *before) {
  size_t pages;
  FILE *file = fopen("/proc/self/statm", "r");
  OK(cudaFree(NULL));
  assert(file && fscanf(file, "%zu", &pages) == 1 && !fclose(file) && !getrlimit(RLIMIT_AS, before));
  assert(!setrlimit(RLIMIT_AS, &(struct rlimit){pages * 4096 + (2 << 20), before->rlim_max}));
}

static void large_variable(void) {
  static char shadow;
  static const Variable variable = {&shadow, "large", large, sizeof large};
  static const Module other = {NULL, 0, NULL, 0, &variable, 1};
  size_t size;
  struct rlimit before;
  memset(large + 8192, 1, sizeof large - 8192);
  __kernc_register_module(&other);
  allow_little(&before);
  FAILS(cudaErrorMemoryAllocation, cudaGetSymbolSize(&size, &shadow));
  assert(!setrlimit(RLIMIT_AS, &before));
  OK(cudaGetSymbolSize(&size, &shadow));

  OK(cudaMemset(large, 2, size));
  OK(cudaDeviceReset());
  OK(cudaGetSymbolSize(&size, &shadow));
  assert(large[8191] == 0 && large[8192] == 1 && large[size - 1] == 1);
}

static void large_fill(void) {
  allow_little(&(struct rlimit){0});
  OK(cudaHostRegister(large, sizeof large, 0));
  OK(cudaMemset(large, 3, sizeof large));
  assert(large[0] == 3 && !memcmp(large, large + 1, sizeof large - 1));
}

/* The handler that catches a kernel's faults leaves the host's alone. */
static void host_fault(void) {
  OK(LAUNCH(ONE, ONE, 0, bump()));
  *(volatile int *)8 = 1;
}

int main(int argc, char **argv) {
  __kernc_register_module(&module);
#define CASE(name) if (!strcmp(argv[1], #name)) return name(), 0;
  CASE(memory) CASE(host_memory) CASE(pitched) CASE(symbols) CASE(grids) CASE(threads) CASE(bad_launches)
  CASE(streams) CASE(properties) CASE(logging) CASE(no_device) CASE(no_driver) CASE(failing_driver) CASE(host_fault)
  CASE(large_variable) CASE(large_fill)
  return 2;
}
