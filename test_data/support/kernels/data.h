/* What a seeded kernel reads and writes. It is C, C++, CUDA and OpenCL C at once. */
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef float f32;
typedef double f64;
#ifdef __OPENCL_C_VERSION__
typedef long i64;
typedef unsigned long u64;
#else
typedef long long i64;
typedef unsigned long long u64;
#endif

#define TYPES(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64) X(f32) X(f64)
#define ALIGNED __attribute__((aligned(16)))

enum { BLOCKS = 2, MAX_BLOCK = 96, THREADS = BLOCKS * MAX_BLOCK, TABLE = 1024, N = 5 };

typedef struct {
  i32 a;
  i16 b;
  u8 c[6];
} Mixed;

typedef struct ALIGNED {
  i32 x, y, z, w;
} Quad;

#define TABLE_OF(T) T table_##T[TABLE] ALIGNED;
typedef struct {
  TYPES(TABLE_OF) TABLE_OF(Mixed) TABLE_OF(Quad)
} Input;

/* The kernel takes it by value. */
#define ARGUMENT(T) T given_##T;
typedef struct {
  TYPES(ARGUMENT)
  u32 list[8], own[8];
} Arguments;

/* Each array sees one kind of atomic operation, so their order does not matter. */
#define TOTALS(X) \
  X(u32, add) X(i32, least) X(u32, most) X(u32, flipped) X(u32, set) X(u64, wide) X(i64, widest) X(u32, turns) \
  X(f32, sum) X(f64, long_sum) X(u32, swapped) X(u32, tickets) X(u32, locks) X(u32, guarded)
#define TOTAL(T, name) T name[4];
typedef struct {
  TOTALS(TOTAL)
} Totals;

/* A thread alone uses its elements of these, and only its block uses its part of `board`. */
#define RESULTS_OF(T) T row_##T[THREADS] ALIGNED, own_##T[THREADS][8] ALIGNED, column_##T[8][THREADS] ALIGNED;
typedef struct {
  TYPES(RESULTS_OF)
  Mixed row_Mixed[THREADS];
  Quad row_Quad[THREADS];
  Totals totals;
  u32 board[THREADS];
} Output;
