/* The part of CUDA that seeded kernels use, in plain C++ for GCC. It shares nothing with kernc's headers. */
#define __global__
#define __device__ static
#define __shared__ static

struct Index {
  u32 x, y, z;
};
extern Index threadIdx, blockIdx, blockDim;

/* The lanes that have met, with what each has brought. */
struct Meeting {
  u32 lanes, own;
  u64 values[32];
};
Meeting meet(u32 mask, u64 value);
int __syncthreads_count(int holds);

inline void __syncthreads() { __syncthreads_count(0); }
inline int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
inline int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }
inline void __threadfence() {}
inline void __syncwarp(u32 mask) { meet(mask, 0); }
inline u32 __activemask() { return 1u << ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

/* `result` starts at `first`, and takes `step` for the `value` of each lane `i`. */
#define OVER_LANES(name, T, brought, first, step)      \
  inline T name(u32 mask, T given) {                   \
    Meeting meeting = meet(mask, brought);             \
    T result = first;                                  \
    for (int i = 0; i < 32; i++) {                     \
      T value = meeting.values[i];                     \
      if (meeting.lanes >> i & 1) result = step;       \
    }                                                  \
    return result;                                     \
  }
OVER_LANES(__ballot_sync, u32, given != 0, 0, result | value << i)
OVER_LANES(__any_sync, i32, given, 0, result || value)
OVER_LANES(__all_sync, i32, given, 1, result && value)
OVER_LANES(__match_any_sync, u32, given, 0, result | (u32)(value == given) << i)
OVER_LANES(__reduce_add_sync, u32, given, 0, result + value)
OVER_LANES(__reduce_xor_sync, u32, given, 0, result ^ value)
OVER_LANES(__reduce_min_sync, i32, given, given, value < result ? value : result)
OVER_LANES(__reduce_max_sync, u32, given, given, value > result ? value : result)

#define SHUFFLE(name, source)                                      \
  template <class T> T name(u32 mask, T value, int n, int width) { \
    u64 bits = 0;                                                  \
    __builtin_memcpy(&bits, &value, sizeof value);                 \
    Meeting meeting = meet(mask, bits);                            \
    int own = meeting.own, place = own % width;                    \
    __builtin_memcpy(&value, &meeting.values[source], sizeof value); \
    return value;                                                  \
  }
SHUFFLE(__shfl_sync, own - place + n % width)
SHUFFLE(__shfl_up_sync, place < n ? own : own - n)
SHUFFLE(__shfl_down_sync, place + n < width ? own + n : own)
SHUFFLE(__shfl_xor_sync, own ^ n)

/* No other thread runs between two waits. */
#define ATOMIC(name, updated) \
  template <class T> T name(T *address, T value) { T old = *address; *address = updated; return old; }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicSub, old - value)
ATOMIC(atomicMin, value < old ? value : old)
ATOMIC(atomicMax, value > old ? value : old)
ATOMIC(atomicAnd, old & value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicExch, value)
ATOMIC(atomicInc, old >= value ? 0 : old + 1)
template <class T> T atomicCAS(T *address, T expected, T value) {
  return *address == expected ? atomicExch(address, value) : *address;
}

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
inline int __popc(u32 a) { return __builtin_popcount(a); }
inline int __popcll(u64 a) { return __builtin_popcountll(a); }
inline int __clzll(i64 a) { return a ? __builtin_clzll(a) : 64; }
inline int __clz(i32 a) { return __clzll((u32)a) - 32; }
inline int __ffs(i32 a) { return __builtin_ffs(a); }
inline int __ffsll(i64 a) { return __builtin_ffsll(a); }
inline i32 __mulhi(i32 a, i32 b) { return (i64)a * b >> 32; }
inline u32 __umulhi(u32 a, u32 b) { return (u64)a * b >> 32; }
inline i64 __mul64hi(i64 a, i64 b) { return (__int128)a * b >> 64; }
inline u64 __umul64hi(u64 a, u64 b) { return (unsigned __int128)a * b >> 64; }
inline u32 __funnelshift_l(u32 low, u32 high, u32 n) { return ((u64)high << 32 | low) << n % 32 >> 32; }
inline u32 __brev(u32 a) {
  u32 reversed = 0;
  for (int i = 0; i < 32; i++) reversed |= (a >> i & 1) << (31 - i);
  return reversed;
}

#define MATH(name) \
  template <class... T> f32 name(f32 a, T... rest) { return __builtin_##name##f(a, rest...); } \
  template <class... T> f64 name(f64 a, T... rest) { return __builtin_##name(a, rest...); }
MATH(sqrt) MATH(fabs) MATH(floor) MATH(ceil) MATH(trunc) MATH(rint) MATH(round) MATH(fmin) MATH(fmax) MATH(fmod) MATH(fma)
