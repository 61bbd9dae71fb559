// Corners of what a declaration means: its type, its alignment and its initializer.
#include "../check.h"

template <class, class> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;

// Before the closing brace an enumerator has its initializer's type.
enum Sizes { one = 1ull, far = one << 40, letter = 'a', next, widths = sizeof(one) * 10 + sizeof(next) };
enum Signs { zero = 0u, wraps = zero - 1 > 0 };
enum Wide { huge = (__int128)1 << 70 };
static_assert(far == 1ull << 40 && widths == 81 && wraps && sizeof(Wide) == 16 && huge >> 70 == 1);

typedef int Spaced __attribute__((aligned(16)));
template <class> using Renamed = Spaced;
template <class T> using Line __attribute__((aligned(64))) = T;
struct Aligned {
    char first;
    Renamed<void> second;
    Line<char> third;
};
static_assert(__builtin_offsetof(Aligned, second) == 16 && alignof(Aligned) == 64);
static_assert(alignof(int __attribute__((aligned(32)))) == 32);

template <class... T> struct alignas(T...) Widest {};
template <int... N> struct alignas(N...) Strictest {};
static_assert(alignof(Widest<char, long, int>) == 8 && alignof(Strictest<2, 32>) == 32 && alignof(Widest<>) == 1);

struct Outer {
    template <class T> struct Box { Box(T) {} };
    Box(int) -> Box<long>;
};
static_assert(same<decltype(Outer::Box(1)), Outer::Box<long>> && same<decltype(Outer::Box(1.0)), Outer::Box<double>>);

int pair[] = {3, 4};
auto [left, right] = pair;

extern int nowhere;
auto chosen() {
    if constexpr (sizeof(int) == 4) return 1;
    else return nowhere * 2.0;
}
static_assert(same<decltype(chosen()), int>);

int alive, copies_left = -1;
struct Counted {
    int value = 0;
    Counted() { alive++; }
    Counted(const Counted &other) : value(other.value) {
        if (!copies_left--) throw 0;
        alive++;
    }
    ~Counted() { alive--; }
};
struct Grid { Counted cells[2][2]; };

template <class... T> constexpr bool has_declared_types(T... values) { return (same<decltype(values), T> && ...); }

struct Cached { mutable char hits; };
struct Numbers { int begin, values[2]; };
int *begin(Numbers &numbers) { return numbers.values; }
int *end(Numbers &numbers) { return numbers.values + 2; }

int negated(int value) { return -value; }

int first_seen(int value) {
    static const int seen = value;
    struct Reader { static int get() { return seen; } };
    return Reader::get();
}

int main() {
    {
        Grid grid;
        grid.cells[1][0].value = 7;
        Grid copy = grid;
        CHECK(copy.cells[1][0].value == 7 && alive == 8);
        copies_left = 2;
        try { Grid broken = grid; } catch (int) {}
        CHECK(alive == 8);
        CHECK(has_declared_types(grid, 1));
    }
    const Cached cached{};
    auto &[hits] = cached;
    static_assert(same<decltype(hits), char>);

    Numbers numbers{0, {1, 2}};
    auto [a, b]{numbers.values};
    auto [c, d](numbers.values);
    a = c = 0;
    for (int value : numbers) numbers.begin += value;
    CHECK(numbers.begin == 3 && b == 2 && d == 2);

    auto (*function)(int) = negated;
    auto (&array)[2] = numbers.values;
    auto Numbers::*member = &Numbers::begin;
    CHECK(function(array[1]) == -2 && numbers.*member == 3);
    pair[0] = 0;
    CHECK(left == 3 && right == 4);
    CHECK(first_seen(5) == 5 && first_seen(6) == 5);
}
