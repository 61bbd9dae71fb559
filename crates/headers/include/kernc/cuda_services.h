/* What the runtime keeps for all kernels: the device heap and the clock. */

/* The runtime's abi.rs describes it. */
struct __kernc_services {
  unsigned __failure, __stack_count;
  unsigned long long __stack_bytes, __stacks, __stacks_taken, __ticks;
  unsigned __is_cooperative, __arrived;
  char *__heap;
  unsigned long long *__heap_taken, __heap_units, __heap_used, __heap_next;
};

__KERNC_DEVICE __kernc_services *__kernc_get_services() { return (__kernc_services *)__kernc_services_address(); }

__KERNC_DEVICE long long clock64() { return __kernc_clock(); }
__KERNC_DEVICE long clock() { return __kernc_clock(); }

/* The heap is units of 16 bytes, with a bit for each that is taken. An allocation's first unit holds
   where it starts and ends, until it is freed. No thread ever waits for another. */

/* The bits of the units from `__at` to `__end` that share a word with the first. */
__KERNC_DEVICE unsigned long long __kernc_heap_bits(unsigned long long __at, unsigned long long __end) {
  return (__end - __at >= 64 ? ~0ull : (1ull << (__end - __at)) - 1) << __at % 64;
}

__KERNC_DEVICE void __kernc_heap_release(__kernc_services *__s, unsigned long long __at, unsigned long long __end) {
  for (; __at < __end; __at = (__at | 63) + 1)
    __kernc_atomic_and(&__s->__heap_taken[__at / 64], ~__kernc_heap_bits(__at, __end));
}

/* Takes the units and gives 0, or else gives the unit after one of them that is taken. */
__KERNC_DEVICE unsigned long long __kernc_heap_claim(__kernc_services *__s, unsigned long long __start,
                                                     unsigned long long __end) {
  for (unsigned long long __at = __start; __at < __end; __at = (__at | 63) + 1) {
    unsigned long long __bits = __kernc_heap_bits(__at, __end);
    unsigned long long __old = __kernc_atomic_or(&__s->__heap_taken[__at / 64], __bits);
    if (!(__old & __bits)) continue;
    __kernc_atomic_and(&__s->__heap_taken[__at / 64], __old | ~__bits);
    __kernc_heap_release(__s, __start, __at);
    return ~__old ? (__at | 63) + 1 - __builtin_clzll(__old & __bits) : (__at | 63) + 1;
  }
  return 0;
}

/* Each search starts where the last would have ended, so threads seldom want the same units. */
static __device__ inline __attribute__((noinline)) void *__kernc_heap_allocate(__kernc_services *__s, size_t __size) {
  unsigned long long __all = __s->__heap_units, __units = __size / 16 + (__size % 16 != 0) + 1;
  if (__units > __all) return 0;
  if (__kernc_atomic_add(&__s->__heap_used, __units) + __units <= __all) {
    unsigned long long __first = __kernc_atomic_add(&__s->__heap_next, __units) % __all;
    /* Once around, counted on through the heap's end. */
    for (unsigned long long __tried = __first; __tried < __first + __all;) {
      unsigned long long __at = __tried < __all ? __tried : __tried - __all, __end = __at + __units;
      unsigned long long __next = __end > __all ? __all : __kernc_heap_claim(__s, __at, __end);
      if (!__next) {
        __threadfence();
        unsigned long long *__header = (unsigned long long *)(__s->__heap + 16 * __at);
        __header[0] = __at, __header[1] = __end;
        return __header + 2;
      }
      __tried += __next - __at;
    }
  }
  __kernc_atomic_sub(&__s->__heap_used, __units);
  return 0;
}

static __device__ inline __attribute__((noinline)) void __kernc_heap_free(__kernc_services *__s, void *__memory) {
  if (!__memory) return;
  unsigned long long __offset = (size_t)__memory - (size_t)__s->__heap - 16, __start = __offset / 16;
  unsigned long long *__header = (unsigned long long *)__memory - 2;
  if (__offset % 16 || __start >= __s->__heap_units || __header[0] != __start || __header[1] <= __start ||
      __header[1] > __s->__heap_units) {
    __s->__failure = cudaErrorLaunchFailure;
    return;
  }
  unsigned long long __end = __header[1];
  __header[1] = 0;
  __threadfence();
  __kernc_heap_release(__s, __start, __end);
  __kernc_atomic_sub(&__s->__heap_used, __end - __start);
}

__KERNC_DEVICE void *malloc(size_t __size) { return __kernc_heap_allocate(__kernc_get_services(), __size); }
__KERNC_DEVICE void free(void *__memory) { __kernc_heap_free(__kernc_get_services(), __memory); }

/* These give null when the heap is full. */
__device__ inline void *operator new(size_t __size) { return malloc(__size); }
__device__ inline void *operator new[](size_t __size) { return malloc(__size); }
__device__ inline void operator delete(void *__memory) noexcept { free(__memory); }
__device__ inline void operator delete[](void *__memory) noexcept { free(__memory); }

/* The address to free is kept just before the aligned one. */
__KERNC_DEVICE void *__kernc_allocate_aligned(size_t __size, std::align_val_t __align) {
  size_t __step = (size_t)__align < 16 ? 16 : (size_t)__align;
  char *__start = (char *)malloc(__size + __step < __size ? __size : __size + __step);
  if (!__start) return 0;
  void **__aligned = (void **)(__start + __step - (size_t)__start % __step);
  __aligned[-1] = __start;
  return __aligned;
}
__KERNC_DEVICE void __kernc_free_aligned(void *__memory) { free(__memory ? ((void **)__memory)[-1] : 0); }

__device__ inline void *operator new(size_t __n, std::align_val_t __a) { return __kernc_allocate_aligned(__n, __a); }
__device__ inline void *operator new[](size_t __n, std::align_val_t __a) { return __kernc_allocate_aligned(__n, __a); }
__device__ inline void operator delete(void *__memory, std::align_val_t) noexcept { __kernc_free_aligned(__memory); }
__device__ inline void operator delete[](void *__memory, std::align_val_t) noexcept { __kernc_free_aligned(__memory); }
