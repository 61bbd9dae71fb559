// A header of other compilers is named for what it is.
#include <immintrin.h> // error: belongs to the x86 intrinsics
