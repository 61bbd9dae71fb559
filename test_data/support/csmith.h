/* What Csmith's programs include. Unlike Csmith's own header it prints every value, so a difference
   names its variable. It also reads few system headers, which would cost more than the program. */
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define memcpy __builtin_memcpy
#define printf __builtin_printf
#ifndef NULL
#define NULL 0
#endif

/* Csmith's arithmetic without undefined results. */
#ifdef MATH_IN_MACROS
#include <csmith/safe_math_macros.h>
#else
#define STATIC static inline
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <csmith/safe_math.h>
#endif

#define platform_main_begin()
#define platform_main_end(checksum, is_verbose)
#define crc32_gentab()
#define transparent_crc(value, name, is_verbose) print_value(name, value)
#define transparent_crc_bytes(address, size, name, is_verbose) print_float(name, *(address))

static inline void print_value(const char *name, unsigned long long value) { printf("%s %llx\n", name, value); }
/* No standard says which NaN an operation gives. */
static inline void print_float(const char *name, double value) { printf("%s %a\n", name, value == value ? value : 0); }

/* The reference build counts its jumps, so whether a program is taken to end does not depend on the machine. */
#ifdef ENDLESS
static long jumps;
static inline int count_jump(void) {
    if (++jumps > 1000000) __builtin_exit(ENDLESS);
    return 0;
}
#define for(...) for (__VA_ARGS__) if (count_jump()) {} else
#define goto if (count_jump()) {} else goto
#endif
