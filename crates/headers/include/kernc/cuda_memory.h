/* Hints to the caches, and the state spaces. Only PTX has either. Elsewhere a hint is dropped, and a kernel
   that asks about a state space cannot be launched. */

/* A word, or a pair of the widest, which one instruction moves. */
template <unsigned __size> struct __kernc_word { typedef unsigned long __type; };
template <> struct __kernc_word<4> { typedef unsigned __type; };
template <> struct __kernc_word<2> { typedef unsigned short __type; };
template <> struct __kernc_word<1> { typedef unsigned char __type; };

/* `__T` as the widest words that its alignment allows. */
template <class __T> struct __kernc_words {
  typedef typename __kernc_word<alignof(__T)>::__type __word;
  static constexpr unsigned __count = sizeof(__T) / sizeof(__word), __step = alignof(__T) > 8 ? 2 : 1;
  __word __at[__count];
};

#define __KERNC_LOAD(hint, before)                                                                                \
  template <class __T> __KERNC_DEVICE __T __ld##hint(const __T *__p) {                                            \
    if (__kernc_on_ptx()) {                                                                                       \
      __kernc_words<__T> __v;                                                                                     \
      for (unsigned __i = 0; __i < __v.__count; __i += __v.__step) {                                              \
        auto *__to = __v.__at + __i, *__from = (decltype(__to))__p + __i;                                         \
        if (__v.__step == 2)                                                                                      \
          __asm__ volatile("ld%@2." #hint ".v2.u64 {%0, %1}, [%2];" : "=l"(__to[0]), "=l"(__to[1]) : "l"(__from)); \
        else __asm__ volatile("ld%@1." #hint ".u%2 %0, [%1];" : "=l"(*__to) : "l"(__from), "n"(8 * sizeof *__to)); \
      }                                                                                                           \
      return __builtin_bit_cast(__T, __v);                                                                        \
    }                                                                                                             \
    return before, *__p;                                                                                          \
  }
__KERNC_LOAD(ca, void())
__KERNC_LOAD(cg, void())
__KERNC_LOAD(cs, void())
__KERNC_LOAD(lu, void())
__KERNC_LOAD(cv, __threadfence_system())

#define __KERNC_STORE(hint)                                                                                       \
  template <class __T, class __V> __KERNC_DEVICE void __st##hint(__T *__p, __V __given) {                         \
    if (__kernc_on_ptx()) {                                                                                       \
      auto __v = __builtin_bit_cast(__kernc_words<__T>, (__T)__given);                                            \
      for (unsigned __i = 0; __i < __v.__count; __i += __v.__step) {                                              \
        auto *__from = __v.__at + __i, *__to = (decltype(__from))__p + __i;                                       \
        if (__v.__step == 2)                                                                                      \
          __asm__ volatile("st%@0." #hint ".v2.u64 [%0], {%1, %2};" : : "l"(__to), "l"(__from[0]), "l"(__from[1])); \
        else __asm__ volatile("st%@0." #hint ".u%2 [%0], %1;" : : "l"(__to), "l"(*__from), "n"(8 * sizeof *__to)); \
      }                                                                                                           \
    } else {                                                                                                      \
      *__p = __given;                                                                                             \
    }                                                                                                             \
  }
__KERNC_STORE(wb)
__KERNC_STORE(cg)
__KERNC_STORE(cs)
__KERNC_STORE(wt)

#define __KERNC_SPACE(Name, name, space)                                                               \
  __KERNC_DEVICE unsigned __is##Name(const void *__p) {                                                \
    unsigned __holds;                                                                                  \
    __asm__("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__holds) : "l"(__p)); \
    return __holds;                                                                                    \
  }                                                                                                    \
  __KERNC_DEVICE size_t __cvta_generic_to_##name(const void *__p) {                                    \
    size_t __address;                                                                                  \
    __asm__("cvta.to." space ".u64 %0, %1;" : "=l"(__address) : "l"(__p));                             \
    return __address;                                                                                  \
  }                                                                                                    \
  __KERNC_DEVICE void *__cvta_##name##_to_generic(size_t __address) {                                  \
    void *__p;                                                                                         \
    __asm__("cvta." space ".u64 %0, %1;" : "=l"(__p) : "l"(__address));                                \
    return __p;                                                                                        \
  }
__KERNC_SPACE(Global, global, "global")
__KERNC_SPACE(Shared, shared, "shared")
__KERNC_SPACE(Constant, constant, "const")
__KERNC_SPACE(Local, local, "local")
