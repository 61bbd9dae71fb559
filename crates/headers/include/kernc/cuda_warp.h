/* The functions of a warp: 32 threads in a row of the flattened block, on every device. */

__KERNC_DEVICE unsigned __kernc_lane() { return __kernc_thread_rank() & 31; }
__KERNC_DEVICE unsigned __activemask() { return __kernc_warp_step(); }
__KERNC_DEVICE void __syncwarp(unsigned __mask = ~0u) { __kernc_warp_offer(__mask, 0); }

__KERNC_DEVICE unsigned __ballot_sync(unsigned __mask, int __holds) { return __kernc_warp_vote(__mask, __holds) & __mask; }
__KERNC_DEVICE int __any_sync(unsigned __mask, int __holds) { return __ballot_sync(__mask, __holds) != 0; }
__KERNC_DEVICE int __all_sync(unsigned __mask, int __holds) { return __ballot_sync(__mask, !__holds) == 0; }
__KERNC_DEVICE int __uni_sync(unsigned __mask, int __holds) {
  unsigned __some = __ballot_sync(__mask, __holds);
  return !__ballot_sync(__mask, !__holds) || !__some;
}
__KERNC_DEVICE unsigned __ballot(int __holds) { return __ballot_sync(__activemask(), __holds); }
__KERNC_DEVICE int __any(int __holds) { return __any_sync(__activemask(), __holds); }
__KERNC_DEVICE int __all(int __holds) { return __all_sync(__activemask(), __holds); }

/* What `__source` offers. A lane that takes no part gives 0, where CUDA leaves the value undefined. */
__KERNC_DEVICE unsigned long long __kernc_shuffle(unsigned __mask, unsigned long long __bits, unsigned __source) {
  unsigned long long __is_there = __kernc_warp_offer(__mask, __bits) >> __source & 1;
  return __kernc_warp_offered(__source) & -__is_there;
}

/* The lane that each kind of shuffle reads, in segments of `__width` lanes. */
__KERNC_DEVICE unsigned __kernc_source__shfl(unsigned __index, int __width) {
  return (__kernc_lane() & -__width | __index & (__width - 1)) & 31;
}
__KERNC_DEVICE unsigned __kernc_source__shfl_up(unsigned __delta, int __width) {
  unsigned __lane = __kernc_lane();
  return (__lane & (__width - 1)) >= (__delta & 31) ? __lane - (__delta & 31) : __lane;
}
__KERNC_DEVICE unsigned __kernc_within_segment(unsigned __source, int __width) {
  return __source <= ((__kernc_lane() | (__width - 1)) & 31) ? __source : __kernc_lane();
}
__KERNC_DEVICE unsigned __kernc_source__shfl_down(unsigned __delta, int __width) {
  return __kernc_within_segment(__kernc_lane() + (__delta & 31), __width);
}
__KERNC_DEVICE unsigned __kernc_source__shfl_xor(unsigned __bits, int __width) {
  return __kernc_within_segment(__kernc_lane() ^ (__bits & 31), __width);
}

/* The lanes of `__mask` that take part and offer other bits than this one, and those that offer the same. */
__KERNC_DEVICE uint2 __kernc_match(unsigned __mask, unsigned long long __bits) {
  unsigned __lanes = __kernc_warp_offer(__mask, __bits) & __mask, __same = 0;
  for (unsigned __lane = 0; __lane < 32; __lane++) __same |= (unsigned)(__kernc_warp_offered(__lane) == __bits) << __lane;
  return {__lanes & ~__same, __lanes & __same};
}

#define __KERNC_SHUFFLE(name, T, Bits, Operand)                                                             \
  __KERNC_DEVICE T name##_sync(unsigned __mask, T __v, Operand __n, int __width = 32) {                     \
    return __builtin_bit_cast(                                                                              \
        T, (Bits)__kernc_shuffle(__mask, __builtin_bit_cast(Bits, __v), __kernc_source##name(__n, __width))); \
  }                                                                                                         \
  __KERNC_DEVICE T name(T __v, Operand __n, int __width = 32) { return name##_sync(__activemask(), __v, __n, __width); }

#define __KERNC_EXCHANGES(T, Bits)                                                 \
  __KERNC_SHUFFLE(__shfl, T, Bits, int)                                            \
  __KERNC_SHUFFLE(__shfl_up, T, Bits, unsigned)                                    \
  __KERNC_SHUFFLE(__shfl_down, T, Bits, unsigned)                                  \
  __KERNC_SHUFFLE(__shfl_xor, T, Bits, int)                                        \
  __KERNC_DEVICE unsigned __match_any_sync(unsigned __mask, T __v) {               \
    return __kernc_match(__mask, __builtin_bit_cast(Bits, __v)).y;                 \
  }                                                                                \
  __KERNC_DEVICE unsigned __match_all_sync(unsigned __mask, T __v, int *__holds) { \
    *__holds = !__kernc_match(__mask, __builtin_bit_cast(Bits, __v)).x;            \
    return *__holds ? __mask : 0;                                                  \
  }

__KERNC_EXCHANGES(int, unsigned)
__KERNC_EXCHANGES(unsigned, unsigned)
__KERNC_EXCHANGES(float, unsigned)
__KERNC_EXCHANGES(long, unsigned long)
__KERNC_EXCHANGES(unsigned long, unsigned long)
__KERNC_EXCHANGES(long long, unsigned long)
__KERNC_EXCHANGES(unsigned long long, unsigned long)
__KERNC_EXCHANGES(double, unsigned long)

/* `step` combines __total and __v. */
#define __KERNC_REDUCTION(name, T, step)                                                             \
  __KERNC_DEVICE T __reduce_##name##_sync(unsigned __mask, T __total) {                                \
    unsigned __others = __kernc_warp_offer(__mask, __total) & __mask & ~(1u << __kernc_lane());        \
    for (; __others; __others &= __others - 1) {                                                     \
      T __v = __kernc_warp_offered(__builtin_ctz(__others));                                         \
      __total = step;                                                                                  \
    }                                                                                                \
    return __total;                                                                                    \
  }

__KERNC_REDUCTION(add, int, (unsigned)__total + __v)
__KERNC_REDUCTION(min, int, __v < __total ? __v : __total)
__KERNC_REDUCTION(max, int, __v > __total ? __v : __total)
__KERNC_REDUCTION(add, unsigned, __total + __v)
__KERNC_REDUCTION(min, unsigned, __v < __total ? __v : __total)
__KERNC_REDUCTION(max, unsigned, __v > __total ? __v : __total)
__KERNC_REDUCTION(and, unsigned, __total & __v)
__KERNC_REDUCTION(or, unsigned, __total | __v)
__KERNC_REDUCTION(xor, unsigned, __total ^ __v)
