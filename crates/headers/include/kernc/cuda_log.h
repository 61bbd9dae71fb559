/* The device's printf and assert. They append records to a buffer, and the host formats those at the
   next synchronization. The runtime's log.rs describes the layout. */

struct __kernc_log {
  unsigned __used, __capacity, __failure, __has_lost_records;
};

/* The runtime points this at the buffer before the module's first launch. */
static __device__ __kernc_log *__kernc_device_log __asm__("__kernc_device_log");

/* Appends a record of `__count` values. The first string is the format, and each has at most its
   limit of characters. */
__KERNC_DEVICE void __kernc_append(bool __is_error, const unsigned long long *__values, unsigned __count,
                                   const char *const *__strings, unsigned *__limits, unsigned __string_count) {
  unsigned __bytes = 0;
  for (unsigned __i = 0; __i < __string_count; __i++) {
    unsigned __length = 0;
    while (__length < __limits[__i] && __strings[__i][__length]) __length++;
    __limits[__i] = __length;
    __bytes += __length + 1;
  }

  __kernc_log *__log = __kernc_device_log;
  unsigned __size = 1 + __count + (__bytes + 7) / 8, __capacity = __log->__capacity;
  /* A full log is not added to, so its count cannot wrap around. */
  unsigned __at = *(volatile unsigned *)&__log->__used;
  if (__at < __capacity) __at = __kernc_atomic_add(&__log->__used, __size);
  unsigned long long *__word = (unsigned long long *)(__log + 1) + __at;
  if (__at >= __capacity || __size > __capacity - __at) {
    if (__at < __capacity) *__word = 0;
    __log->__has_lost_records = 1;
    return;
  }

  *__word++ = __kernc_join(__size, __count | (unsigned)__is_error << 16);
  for (unsigned __i = 0; __i < __count; __i++) *__word++ = __values[__i];
  char *__text = (char *)__word;
  for (unsigned __i = 0; __i < __string_count; __i++) {
    for (unsigned __j = 0; __j < __limits[__i]; __j++) *__text++ = __strings[__i][__j];
    *__text++ = 0;
  }
}

/* Whether `__c` is in a set of characters, given as bits from the character `__first` on. */
__KERNC_DEVICE bool __kernc_is_among(char __c, char __first, unsigned long long __set) {
  unsigned __bit = __c - __first;
  return __bit < 64 && (__set >> __bit & 1);
}

__KERNC_DEVICE int __kernc_print(const char *__format, __builtin_va_list __args) {
  if (!__format) return -1;
  unsigned long long __values[32];
  const char *__strings[33];
  unsigned __limits[33], __count = 0, __string_count = 1;
  __strings[0] = __format;
  __limits[0] = UINT_MAX;

  bool __is_in_conversion = false, __is_long = false;
  int __precision = -1;
  for (const char *__next = __format; *__next && __count < 32; __next++) {
    char __c = *__next;
    if (!__is_in_conversion) {
      __is_in_conversion = __c == '%';
      __is_long = false;
      __precision = -1;
    } else if (__c == '.') {
      __precision = 0;
    } else if (__c >= '0' && __c <= '9') {
      if (__precision >= 0) __precision = __precision * 10u + (__c - '0');
    } else if (__c == '*') {
      int __number = __builtin_va_arg(__args, int);
      if (__precision >= 0) __precision = __number;
      __values[__count++] = __number;
    } else if (__kernc_is_among(__c, 'A', 0x2090a0000000800 /* lLqjzt */)) {
      __is_long = true;
    } else if (__c != 'h' && !__kernc_is_among(__c, ' ', 0x2889 /* space and #'+- */)) {
      __is_in_conversion = false;
      if (__kernc_is_among(__c, 'A', 0x7100000071 /* aAeEfFgG */)) {
        __values[__count++] = __double_as_longlong(__builtin_va_arg(__args, double));
      } else if (__c == 's' || __c == 'p') {
        const char *__pointer = __builtin_va_arg(__args, const char *);
        __values[__count++] = (size_t)__pointer;
        if (__c == 's' && __pointer) {
          __strings[__string_count] = __pointer;
          __limits[__string_count++] = __precision;
        }
      } else if (__kernc_is_among(__c, 'A', 0x90410c00800000 /* cdiouxX */)) {
        if (__is_long && __c != 'c') __values[__count++] = __builtin_va_arg(__args, unsigned long long);
        else __values[__count++] = __builtin_va_arg(__args, unsigned);
      }
    }
  }

  __kernc_append(false, __values, __count, __strings, __limits, __string_count);
  return __count;
}

/* On PTX a call costs little, and keeps this cold code from costing its kernel registers. */
#define __KERNC_OUT_OF_LINE(name, params, args) \
  static __device__ inline __attribute__((noinline)) auto name##_by_call params -> decltype(name args) { return name args; }
__KERNC_OUT_OF_LINE(__kernc_print, (const char *__format, __builtin_va_list __args), (__format, __args))

/* Like CUDA's, it takes at most 32 arguments and returns how many it took. */
static __device__ inline int printf(const char *__format, ...) {
  __builtin_va_list __args;
  __builtin_va_start(__args, __format);
  if (__kernc_on_ptx()) return __kernc_print_by_call(__format, __args);
  return __kernc_print(__format, __args);
}

/* Ends the thread. The host's next synchronization gives `__error`, and so does every later call. */
__KERNC_DEVICE __attribute__((noreturn)) void __kernc_fail(cudaError_t __error) {
  __kernc_device_log->__failure = __error;
  /* There a trap ends the whole kernel at once. */
  if (__kernc_on_ptx()) __threadfence_system();
  __builtin_trap();
}

__KERNC_DEVICE __attribute__((noreturn)) void __trap() { __kernc_fail(cudaErrorLaunchFailure); }

__KERNC_DEVICE void __kernc_accuse(const char *__assertion, const char *__file, unsigned __line, const char *__function,
                                   uint3 __block, uint3 __index) {
  /* A string's value only says that it is not null. */
  unsigned long long __values[10] = {1, __line, 1, __block.x, __block.y, __block.z, __index.x, __index.y, __index.z, 1};
  const char *__strings[4] = {"%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                              __file, __function, __assertion};
  unsigned __limits[4] = {UINT_MAX, UINT_MAX, UINT_MAX, UINT_MAX};
  __kernc_append(true, __values, 10, __strings, __limits, 4);
}
__KERNC_OUT_OF_LINE(__kernc_accuse,
                    (const char *__assertion, const char *__file, unsigned __line, const char *__function, uint3 __block,
                     uint3 __index),
                    (__assertion, __file, __line, __function, __block, __index))

__KERNC_DEVICE __attribute__((noreturn)) void __assert_fail(const char *__assertion, const char *__file,
                                                            unsigned __line, const char *__function) {
  if (__kernc_on_ptx()) __kernc_accuse_by_call(__assertion, __file, __line, __function, blockIdx, threadIdx);
  else __kernc_accuse(__assertion, __file, __line, __function, blockIdx, threadIdx);
  __kernc_fail(cudaErrorAssert);
}
