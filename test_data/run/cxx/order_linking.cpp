// What is merged over all declarations, and what a program needs without naming it.
#include "../check.h"
#include <array>
#include <typeinfo>

int renamed(int);
int early() { return renamed(-3); }
int renamed(int) asm("abs");

namespace one { extern "C" int shared(); }
namespace two { extern "C" int shared() { return 4; } }

int hidden() {
    extern int defined_later;
    return defined_later;
}
int defined_later = 5;

int steps;
int step() { return ++steps; }
template <class T> struct Registered { static int number; };
template <class T> int Registered<T>::number = step();
template struct Registered<int>;
static int unnamed_first = step(), unnamed_second = step();
__attribute__((constructor)) static void before_main() { steps += 10; }

template <class T> struct Elsewhere {
    static constexpr int constant() { return 6; }
    static auto deduced() { return T(); }
};
extern template struct Elsewhere<long>;
static_assert(Elsewhere<long>::constant() == 6 && sizeof(Elsewhere<long>::deduced()) == 8);

struct Shape { virtual int sides() const = 0; };
template <int count> struct Polygon : Shape { int sides() const override { return count; } };

int main() {
    CHECK(early() == 3 && one::shared() == 4 && hidden() == 5);
    CHECK(steps == 13 && unnamed_second == unnamed_first + 1);

    int sum = 0;
    for (int each : {1, 2}) sum += each;
    auto [a, b] = std::array<int, 2>{3, 4};
    const Shape *shape = new Polygon<5>;
    CHECK(sum + a + b + shape->sides() == 15 && typeid(*shape) == typeid(Polygon<5>));
}
