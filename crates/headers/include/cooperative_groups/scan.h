/* Prefix sums, and the like, over a tile or a coalesced group. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H_
#define _COOPERATIVE_GROUPS_SCAN_H_
#include <cooperative_groups.h>
#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups {

template <class Group, class __T, class __Op = plus<__T>>
__KERNC_GROUP __T inclusive_scan(const Group &__group, __T __v, __Op __op = __Op()) {
  for (unsigned __distance = 1; __distance < __group.size(); __distance *= 2) {
    __T __before = __group.shfl_up(__v, __distance);
    if (__group.thread_rank() >= __distance) __v = __op(__before, __v);
  }
  return __v;
}

/* The first thread gets `__T()`, whatever the operation. */
template <class Group, class __T, class __Op = plus<__T>>
__KERNC_GROUP __T exclusive_scan(const Group &__group, __T __v, __Op __op = __Op()) {
  __v = __group.shfl_up(cooperative_groups::inclusive_scan(__group, __v, __op), 1);
  return __group.thread_rank() == 0 ? __T() : __v;
}

} // namespace cooperative_groups

#endif
#endif
