/* The C library defines the integer types. */
#include_next <stdint.h>
