/* What the seeded kernels share: their variables, their data, and a launch that prints a hash of the results. */
#include <stdio.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define TYPES(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64) X(f32) X(f64)

enum { THREADS = 256, TABLE = 4 * THREADS };

struct Mixed {
  i32 a;
  i16 b;
  u8 c[5];
};

/* A thread writes only its own elements of `row` and `column`. */
struct Data {
#define FIELDS(T) alignas(16) T in_##T[TABLE], row_##T[THREADS], column_##T[THREADS][3];
  TYPES(FIELDS)
  Mixed in_mixed[TABLE], row_mixed[THREADS];
  float2 row_float2[THREADS];
  float4 row_float4[THREADS];
  double2 row_double2[THREADS];
  u32 counts[16], most[16], turns[16];
  f32 sums[16];
};

/* `v` differs among the threads from the start, and `u` does not. */
#define VARIABLES(T) T v_##T = d->in_##T[id], u_##T = d->in_##T[n], local_##T[4] = {};
#define BEGIN                                                                    \
  const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
  const int size = blockDim.x * blockDim.y * blockDim.z, id = blockIdx.x * size + rank; \
  __shared__ u32 exchange[THREADS], total;                                       \
  Mixed mixed = {};                                                              \
  TYPES(VARIABLES)
#define RESULTS(T) d->row_##T[id] += v_##T, d->column_##T[id][0] += u_##T;
#define END TYPES(RESULTS) d->row_mixed[id] = mixed;

static u64 state;

template <class T> void add_to_hash(const T *values, int count) {
  for (int i = 0; i < count; i++) {
    u64 bits = 0;
    if (values[i] == values[i]) memcpy(&bits, &values[i], sizeof(T));
    state = (state ^ bits ^ bits >> 32) * 0x100000001b3;
  }
}

/* Small numbers as often as any others. */
template <class T> void fill(T *values) {
  for (int i = 0; i < TABLE; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    i64 number = (i64)state >> (state >> 20 & 1 ? 60 : state >> 21 & 63);
    values[i] = T(0.5) ? T(number) / 4 : T(number);
  }
}

static void run(void (*kernel)(Data *, int), dim3 block) {
  static Data *d;
  if (!d) cudaMallocManaged(&d, sizeof *d);
  memset(d, 0, sizeof *d);
  state = 1;
#define FILL(T) fill(d->in_##T);
  TYPES(FILL)
  memcpy(d->in_mixed, d->in_u64, sizeof d->in_u64);
  kernel<<<2, block>>>(d, 5);
  cudaError_t error = cudaDeviceSynchronize();
#define HASH(T) add_to_hash(d->row_##T, THREADS), add_to_hash(d->column_##T[0], 3 * THREADS);
  TYPES(HASH)
  for (const Mixed &it : d->row_mixed) add_to_hash(&it.a, 1), add_to_hash(&it.b, 1), add_to_hash(it.c, 5);
  add_to_hash((u8 *)d->row_float2, (u8 *)(d->sums + 16) - (u8 *)d->row_float2);
  printf("%d %016llx\n", error, state);
}

static void run(void (*kernel)(Data *, int)) {
  run(kernel, 64), run(kernel, 40), run(kernel, dim3(16, 3, 2)), run(kernel, dim3(13, 5));
}
