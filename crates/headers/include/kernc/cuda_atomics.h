/* Atomic operations. Each returns the old value. */

#define __KERNC_ATOMIC(name, builtin, T) \
  __KERNC_DEVICE T name(T *__p, T __v) { return builtin(__p, __v); }

#define __KERNC_INTEGER_ATOMICS(T)                       \
  __KERNC_ATOMIC(atomicAdd, __kernc_atomic_add, T)       \
  __KERNC_ATOMIC(atomicAnd, __kernc_atomic_and, T)       \
  __KERNC_ATOMIC(atomicOr, __kernc_atomic_or, T)         \
  __KERNC_ATOMIC(atomicXor, __kernc_atomic_xor, T)       \
  __KERNC_ATOMIC(atomicMin, __kernc_atomic_min, T)       \
  __KERNC_ATOMIC(atomicMax, __kernc_atomic_max, T)       \
  __KERNC_ATOMIC(atomicExch, __kernc_atomic_exchange, T) \
  __KERNC_DEVICE T atomicCAS(T *__p, T __expected, T __v) { return __kernc_atomic_cas(__p, __expected, __v); }

/* Exactly CUDA's set, since programs define the missing ones themselves. */
__KERNC_INTEGER_ATOMICS(int)
__KERNC_INTEGER_ATOMICS(unsigned)
__KERNC_INTEGER_ATOMICS(unsigned long long)
__KERNC_ATOMIC(atomicSub, __kernc_atomic_sub, int)
__KERNC_ATOMIC(atomicSub, __kernc_atomic_sub, unsigned)
__KERNC_ATOMIC(atomicAnd, __kernc_atomic_and, long long)
__KERNC_ATOMIC(atomicOr, __kernc_atomic_or, long long)
__KERNC_ATOMIC(atomicXor, __kernc_atomic_xor, long long)
__KERNC_ATOMIC(atomicMin, __kernc_atomic_min, long long)
__KERNC_ATOMIC(atomicMax, __kernc_atomic_max, long long)

/* On the word that holds the half. */
__KERNC_DEVICE unsigned short atomicCAS(unsigned short *__p, unsigned short __expected, unsigned short __v) {
  unsigned __offset = (size_t)__p & 2, __shift = __offset * 8;
  volatile unsigned *__word = (volatile unsigned *)((char *)__p - __offset);
  for (unsigned __old = *__word;;) {
    unsigned short __part = __old >> __shift;
    if (__part != __expected) return __part;
    unsigned __found = __kernc_atomic_cas(__word, __old, __old ^ ((unsigned)(__part ^ __v) << __shift));
    if (__found == __old) return __part;
    __old = __found;
  }
}

/* PTX's instruction for it, in the state space that `__p` points to. */
#define __KERNC_ATOM(T, kind, operation) \
  __KERNC_PTX_EFFECT(T, kind, "atom%@1." operation " %0, [%1], %2;", "l"(__p), kind(__v))

/* Stores `update`, an expression of __old, unless the statement `first` has returned. It compares bits, so a
   NaN cannot make it loop for ever. */
#define __KERNC_ATOMIC_LOOP(name, T, Bits, update, first)                                     \
  __KERNC_DEVICE T name(T *__p, T __v) {                                                      \
    first                                                                                     \
    for (Bits __expected = *(volatile Bits *)__p;;) {                                         \
      T __old = __builtin_bit_cast(T, __expected), __new = update;                            \
      Bits __found = atomicCAS((Bits *)__p, __expected, __builtin_bit_cast(Bits, __new));     \
      if (__found == __expected) return __old;                                                \
      __expected = __found;                                                                   \
    }                                                                                         \
  }

__KERNC_ATOMIC_LOOP(atomicAdd, float, unsigned, __old + __v, __KERNC_ATOM(float, "f", "add.f32"))
__KERNC_ATOMIC_LOOP(atomicAdd, double, unsigned long long, __old + __v, __KERNC_ATOM(double, "d", "add.f64"))
__KERNC_ATOMIC_LOOP(atomicInc, unsigned, unsigned, __old >= __v ? 0 : __old + 1, __KERNC_ATOM(unsigned, "r", "inc.u32"))
__KERNC_ATOMIC_LOOP(atomicDec, unsigned, unsigned, __old == 0 || __old > __v ? __v : __old - 1,
                    __KERNC_ATOM(unsigned, "r", "dec.u32"))

__KERNC_DEVICE float atomicExch(float *__p, float __v) {
  return __builtin_bit_cast(float, __kernc_atomic_exchange((unsigned *)__p, __builtin_bit_cast(unsigned, __v)));
}

/* The plain forms serve for a block. Only PTX tells the device from the system, for which GNU's builtins are. */
#define __KERNC_SCOPED_ATOMIC(name, on_system)                                                                 \
  template <class __T, class __V> __KERNC_DEVICE __T name##_block(__T *__p, __V __v) { return name(__p, __v); } \
  template <class __T, class __V> __KERNC_DEVICE __T name##_system(__T *__p, __V __v) {                        \
    if (__kernc_on_ptx()) return on_system(__p, (__T)__v, __ATOMIC_RELAXED);                                   \
    return name(__p, __v);                                                                                     \
  }
#define __KERNC_SYSTEM_ATOM(name, T, kind, operation) \
  __KERNC_DEVICE T name(T *__p, T __v, int) { __KERNC_ATOM(T, kind, "sys." operation) __builtin_unreachable(); }
#define __KERNC_SYSTEM_BUILTIN(name, builtin) \
  template <class __T> __KERNC_DEVICE __T name(__T *__p, __T __v, int) { return builtin(__p, __v, __ATOMIC_RELAXED); }

__KERNC_SYSTEM_BUILTIN(__kernc_system_add, __atomic_fetch_add)
__KERNC_SYSTEM_ATOM(__kernc_system_add, float, "f", "add.f32")
__KERNC_SYSTEM_ATOM(__kernc_system_add, double, "d", "add.f64")
__KERNC_SYSTEM_BUILTIN(__kernc_system_exchange, __atomic_exchange_n)
__KERNC_SYSTEM_ATOM(__kernc_system_exchange, float, "f", "exch.b32")
__KERNC_SYSTEM_ATOM(__kernc_system_inc, unsigned, "r", "inc.u32")
__KERNC_SYSTEM_ATOM(__kernc_system_dec, unsigned, "r", "dec.u32")

__KERNC_SCOPED_ATOMIC(atomicAdd, __kernc_system_add)
__KERNC_SCOPED_ATOMIC(atomicSub, __atomic_fetch_sub)
__KERNC_SCOPED_ATOMIC(atomicAnd, __atomic_fetch_and)
__KERNC_SCOPED_ATOMIC(atomicOr, __atomic_fetch_or)
__KERNC_SCOPED_ATOMIC(atomicXor, __atomic_fetch_xor)
__KERNC_SCOPED_ATOMIC(atomicMin, __atomic_fetch_min)
__KERNC_SCOPED_ATOMIC(atomicMax, __atomic_fetch_max)
__KERNC_SCOPED_ATOMIC(atomicInc, __kernc_system_inc)
__KERNC_SCOPED_ATOMIC(atomicDec, __kernc_system_dec)
__KERNC_SCOPED_ATOMIC(atomicExch, __kernc_system_exchange)

template <class __T, class __E, class __V> __KERNC_DEVICE __T atomicCAS_block(__T *__p, __E __expected, __V __v) {
  return atomicCAS(__p, __expected, __v);
}
template <class __T, class __E, class __V> __KERNC_DEVICE __T atomicCAS_system(__T *__p, __E __expected, __V __v) {
  __T __old = __expected;
  if (__kernc_on_ptx()) return __atomic_compare_exchange_n(__p, &__old, (__T)__v, false, 0, 0), __old;
  return atomicCAS(__p, __old, __v);
}

/* The atomics that take an order and a scope. Each is a plain one between fences. */
enum {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
__KERNC_DEVICE void __nv_atomic_thread_fence(int __order, int = 0) {
  if (__order != __NV_ATOMIC_RELAXED) __threadfence_system();
}
#define __KERNC_ORDERED(name, params, operation)                                        \
  template <class __T, class __V = __T> __KERNC_DEVICE auto __nv_atomic_##name params { \
    __nv_atomic_thread_fence(__order);                                                  \
    auto __old = operation;                                                             \
    return __nv_atomic_thread_fence(__order), __old;                                    \
  }
#define __KERNC_ORDERED_UPDATE(name, operation) \
  __KERNC_ORDERED(name, (__T *__p, __V __v, int __order, int = 0), operation)
#define __KERNC_ORDERED_FETCH(name, operation) \
  __KERNC_ORDERED_UPDATE(fetch_##name, operation) __KERNC_ORDERED_UPDATE(name, operation)
__KERNC_ORDERED(load_n, (const volatile __T *__p, int __order, int = 0), *__p)
__KERNC_ORDERED_UPDATE(store_n, *(volatile __T *)__p = __v)
__KERNC_ORDERED_UPDATE(exchange_n, atomicExch(__p, __v))
__KERNC_ORDERED(compare_exchange_n, (__T *__p, __T *__expected, __V __v, bool, int __order, int, int = 0),
                __atomic_compare_exchange_n(__p, __expected, __v, false, 0, 0))
__KERNC_ORDERED_FETCH(add, atomicAdd(__p, __v)) __KERNC_ORDERED_FETCH(sub, atomicAdd(__p, -(__T)__v))
__KERNC_ORDERED_FETCH(and, atomicAnd(__p, __v)) __KERNC_ORDERED_FETCH(or, atomicOr(__p, __v))
__KERNC_ORDERED_FETCH(xor, atomicXor(__p, __v)) __KERNC_ORDERED_FETCH(min, atomicMin(__p, __v))
__KERNC_ORDERED_FETCH(max, atomicMax(__p, __v))
