/* Copies that a group shares out among its threads. Each does its part at once, so to wait is to meet. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC_H_
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC_H_
#include <cooperative_groups.h>
#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups {

/* `__shape` is a count of bytes, or converts to one. */
template <class Group, class __T, class __Shape>
__KERNC_GROUP void memcpy_async(const Group &__group, __T *__to, const __T *__from, const __Shape &__shape) {
  size_t __bytes = __shape, __share = ((__bytes + __group.size() - 1) / __group.size() + 15) & -16;
  size_t __start = __share * __group.thread_rank();
  if (__start < __bytes)
    __builtin_memcpy((char *)__to + __start, (const char *)__from + __start, __bytes - __start < __share ? __bytes - __start : __share);
}

/* These count elements, and the smaller is copied. */
template <class Group, class __T, class __ToCount, class __FromCount>
__KERNC_GROUP void memcpy_async(const Group &__group, __T *__to, const __ToCount &__room, const __T *__from,
                                const __FromCount &__count) {
  size_t __fewer = (size_t)__room < (size_t)__count ? (size_t)__room : (size_t)__count;
  cooperative_groups::memcpy_async(__group, __to, __from, __fewer * sizeof(__T));
}

template <class Group> __KERNC_GROUP void wait(const Group &__group) { __group.sync(); }
template <unsigned __Stages, class Group> __KERNC_GROUP void wait_prior(const Group &__group) { __group.sync(); }

} // namespace cooperative_groups

#endif
#endif
