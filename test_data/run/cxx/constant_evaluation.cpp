// What the constant evaluator handles beyond arithmetic and calls.
#include "../check.h"
#include <math.h>
#include <string.h>

struct Ring {
    const Ring *next;
    int value;
    constexpr Ring(int value) : next(this), value(value) {}
    constexpr Ring(const Ring &other) : next(this), value(other.value + 1) {}
};
constexpr Ring ring(4);
constexpr bool is_copied(Ring copy) { return copy.next->value == 5; }
static_assert(ring.next->next == &ring && is_copied(ring));

union Either {
    int whole;
    float part;
    constexpr Either(int whole) : whole(whole) {}
    constexpr Either(float part) : part(part) {}
};
constexpr float reassigned(Either either) {
    either = Either(0.5f);
    return either.part;
}
static_assert(reassigned(1) == 0.5f && Either(3).whole == 3);

constexpr int twice(int n) { return 2 * n; }
constexpr int (*table[])(int) = {nullptr, twice};
static_assert(table[1](4) == 8 && !table[0] && table[1] == &twice);

constexpr int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
static_assert(grid[0] + 3 > grid[0] && &grid[1][2] - grid[1] == 2 && (const void *)grid != &ring);

constexpr int score(const char *text) {
    int sum = 0;
    do {
        switch (*text) {
        case 'a': sum += 10;
        case 'b': sum += 1; continue;
        default: break;
        }
        sum *= 2;
    } while (*++text);
    return sum;
}
static_assert(score("abc") == 24);

constexpr const char *text = "kernel";
static_assert(__builtin_strlen(text) == 6 && __builtin_strcmp(text, "kernc") > 0 && !__builtin_memcmp(text, "key", 2));
static_assert(__builtin_strchr(text, 'e') == text + 1 && __builtin_strrchr(text, 'e') == text + 4 && !__builtin_memchr(text, 'l', 5));
static_assert(__builtin_clzll(1) == 63 && __builtin_popcount(7) == 3 && __builtin_ffs(8) == 4 && __builtin_clrsb(-1) == 31);
static_assert(__builtin_bswap16(0x1234) == 0x3412 && __builtin_parityl(7) == 1 && __builtin_labs(-3) == 3);

constexpr int product(int a, int b) {
    signed char result = 0;
    return __builtin_mul_overflow(a, b, &result) ? -1 : result;
}
static_assert(product(11, 11) == 121 && product(12, 11) == -1);

static_assert(sqrt(16.0) == 4 && __builtin_powf(2, 10) == 1024 && floorl(-1.5L) == -2 && lround(2.5) == 3 && strlen("ab") == 2);
static_assert(fmod(7.0, 4.0) == 3 && ldexp(1.0, 4) == 16 && ilogb(9.0) == 3 && __builtin_nextafterf(1, 2) > 1 && tgamma(5.0) == 24);
static_assert(__builtin_signbit(-0.0) && __builtin_isnan(NAN) && __builtin_isless(1.f, 2.0) && __builtin_fpclassify(0, 1, 2, 3, 4, 1e-40f) == 3);

// An object need not be constant for what does not read it to be.
struct Three {
    int values[3];
    constexpr int size() const { return 3; }
};
struct Five { constexpr operator int() const { return 5; } };
constexpr int by_value(Five five) { return five; }

struct Counter { mutable int count; int limit; };
const Counter counter = {1, 2};

int main() {
    Three three;
    Five five;
    static constexpr Ring own(7);
    static_assert(three.size() + five + by_value(five) == 13 && own.next->value == 7);

    counter.count++;
    const int count = counter.count;
    CHECK(count == 2 && ring.next == &ring);
}
