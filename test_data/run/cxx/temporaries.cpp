// Which temporaries a reference keeps alive, and which constructor a short list picks.
#include "../check.h"

#include <initializer_list>

int alive;
struct Counted {
    int member = 1, array[2] = {2, 3};
    Counted() { alive++; }
    ~Counted() { alive--; }
};
struct First { long padding; };
struct Derived : First, Counted {};

template <class T> T &&through_call(T &&value) { return static_cast<T &&>(value); }

#define KEEPS(count, ...) { [[maybe_unused]] auto &&reference = __VA_ARGS__; CHECK(alive == count); }

struct Tree {
    int children = -1;
    Tree(int) {}
    Tree(std::initializer_list<Tree> list) : children(list.size()) {}
};

constexpr int right_first() {
    int value = 1;
    value += (value = 10, 1);
    return value;
}
static_assert(right_first() == 11);

int main() {
    KEEPS(1, static_cast<int &&>(Counted().member))
    KEEPS(1, Counted().array[1])
    KEEPS(1, static_cast<const int &>(Counted().array[1]))
    KEEPS(1, Counted().*&Counted::member)
    KEEPS(1, static_cast<Counted &&>(Derived()))
    KEEPS(1, const_cast<Counted &&>(Counted()))
    KEEPS(0, *(Counted().array + 1))
    KEEPS(0, through_call(Counted()).member)
    CHECK(alive == 0);

    Tree leaf(0), empty{}, parent{leaf}, copy(leaf);
    CHECK(empty.children == 0 && parent.children == 1 && copy.children == -1);
}
