// What running eight threads at once could get wrong, beyond what the seeded kernels reach.
// The kernels use the host's own pages, and some wait for earlier threads of their warp.
// devices: cpu
#include <cuda_fp16.h>
#include <initializer_list>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "../check.h"

constexpr size_t PAGE = 4096;

static char *reserve(size_t bytes) {
  void *start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(start != MAP_FAILED);
  return (char *)start;
}

static char *open_page(char *start) {
  CHECK(mprotect(start, PAGE, PROT_READ | PROT_WRITE) == 0);
  CHECK(cudaHostRegister(start, PAGE, 0) == cudaSuccess);
  return start;
}

// `count` threads add 1 to each byte of an element, and the others have addresses outside the page.
template <class T, int STRIDE, bool HIDES_INDEX> __global__ void bump(T *data, int first, int count, const int *same) {
  int i = (HIDES_INDEX ? same[threadIdx.x] : threadIdx.x) - first;
  if (i < 0 || i >= count) return;
  T &element = data[i * STRIDE];
  if constexpr (sizeof(T) == 2 || sizeof(T) == 1) element += (T)0x0101;
  else if constexpr (__is_same(T, long)) element += 0x0101010101010101;
  else {
    T copy = element;
#pragma unroll
    for (int k = 0; k < sizeof(T) / 4; k++) ((int *)&copy)[k] += 0x01010101;
    element = copy;
  }
}

template <class T, int STRIDE, bool HIDES_INDEX> void check_edges(char *page) {
  static int same[24];
  for (int i = 0; i < 24; i++) same[i] = i;
  for (int count : {1, 5, 8, 13}) {
    const size_t span = ((count - 1) * STRIDE + 1) * sizeof(T);
    for (size_t start : {size_t(0), PAGE - span}) {
      memset(page, 0, PAGE);
      bump<T, STRIDE, HIDES_INDEX><<<1, 21>>>((T *)(page + start), count % 4, count, same);
      FINISH();
      for (size_t at = 0; at < PAGE; at++)
        CHECK(page[at] == (at - start < span && (at - start) / sizeof(T) % STRIDE == 0));
    }
  }
}

template <class T> void check_edges(char *page) {
  check_edges<T, 1, false>(page), check_edges<T, 3, false>(page), check_edges<T, 2, true>(page);
}

// The 32-bit indices wrap between two neighbours.
__global__ void wrap(char *middle, unsigned below_zero, unsigned below_sign) {
  (middle + INT_MIN)[below_zero + threadIdx.x] += 1;
  middle[(int)(below_sign + threadIdx.x)] += 2;
}

static void check_wrapping() {
  const size_t size = 1ull << 32;
  char *start = reserve(size), *end = open_page(start + size - PAGE) + PAGE;
  wrap<<<1, 8>>>(open_page(start) + size / 2, -3, INT_MAX - 2);
  FINISH();
  CHECK(!memcmp(end - 4, "\0\3\3\3", 4) && !memcmp(start, "\3\3\3\3\3\0", 6));
}

#define RESULTS(X)                                                                                      \
  X((int)x) X((unsigned)x) X((int)(float)x) X((unsigned)(float)x) X((long long)x) X(__double2int_ru(x)) \
  X(__float2uint_rd(x)) X(round(x)) X(roundf(x)) X(copysign(2.0, x)) X((double)(long long)x)            \
  X((double)(unsigned long long)x) X((float)(unsigned)x) X(__half((float)x) * __half(3.5f) - __half(1)) \
  X(__half(x) < __half(2)) X((int)-__half((float)x)) X((unsigned)x / 3u) X((int)x / -7)                 \
  X(UINT_MAX % ((unsigned)x | 1)) X((long long)x / 4) X(abs((int)x | 1))

__global__ void convert(const double *values, double *results) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const double x = values[id / 2] * (id % 2 ? -1 : 1);
  results += 32 * id;
#define STORE(...) *results++ = (double)(__VA_ARGS__);
  RESULTS(STORE)
}

// Blocks of one thread run as scalar code.
static void check_conversions() {
  static const double values[] = {0, 0.49999999999999994, 0.49999997, 0.5, 1.5, 2.5, 65519, 8388609, 2147483647, 2147483648,
                           4294967295, 4294967296, 9007199254740991, 0x1.fffffffffffffp62, 1e19, 1e300, INFINITY, NAN};
  constexpr int count = 2 * sizeof values / sizeof *values;
  static double wide[32 * count], scalar[32 * count];
  convert<<<1, count>>>(values, wide);
  convert<<<count, 1>>>(values, scalar);
  FINISH();
  for (int i = 0; i < 32 * count; i++) CHECK(!memcmp(wide + i, scalar + i, 8) || (isnan(wide[i]) && isnan(scalar[i])));
}

__global__ void count(float *sum, unsigned *ticket, int *seen) {
  atomicAdd(&seen[(int)atomicAdd(sum, 1.0f)], 1);
  atomicAdd(&seen[atomicInc(ticket, 1000)], 2);
}

// Each waits for the threads before it, at an address that changes.
__global__ void chain(volatile int *done) {
  for (int k = 0; k < threadIdx.x;) k += done[k];
  done[threadIdx.x] = 1;
}

// It looks like an update that retries, but only another thread can end it.
__global__ void lock(int *word, int *total) {
  for (int free; free = *(volatile int *)word & ~1, atomicCAS(word, free, free | 1) != free;) {}
  ++*(volatile int *)total;
  atomicAdd(word, 1);
}

__noinline__ __device__ void acquire(int *word) {
  while (atomicExch(word, 1)) {}
}

__global__ void lock_in_call(int *word, int *total) {
  acquire(word);
  ++*(volatile int *)total;
  atomicExch(word, 0);
}

__global__ void chain_with_fence(int *done) {
  while (threadIdx.x && done[threadIdx.x - 1] != 2) __threadfence();
  done[threadIdx.x] = 2;
}

int main() {
  char *page = open_page(reserve(3 * PAGE) + PAGE);
  check_edges<char>(page), check_edges<short>(page), check_edges<float>(page), check_edges<long>(page);
  check_edges<int2>(page), check_edges<int3>(page), check_edges<int4>(page);
  check_wrapping();
  check_conversions();

  static float sum;
  static unsigned ticket;
  static int seen[100], done[16], word, flag, total;
  count<<<1, 100>>>(&sum, &ticket, seen);
  chain<<<1, 16>>>(done);
  lock<<<1, 16>>>(&word, &total);
  lock_in_call<<<1, 16>>>(&flag, &total);
  chain_with_fence<<<1, 16>>>(done);
  FINISH();
  for (int it : seen) CHECK(it == 3);
  CHECK(sum == 100 && ticket == 100 && done[15] == 2 && word == 32 && total == 32);
}
