// Constant evaluation agrees with the same code at run time.
#include "../check.h"

constexpr long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

constexpr unsigned hash(const char *text) {
    unsigned state = 2166136261u;
    while (*text) state = (state ^ *text++) * 16777619u;
    return state;
}

constexpr double root(double x) {
    double guess = x;
    for (int i = 0; i < 40; ++i) guess = (guess + x / guess) / 2;
    return guess;
}

constexpr void exchange(int &a, int &b) {
    int saved = a;
    a = b;
    b = saved;
}

struct Ratio {
    int top, bottom;
    constexpr Ratio(int top, int bottom = 1) : top(top), bottom(bottom) {
        while (bottom) exchange(top %= bottom, bottom);
        this->top /= top;
        this->bottom /= top;
    }
    constexpr Ratio operator+(Ratio other) const { return {top * other.bottom + other.top * bottom, bottom * other.bottom}; }
};

template <int N> struct Primes {
    int values[N] = {};
    constexpr Primes() {
        for (int found = 0, n = 2; found < N; n++) {
            int i = 0;
            while (i < found && n % values[i]) i++;
            if (i == found) values[found++] = n;
        }
    }
};

constexpr Ratio half = Ratio(1, 3) + Ratio(1, 6);
constexpr Primes<40> primes;
constexpr const int *tenth = &primes.values[9];
constexpr const char *names[] = {"a", "bc"};
struct Limits { static constexpr int most = fibonacci(10); static const int least = -most; };
template <long N> struct Constant { static constexpr long value = N; };

static_assert(fibonacci(15) == 610 && half.top == 1 && half.bottom == 2 && *tenth == 29 && tenth - primes.values == 9);
static_assert(root(16) == 4 && names[1][1] == 'c' && Constant<Limits::least>::value == -55);

// A constant initializer runs before every dynamic one, wherever it stands.
extern Ratio constant_later;
int dynamic_earlier = constant_later.bottom + atoi("1");
Ratio constant_later(2, 8);

int main() {
    volatile int ten = 10;
    const int size = 2 * Limits::most;
    char buffer[size + half.bottom];
    constexpr Ratio local = half + 1;
    CHECK(sizeof buffer == 112 && fibonacci(ten) == Limits::most && primes.values[ten * 4 - 1] == 173 && *tenth == 29);
    CHECK((Ratio(ten, 4) + local).top == 4 && Primes<5>().values[ten - 6] == 11 && dynamic_earlier == 5);
    constexpr double folded = root(10);
    CHECK(root(ten) == folded);
    switch (hash(names[ten - 9])) {
    case hash("a"): return 1;
    case hash("bc"): return 0;
    }
    return 2;
}
