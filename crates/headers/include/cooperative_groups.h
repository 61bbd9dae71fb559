/* Cooperative groups: a grid, a block, or a part of a block, as an object that its threads wait at and
   exchange values through. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#if defined(__cplusplus) && defined(__CUDACC__)

#define __KERNC_GROUP __device__ __forceinline__

namespace cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

namespace __kernc {

template <class __T> struct __plain { typedef __T type; };
template <class __T> struct __plain<const __T> : __plain<__T> {};
template <class __T> struct __plain<volatile __T> : __plain<__T> {};
template <class __T> struct __plain<const volatile __T> : __plain<__T> {};
template <class __T> struct __plain<__T &> : __plain<__T> {};
template <class __T> using __value = typename __plain<__T>::type;

__KERNC_GROUP unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__KERNC_GROUP unsigned __lanes_below() { return (1u << __kernc_lane()) - 1; }

/* The lanes of this thread's tile of `__size`, which is a power of two up to 32. */
__KERNC_GROUP unsigned __tile_lanes(unsigned __size) { return ~0u >> (32 - __size) << (__kernc_lane() & -__size & 31); }

/* `__lanes` without its lowest `__count`. */
__KERNC_GROUP unsigned __skip(unsigned __lanes, unsigned __count) {
  for (; __count && __lanes; __count--) __lanes &= __lanes - 1;
  return __lanes;
}

/* The bits of `__lanes` that `__members` selects, side by side. */
__KERNC_GROUP unsigned __pack(unsigned __lanes, unsigned __members) {
  unsigned __ranks = 0;
  for (unsigned __bit = 1; __members; __members &= __members - 1, __bit <<= 1)
    if (__lanes & __members & -__members) __ranks |= __bit;
  return __ranks;
}

/* Passes a value of any size through `__exchange`, which takes and gives four bytes or eight. */
template <class __T, class __Exchange> __KERNC_GROUP __T __in_words(__T __v, __Exchange __exchange) {
  if constexpr (sizeof(__T) <= 8) {
    unsigned long long __word = 0;
    if constexpr (sizeof(__T) == 4) {
      return __builtin_bit_cast(__T, (unsigned)__exchange(__builtin_bit_cast(unsigned, __v)));
    } else {
      __builtin_memcpy(&__word, &__v, sizeof __v);
      __word = __exchange(__word);
      __builtin_memcpy(&__v, &__word, sizeof __v);
    }
  } else {
    unsigned long long __words[(sizeof(__T) + 7) / 8] = {};
    __builtin_memcpy(__words, &__v, sizeof __v);
    for (unsigned long long &__word : __words) __word = __exchange(__word);
    __builtin_memcpy(&__v, __words, sizeof __v);
  }
  return __v;
}

struct __within_warp {
  unsigned __members, __source;
  template <class __Word> __KERNC_GROUP __Word operator()(__Word __word) const {
    return __shfl_sync(__members, __word, __source);
  }
};

/* Waits for this thread's tile of several warps. Tiles need not get here together, so it cannot be a
   barrier. Each warp has a count of the meetings that it has come to, which starts when the block is cut. */
__KERNC_GROUP volatile unsigned *__meetings(unsigned __size) {
  __shared__ unsigned __counts[5][32];
  return __counts[__builtin_ctz(__size / 64)];
}
__KERNC_GROUP void __sync_warps(unsigned __size) {
  unsigned *__counts = (unsigned *)__meetings(__size), __warp = __kernc_thread_rank() / 32;
  __syncwarp();
  if (__kernc_lane() == 0) {
    __threadfence_block();
    unsigned __own = atomicAdd(&__counts[__warp], 1u) + 1, __first = __warp & -(__size / 32);
    for (unsigned __other = __first; __other < __first + __size / 32 && __other * 32 < __block_size(); __other++)
      while ((int)(atomicAdd(&__counts[__other], 0u) - __own) < 0) {}
    __threadfence_block();
  }
  __syncwarp();
}

/* A word for each thread of the block. */
__KERNC_GROUP unsigned long long *__posts() {
  __shared__ unsigned long long __words[1024];
  return __words;
}

struct __across_warps {
  unsigned __size, __source;
  __KERNC_GROUP unsigned long long operator()(unsigned long long __word) const {
    __posts()[__kernc_thread_rank()] = __word;
    __sync_warps(__size);
    __word = __posts()[__kernc_thread_rank() & -__size | __source];
    __sync_warps(__size);
    return __word;
  }
};

__KERNC_GROUP void __sync_grid() {
  __kernc_services *__s = __kernc_get_services();
  if (!__s->__is_cooperative) __trap();
  __syncthreads();
  if (__kernc_thread_rank() == 0) {
    unsigned __blocks = gridDim.x * gridDim.y * gridDim.z;
    __threadfence();
    unsigned __all = (atomicAdd(&__s->__arrived, 1u) / __blocks + 1) * __blocks;
    while (*(volatile unsigned *)&__s->__arrived < __all) {}
    __threadfence();
  }
  __syncthreads();
}

__KERNC_GROUP unsigned long long __block_rank() {
  return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

} // namespace __kernc

/* Any group. Its kind is nearly always known once the calls are inlined. */
class thread_group {
public:
  enum __kind { __lanes, __warps, __block, __grid };
  __kind __is;
  /* For `__lanes`, which of the warp's; for `__warps`, how many threads. */
  unsigned __members;
  unsigned __meta_rank, __meta_size;

  __KERNC_GROUP thread_group(__kind __of, unsigned __which = 0, unsigned __rank = 0, unsigned __count = 1)
      : __is(__of), __members(__which), __meta_rank(__rank), __meta_size(__count) {}

  __KERNC_GROUP void sync() const {
    if (__is == __lanes) __syncwarp(__members);
    else if (__is == __warps) __kernc::__sync_warps(__members);
    else if (__is == __block) __syncthreads();
    else __kernc::__sync_grid();
  }
  __KERNC_GROUP unsigned long long thread_rank() const {
    if (__is == __lanes) return __popc(__members & __kernc::__lanes_below());
    if (__is == __warps) return __kernc_thread_rank() & (__members - 1);
    return (__is == __grid ? __kernc::__block_rank() * __kernc::__block_size() : 0) + __kernc_thread_rank();
  }
  __KERNC_GROUP unsigned long long num_threads() const {
    if (__is == __lanes) return __popc(__members);
    if (__is == __warps) return __members;
    return (__is == __grid ? (unsigned long long)gridDim.x * gridDim.y * gridDim.z : 1) * __kernc::__block_size();
  }
  __KERNC_GROUP unsigned long long size() const { return num_threads(); }
};

class grid_group : public thread_group {
public:
  __KERNC_GROUP grid_group() : thread_group(__grid) {}
  /* Whether the launch was cooperative. If not, `sync` ends it with an error. */
  __KERNC_GROUP bool is_valid() const { return __kernc_get_services()->__is_cooperative; }
  __KERNC_GROUP void sync() const { __kernc::__sync_grid(); }
  static __KERNC_GROUP unsigned long long block_rank() { return __kernc::__block_rank(); }
  static __KERNC_GROUP unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  static __KERNC_GROUP unsigned long long thread_rank() {
    return block_rank() * __kernc::__block_size() + __kernc_thread_rank();
  }
  static __KERNC_GROUP unsigned long long num_threads() { return num_blocks() * __kernc::__block_size(); }
  static __KERNC_GROUP unsigned long long size() { return num_threads(); }
  static __KERNC_GROUP dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __KERNC_GROUP dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static __KERNC_GROUP dim3 group_dim() { return dim_blocks(); }
  static __KERNC_GROUP dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
  static __KERNC_GROUP dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
  }
};

class thread_block : public thread_group {
public:
  /* Nothing happens until the wait. */
  struct arrival_token {};

  __KERNC_GROUP thread_block() : thread_group(__block) {}
  static __KERNC_GROUP void sync() { __syncthreads(); }
  static __KERNC_GROUP arrival_token barrier_arrive() { return {}; }
  static __KERNC_GROUP void barrier_wait(arrival_token &&) { sync(); }
  static __KERNC_GROUP unsigned thread_rank() { return __kernc_thread_rank(); }
  static __KERNC_GROUP unsigned num_threads() { return __kernc::__block_size(); }
  static __KERNC_GROUP unsigned size() { return num_threads(); }
  static __KERNC_GROUP dim3 group_index() { return grid_group::block_index(); }
  static __KERNC_GROUP dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __KERNC_GROUP dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __KERNC_GROUP dim3 group_dim() { return dim_threads(); }
};

/* Any lanes of one warp, ranked in their order. */
class coalesced_group : public thread_group {
public:
  explicit __KERNC_GROUP coalesced_group(unsigned __which, unsigned __rank = 0, unsigned __count = 1)
      : thread_group(__lanes, __which, __rank, __count) {}
  __KERNC_GROUP void sync() const { __syncwarp(__members); }
  __KERNC_GROUP unsigned thread_rank() const { return __popc(__members & __kernc::__lanes_below()); }
  __KERNC_GROUP unsigned num_threads() const { return __popc(__members); }
  __KERNC_GROUP unsigned size() const { return num_threads(); }
  __KERNC_GROUP unsigned meta_group_rank() const { return __meta_rank; }
  __KERNC_GROUP unsigned meta_group_size() const { return __meta_size; }

  template <class __T> __KERNC_GROUP __T shfl(__T __v, unsigned __rank) const {
    unsigned __source = __builtin_ctz(__kernc::__skip(__members, __rank % size()));
    return __kernc::__in_words(__v, __kernc::__within_warp{__members, __source});
  }
  template <class __T> __KERNC_GROUP __T shfl_up(__T __v, unsigned __delta) const {
    return shfl(__v, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class __T> __KERNC_GROUP __T shfl_down(__T __v, unsigned __delta) const {
    return shfl(__v, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }
  __KERNC_GROUP int any(int __holds) const { return __any_sync(__members, __holds); }
  __KERNC_GROUP int all(int __holds) const { return __all_sync(__members, __holds); }
  __KERNC_GROUP unsigned ballot(int __holds) const { return __kernc::__pack(__ballot_sync(__members, __holds), __members); }
  template <class __T> __KERNC_GROUP unsigned match_any(__T __v) const {
    return __kernc::__pack(__match_any_sync(__members, __v), __members);
  }
  template <class __T> __KERNC_GROUP unsigned match_all(__T __v, int &__holds) const {
    return __kernc::__pack(__match_all_sync(__members, __v, &__holds), __members);
  }
};

template <unsigned Size> class thread_block_tile<Size, void> : public thread_group {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 1024");

  static __KERNC_GROUP unsigned __mask() {
    static_assert(Size <= 32, "only a tile of up to 32 threads has this function");
    return Size == 32 ? ~0u : __kernc::__tile_lanes(Size);
  }
  static __KERNC_GROUP unsigned __first_lane() { return __kernc_lane() & -Size; }

public:
  __KERNC_GROUP thread_block_tile(unsigned __rank, unsigned __count)
      : thread_group(Size > 32 ? __warps : __lanes, Size > 32 ? Size : __kernc::__tile_lanes(Size), __rank, __count) {}
  static __KERNC_GROUP void sync() {
    if constexpr (Size > 32) __kernc::__sync_warps(Size);
    else if constexpr (Size > 1) __syncwarp(__mask());
  }
  static __KERNC_GROUP unsigned thread_rank() { return __kernc_thread_rank() & (Size - 1); }
  static constexpr __KERNC_GROUP unsigned num_threads() { return Size; }
  static constexpr __KERNC_GROUP unsigned size() { return Size; }
  __KERNC_GROUP unsigned meta_group_rank() const { return __meta_rank; }
  __KERNC_GROUP unsigned meta_group_size() const { return __meta_size; }

  template <class __T> static __KERNC_GROUP __T shfl(__T __v, unsigned __rank) {
    if constexpr (Size > 32) return __kernc::__in_words(__v, __kernc::__across_warps{Size, __rank % Size});
    else return __kernc::__in_words(__v, __kernc::__within_warp{__mask(), __first_lane() | __rank % Size});
  }
  template <class __T> static __KERNC_GROUP __T shfl_up(__T __v, unsigned __delta) {
    return shfl(__v, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class __T> static __KERNC_GROUP __T shfl_down(__T __v, unsigned __delta) {
    return shfl(__v, thread_rank() + (__delta < Size - thread_rank() ? __delta : 0));
  }
  template <class __T> static __KERNC_GROUP __T shfl_xor(__T __v, unsigned __bits) {
    return shfl(__v, thread_rank() ^ __bits);
  }
  static __KERNC_GROUP int any(int __holds) {
    if constexpr (Size > 32) {
      __holds = __any_sync(~0u, __holds);
      for (unsigned __bit = 32; __bit < Size; __bit *= 2) __holds |= shfl_xor(__holds, __bit);
      return __holds;
    } else {
      return __any_sync(__mask(), __holds);
    }
  }
  static __KERNC_GROUP int all(int __holds) { return !any(!__holds); }
  static __KERNC_GROUP unsigned ballot(int __holds) { return __ballot_sync(__mask(), __holds) >> __first_lane(); }
  template <class __T> static __KERNC_GROUP unsigned match_any(__T __v) {
    return __match_any_sync(__mask(), __v) >> __first_lane();
  }
  template <class __T> static __KERNC_GROUP unsigned match_all(__T __v, int &__holds) {
    return __match_all_sync(__mask(), __v, &__holds) >> __first_lane();
  }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
public:
  __KERNC_GROUP thread_block_tile(unsigned __rank, unsigned __count) : thread_block_tile<Size, void>(__rank, __count) {}
};

/* Where CUDA keeps what large tiles exchange. They bring their own memory here. */
template <unsigned __A = 1024, unsigned __B = 0> struct block_tile_memory {};
namespace experimental {
using cooperative_groups::block_tile_memory;
}

__KERNC_GROUP grid_group this_grid() { return grid_group(); }
__KERNC_GROUP thread_block this_thread_block() { return thread_block(); }
template <unsigned __A, unsigned __B> __KERNC_GROUP thread_block this_thread_block(block_tile_memory<__A, __B> &) {
  return thread_block();
}
__KERNC_GROUP coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__KERNC_GROUP thread_block_tile<1> this_thread() {
  return thread_block_tile<1>(__kernc_thread_rank(), __kernc::__block_size());
}

template <unsigned Size, class Parent> __KERNC_GROUP thread_block_tile<Size, Parent> tiled_partition(const Parent &__parent) {
  if constexpr (Size > 32) {
    __parent.sync();
    if (__kernc_lane() == 0) *(unsigned *)&__kernc::__meetings(Size)[__kernc_thread_rank() / 32] = 0;
    __parent.sync();
  }
  return thread_block_tile<Size, Parent>(__parent.thread_rank() / Size, (__parent.size() + Size - 1) / Size);
}

namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}

__KERNC_GROUP coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  if (__size == 0 || __size > 32 || (__size & (__size - 1))) __trap();
  unsigned __rank = __parent.thread_rank() / __size, __from = __kernc::__skip(__parent.__members, __rank * __size);
  return coalesced_group(__from ^ __kernc::__skip(__from, __size), __rank, (__parent.size() + __size - 1) / __size);
}

/* `__size` is a power of two up to 32. */
__KERNC_GROUP thread_group tiled_partition(const thread_group &__parent, unsigned __size) {
  unsigned __members = __parent.__members, __left = __kernc::__block_size() - (__kernc_thread_rank() & -32);
  if (__parent.__is != thread_group::__lanes) __members = __left < 32 ? (1u << __left) - 1 : ~0u;
  __members = tiled_partition(coalesced_group(__members), __size).__members;
  return thread_group(thread_group::__lanes, __members, __parent.thread_rank() / __size, (__parent.size() + __size - 1) / __size);
}

/* The parent is a tile of up to 32 threads, or a coalesced group. Groups are ranked by their first lanes. */
template <class Parent, class Label> __KERNC_GROUP coalesced_group labeled_partition(const Parent &__parent, Label __label) {
  unsigned __members = __match_any_sync(__parent.__members, (unsigned long long)__label);
  unsigned __firsts = __ballot_sync(__parent.__members, !(__members & __kernc::__lanes_below()));
  return coalesced_group(__members, __popc(__firsts & ((__members & -__members) - 1)), __popc(__firsts));
}

template <class Parent> __KERNC_GROUP coalesced_group binary_partition(const Parent &__parent, bool __holds) {
  unsigned __for = __ballot_sync(__parent.__members, __holds), __against = __ballot_sync(__parent.__members, !__holds);
  bool __is_split = __for && __against;
  return coalesced_group(__holds ? __for : __against, __is_split && __holds, 1 + __is_split);
}

template <class Group> __KERNC_GROUP void sync(const Group &__group) { __group.sync(); }
template <class Group> __KERNC_GROUP void synchronize(const Group &__group) { __group.sync(); }
template <class Group> __KERNC_GROUP auto thread_rank(const Group &__group) { return __group.thread_rank(); }
template <class Group> __KERNC_GROUP auto group_size(const Group &__group) { return __group.num_threads(); }

template <class Group, class __F, class... __Args>
__KERNC_GROUP void invoke_one(const Group &__group, __F &&__function, __Args &&...__args) {
  if (__group.thread_rank() == 0) __function(static_cast<__Args &&>(__args)...);
}

template <class Group, class __F, class... __Args>
__KERNC_GROUP auto invoke_one_broadcast(const Group &__group, __F &&__function, __Args &&...__args) {
  __kernc::__value<decltype(__function(static_cast<__Args &&>(__args)...))> __result{};
  if (__group.thread_rank() == 0) __result = __function(static_cast<__Args &&>(__args)...);
  return __group.shfl(__result, 0);
}

/* For reductions and scans. `less` and `greater` give a value, not a truth. */
#define __KERNC_OPERATION(name, result) \
  template <class __T> struct name {    \
    __KERNC_GROUP __T operator()(__T __a, __T __b) const { return result; } \
  };
__KERNC_OPERATION(plus, __a + __b)
__KERNC_OPERATION(less, __b < __a ? __b : __a)
__KERNC_OPERATION(greater, __a < __b ? __b : __a)
__KERNC_OPERATION(bit_and, __a & __b)
__KERNC_OPERATION(bit_or, __a | __b)
__KERNC_OPERATION(bit_xor, __a ^ __b)

} // namespace cooperative_groups

#endif
#endif
