// Statement expressions, `_Generic`, `typeof` and the common builtins.
#include "../check.h"

#include <alloca.h>
#include <string.h>

#define MAX(a, b) ({ typeof(a) left = (a); __auto_type right = (b); left > right ? left : right; })
#define KIND(x) _Generic((x), char: 1, int: 2, unsigned: 3, double: 4, char *: 5, const char *: 6, default: 0)
#define OR_RETURN(x) ({ int value = (x); if (value < 0) return value; value; })

struct pair { int a, b; };

static int sum_or_error(int a, int b) { return OR_RETURN(a) + OR_RETURN(b); }
static inline __attribute__((always_inline)) int twice(int n) { return 2 * n; }
static double halve(double x) { return x / 2; }

int main(void) {
    int i = 3;
    CHECK(MAX(i++, 2) == 3 && i == 4 && MAX(1, 2.5) == 2.5 && sum_or_error(1, 2) == 3 && sum_or_error(1, -5) == -5);
    CHECK(({ struct pair p = {i, 2}; p.b++; p; }).b == 3);
    CHECK(1 + ({ int n = 0; again: if (++n < 5) goto again; n; }) == 6);
    CHECK(({ int n = 1; if (i) goto last; n = 2; last: n + 1; }) == 2);
    for (i = 0;; i++) i += ({ if (i > 6) break; if (i == 2) continue; 1; });
    CHECK(i == 7);

    const char letter = 'a';
    char text[4];
    CHECK(KIND(letter) == 1 && KIND(+letter) == 2 && KIND(1u + 1) == 3 && KIND(1.0) == 4 && KIND(1.f) == 0);
    CHECK(KIND(text) == 5 && KIND("s") == 5 && KIND(&letter) == 6 && KIND(i++) == 2 && i == 7);
    CHECK(_Generic(i, int: twice, double: halve)(4) == 8);
    typeof(text) same;
    typeof(int *) first, second;
    CHECK(sizeof same == 4 && sizeof first == sizeof second && __alignof__(long double) == 16);
    CHECK(__builtin_types_compatible_p(typeof(letter), char) && !__builtin_types_compatible_p(long, long long));
    CHECK(__builtin_constant_p(2 * 3) && __builtin_expect(i == 7, 0) && __builtin_offsetof(struct pair, b) == 4);

    volatile unsigned bits = 0x00f00100;
    CHECK(__builtin_popcount(bits) == 5 && __builtin_clz(bits) == 8 && __builtin_ctzll(bits) == 8 && __builtin_ffs(bits) == 9);
    CHECK(__builtin_bswap32(bits) == 0x0001f000 && __builtin_fabs(-1.0 * bits) == bits && __builtin_inf() > 1e308);

    char *scratch = alloca(i * 100);
    __builtin_memset(scratch, 'x', i * 100);
    __builtin_memcpy(scratch + 690, "end", 4);
    CHECK(strlen(scratch) == 693);
}
