// What a name means depends on where it is written, although nothing is checked in order.
#include "../check.h"
#include <type_traits>

namespace ordinary {
int chosen(long) { return 1; }
template <class T> int call(T value) { return chosen(value); }
int chosen(int) { return 2; }

namespace source { int imported(long) { return 1; } }
using source::imported;
namespace source { int imported(int) { return 2; } }
}

namespace by_arguments {
struct Tag {};
template <class T> int call(T value) { return found_late(value); }
int result = call(Tag{});
int found_late(Tag) { return 7; }

template <class T> struct Owner {
    T *pointer = nullptr;
    ~Owner() { static_assert(sizeof(T) == 4); }
};
struct Hidden;
Owner<Hidden> owner;
struct Hidden { int value; };
}

struct Base {};
struct Derived;
int kind(void *) { return 1; }
int kind(Base *) { return 2; }
int before(Derived *pointer) { return kind(pointer); }
struct Derived : Base {};
struct Later;
int in_initializer = kind((Later *)nullptr);
struct Later : Base {};
int after(Derived *pointer) { return kind(pointer); }

template <class T> struct Reader { using type = typename T::early; };
template <class T> struct HalfBuilt {
    using early = T;
    typename Reader<HalfBuilt>::type late;
};

template <class T> struct List { T *first; using reference = T &; };
struct Tree { List<Tree> children; };

struct Wrapped {
    template <class T, class = std::enable_if_t<std::is_copy_constructible<T>::value>> Wrapped(const T &) {}
};
struct Cyclic {
    Cyclic(Wrapped);
    Cyclic(const Cyclic &);
};
static_assert(std::is_copy_constructible<Cyclic>::value && std::is_convertible<Cyclic, Wrapped>::value);

template <int N> struct Depth {};
constexpr int descend(Depth<0>) { return 0; }
template <int N> constexpr auto descend(Depth<N>) -> decltype(descend(Depth<N - 1>{})) { return descend(Depth<N - 1>{}) + 1; }
static_assert(descend(Depth<4>{}) == 4);

int grown(int, int) { return 1; }
int grown(long) { return 2; }
int without_default = grown(0);
int grown(int, int = 0);
extern int bounded[];
static_assert(std::is_same_v<decltype(bounded), int[]>);
int bounded[3];
static_assert(std::is_same_v<decltype(bounded), int[3]>);
template <class T> struct Guided { Guided(T) {} };
static_assert(std::is_same_v<decltype(Guided(1)), Guided<int>>);
Guided(int) -> Guided<long>;
static_assert(std::is_same_v<decltype(Guided(1)), Guided<long>>);

int befriended(long) { return 1; }
struct Host { friend int befriended(int); };
int before_redeclaration() { return befriended(0); }
int befriended(int) { return 2; }

struct Key { friend int injected(Key); };
template <class T> struct Injector { friend int injected(Key) { return sizeof(T); } };
Injector<short> injector;

void set_packing() {
#pragma pack(push, 1)
}
struct Packed { char a; int b; };
template <class T> struct PackedTemplate { char a; T b; };
#pragma pack(pop)
static_assert(sizeof(Packed) == 5 && sizeof(PackedTemplate<int>) == 5);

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
    CHECK(ordinary::imported(1) == 1 && in_initializer == 1 && sizeof(Tree) == 8);
    CHECK(without_default == 2 && grown(0) == 1 && before_redeclaration() == 1 && befriended(0) == 2);
    CHECK(injected(Key{}) == 2);
    CHECK(sizeof(HalfBuilt<short>) == 2 && factorial(5) == 120);
    CHECK(Dependent<int>().plain() == 1 && Dependent<int>().member() == 2);
}
