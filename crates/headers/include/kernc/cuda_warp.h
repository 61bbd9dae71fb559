/* The functions of a warp: 32 threads in a row of the flattened block, on every device. PTX has an
   instruction for each. Elsewhere the lanes offer values to each other. */

__KERNC_DEVICE unsigned __kernc_lane() {
  __KERNC_PTX(unsigned, "r", "mov.u32 %0, %%laneid;", )
  return __kernc_thread_rank() & 31;
}
__KERNC_DEVICE unsigned __activemask() {
  __KERNC_PTX_EFFECT(unsigned, "r", "activemask.b32 %0;", )
  return __kernc_warp_step();
}
__KERNC_DEVICE void __syncwarp(unsigned __mask = ~0u) {
  if (__kernc_on_ptx()) __asm__ volatile("bar.warp.sync %0;" : : "r"(__mask));
  else __kernc_warp_offer(__mask, 0);
}

#define __KERNC_VOTE(T, text) \
  __KERNC_PTX_EFFECT(T, "r", "{ .reg .pred p; setp.ne.s32 p, %2, 0; " text " }", "r"(__mask), "r"(__holds))
#define __KERNC_POLL(mode) __KERNC_VOTE(int, "vote.sync." mode ".pred p, p, %1; selp.s32 %0, 1, 0, p;")

__KERNC_DEVICE unsigned __ballot_sync(unsigned __mask, int __holds) {
  __KERNC_VOTE(unsigned, "vote.sync.ballot.b32 %0, p, %1;")
  return __kernc_warp_vote(__mask, __holds) & __mask;
}
__KERNC_DEVICE int __any_sync(unsigned __mask, int __holds) {
  __KERNC_POLL("any")
  return __ballot_sync(__mask, __holds) != 0;
}
__KERNC_DEVICE int __all_sync(unsigned __mask, int __holds) {
  __KERNC_POLL("all")
  return __ballot_sync(__mask, !__holds) == 0;
}
__KERNC_DEVICE int __uni_sync(unsigned __mask, int __holds) {
  __KERNC_POLL("uni")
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

/* Each kind of shuffle on 32 bits and on 64. `last` is the lane that PTX clamps to within a segment. */
#define __KERNC_SHUFFLE_BITS(name, mode, last)                                                                    \
  __KERNC_DEVICE unsigned __kernc##name(unsigned __mask, unsigned __bits, unsigned __n, int __width) {            \
    __KERNC_PTX_EFFECT(unsigned, "r", "shfl.sync." mode ".b32 %0, %1, %2, %3, %4;", "r"(__bits), "r"(__n),        \
                       "r"((32 - __width) << 8 | last), "r"(__mask))                                              \
    return __kernc_shuffle(__mask, __bits, __kernc_source##name(__n, __width));                                   \
  }                                                                                                               \
  __KERNC_DEVICE unsigned long __kernc##name(unsigned __mask, unsigned long __bits, unsigned __n, int __width) {  \
    if (__kernc_on_ptx()) {                                                                                       \
      unsigned __low = __kernc##name(__mask, (unsigned)__bits, __n, __width);                                     \
      return (unsigned long)__kernc##name(__mask, (unsigned)(__bits >> 32), __n, __width) << 32 | __low;          \
    }                                                                                                             \
    return __kernc_shuffle(__mask, __bits, __kernc_source##name(__n, __width));                                   \
  }
__KERNC_SHUFFLE_BITS(__shfl, "idx", 31)
__KERNC_SHUFFLE_BITS(__shfl_up, "up", 0)
__KERNC_SHUFFLE_BITS(__shfl_down, "down", 31)
__KERNC_SHUFFLE_BITS(__shfl_xor, "bfly", 31)

/* The lanes of `__mask` that take part and offer other bits than this one, and those that offer the same. */
__KERNC_DEVICE uint2 __kernc_match(unsigned __mask, unsigned long long __bits) {
  if (__kernc_on_ptx()) {
    unsigned __same;
    __asm__ volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(__same) : "l"(__bits), "r"(__mask));
    return {__ballot_sync(__mask, 1) & ~__same, __same};
  }
  unsigned __lanes = __kernc_warp_offer(__mask, __bits) & __mask, __same = 0;
  for (unsigned __lane = 0; __lane < 32; __lane++) __same |= (unsigned)(__kernc_warp_offered(__lane) == __bits) << __lane;
  return {__lanes & ~__same, __lanes & __same};
}

#define __KERNC_SHUFFLE(name, T, Bits, Operand)                                                             \
  __KERNC_DEVICE T name##_sync(unsigned __mask, T __v, Operand __n, int __width = 32) {                     \
    return __builtin_bit_cast(T, __kernc##name(__mask, __builtin_bit_cast(Bits, __v), __n, __width));       \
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

/* `step` combines __total and __v. Before sm_80, PTX has only shuffles for it. */
#define __KERNC_REDUCTION(name, T, type, step)                                                               \
  __KERNC_DEVICE T __reduce_##name##_sync(unsigned __mask, T __total) {                                      \
    if (__KERNC_PTX_TARGET >= 80)                                                                            \
      __KERNC_PTX_EFFECT(T, "r", "redux.sync." #name "." type " %0, %1, %2;", "r"(__total), "r"(__mask))     \
    T __own = __total;                                                                                       \
    for (unsigned __left = __kernc_gather(__mask, __own); __left; __left &= __left - 1) {                    \
      T __v = __kernc_gathered(__mask, __own, __builtin_ctz(__left));                                        \
      if (__builtin_ctz(__left) != __kernc_lane()) __total = step;                                           \
    }                                                                                                        \
    return __total;                                                                                          \
  }

/* The lanes that take part, and what one of them has. */
__KERNC_DEVICE unsigned __kernc_gather(unsigned __mask, unsigned __own) {
  if (__kernc_on_ptx()) return __ballot_sync(__mask, 1);
  return __kernc_warp_offer(__mask, __own) & __mask;
}
__KERNC_DEVICE unsigned __kernc_gathered(unsigned __mask, unsigned __own, unsigned __lane) {
  if (__kernc_on_ptx()) return __shfl_sync(__mask, __own, __lane);
  return __kernc_warp_offered(__lane);
}

__KERNC_REDUCTION(add, int, "s32", (unsigned)__total + __v)
__KERNC_REDUCTION(min, int, "s32", __v < __total ? __v : __total)
__KERNC_REDUCTION(max, int, "s32", __v > __total ? __v : __total)
__KERNC_REDUCTION(add, unsigned, "u32", __total + __v)
__KERNC_REDUCTION(min, unsigned, "u32", __v < __total ? __v : __total)
__KERNC_REDUCTION(max, unsigned, "u32", __v > __total ? __v : __total)
__KERNC_REDUCTION(and, unsigned, "b32", __total & __v)
__KERNC_REDUCTION(or, unsigned, "b32", __total | __v)
__KERNC_REDUCTION(xor, unsigned, "b32", __total ^ __v)
