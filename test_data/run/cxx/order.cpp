// What a name means depends on where it is written, although nothing is checked in order.
#include "../check.h"

namespace ordinary {
int chosen(long) { return 1; }
template <class T> int call(T value) { return chosen(value); }
int chosen(int) { return 2; }
}

namespace by_arguments {
struct Tag {};
template <class T> int call(T value) { return found_late(value); }
int result = call(Tag{});
int found_late(Tag) { return 7; }
}

struct Base {};
struct Derived;
int kind(void *) { return 1; }
int kind(Base *) { return 2; }
int before(Derived *pointer) { return kind(pointer); }
struct Derived : Base {};
int after(Derived *pointer) { return kind(pointer); }

template <class T> struct Reader { using type = typename T::early; };
template <class T> struct HalfBuilt {
    using early = T;
    typename Reader<HalfBuilt>::type late;
};

int which() { return 1; }
template <class T> struct Hides { int which() { return 2; } };
template <class T> struct Dependent : Hides<T> {
    int plain() { return which(); }
    int member() { return this->which(); }
};

auto factorial(int n) {
    if (n < 2) return 1;
    return n * factorial(n - 1);
}

int main() {
    CHECK(ordinary::call(1) == 1 && by_arguments::result == 7);
    CHECK(before(nullptr) == 1 && after(nullptr) == 2);
    CHECK(sizeof(HalfBuilt<short>) == 2 && factorial(5) == 120);
    CHECK(Dependent<int>().plain() == 1 && Dependent<int>().member() == 2);
}
