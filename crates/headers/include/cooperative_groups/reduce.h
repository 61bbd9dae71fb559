/* Combines a value of each thread of a tile or a coalesced group, and gives the result to all. */
#ifndef _COOPERATIVE_GROUPS_REDUCE_H_
#define _COOPERATIVE_GROUPS_REDUCE_H_
#include <cooperative_groups/scan.h>
#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups {

template <unsigned Size, class Parent, class __T, class __Op>
__KERNC_GROUP auto reduce(const thread_block_tile<Size, Parent> &__tile, __T __v, __Op __op) {
  __kernc::__value<decltype(__op(__v, __v))> __total = __v;
  for (unsigned __bit = Size / 2; __bit > 0; __bit /= 2) __total = __op(__total, __tile.shfl_xor(__total, __bit));
  return __total;
}

template <class __T, class __Op> __KERNC_GROUP auto reduce(const coalesced_group &__group, __T __v, __Op __op) {
  __kernc::__value<decltype(__op(__v, __v))> __own = __v;
  return __group.shfl(cooperative_groups::inclusive_scan(__group, __own, __op), __group.size() - 1);
}

} // namespace cooperative_groups

#endif
#endif
