// Each class of the System V ABI, as a result, in registers, on the stack and as a variable argument.
#include <stdarg.h>
#include <stdio.h>

typedef struct { char a, b, c; } Bytes;
typedef struct { float a, b, c; } Floats;
typedef struct { float a; int b; double c; } IntegerThenSse;
typedef struct { double a; short b; char c; } SseThenInteger;
typedef struct { long a; int b, c; } TwoIntegers;
typedef struct { long a, b, c; } Large;
typedef struct { char a, b, filler[98], c; } OddAndLarge;
typedef struct __attribute__((packed)) { char a; int b; short c; } Misaligned;
typedef struct __attribute__((aligned(16))) { short a, b, c; } Padded;
typedef union { long double c; } X87;
typedef union { long double c; int other; } X87AndInteger;
typedef __int128 Wide;
typedef long double Long;

#define THREE(T, X) X(T, v.a = n; v.b = n + 1; v.c = n + 2, v.a + v.b + v.c == 3 * n + 3)
#define ONE(T, X) X(T, v.c = n + 0.5L, v.c == n + 0.5L)
#define EACH(X)                                                                                     \
  THREE(Bytes, X) THREE(Floats, X) THREE(IntegerThenSse, X) THREE(SseThenInteger, X)                \
  THREE(TwoIntegers, X) THREE(Large, X) THREE(OddAndLarge, X) THREE(Misaligned, X) THREE(Padded, X) \
  ONE(X87, X) ONE(X87AndInteger, X)                                                                 \
  X(Wide, v = ((Wide)n << 70) - n, v == ((Wide)n << 70) - n) X(Long, v = n / 3.0L, v == n / 3.0L)

// Five integers leave one register: too few for some types, and then the last argument takes it.
#define DECLARE(T, set, holds)                                      \
  static T make##T(int n) { T v; set; return v; }                   \
  static int is##T(T v, int n) { return holds; }                    \
  T next##T(T v);                                                   \
  int crowded##T(int, int, int, int, int, T, signed char, T, long); \
  int variable##T(int count, ...);
EACH(DECLARE)

#ifdef CALLEE
#define DEFINE(T, set, holds)                                                                   \
  T next##T(T v) { return make##T(is##T(v, 1) + 1); }                                           \
  int crowded##T(int a, int b, int c, int d, int e, T v, signed char narrow, T w, long last) {  \
    return a + b + c + d + e == 15 && is##T(v, 6) && narrow == -7 && is##T(w, 8) && last == 9;  \
  }                                                                                             \
  int variable##T(int count, ...) {                                                             \
    int ok = 1;                                                                                 \
    va_list list;                                                                               \
    va_start(list, count);                                                                      \
    for (int i = 0; i < count; i++) ok &= is##T(va_arg(list, T), i) & (va_arg(list, double) == i); \
    va_end(list);                                                                               \
    return ok;                                                                                  \
  }
EACH(DEFINE)
#endif

#ifdef CALLER
#define CHECK(condition) \
  if (!(condition)) failures++, puts(#condition);
#define PAIR(T, n) make##T(n), (double)n
#define CALL(T, set, holds)                                                                          \
  CHECK(is##T(next##T(make##T(1)), 2))                                                               \
  CHECK(crowded##T(1, 2, 3, 4, 5, make##T(6), -7, make##T(8), 9))                                    \
  CHECK(variable##T(6, PAIR(T, 0), PAIR(T, 1), PAIR(T, 2), PAIR(T, 3), PAIR(T, 4), PAIR(T, 5)))      \
  indirect = variable##T;                                                                            \
  CHECK(indirect(2, PAIR(T, 0), PAIR(T, 1)))

int main(void) {
  int failures = 0;
  int (*volatile indirect)(int, ...);
  EACH(CALL)
  return failures != 0;
}
#endif
