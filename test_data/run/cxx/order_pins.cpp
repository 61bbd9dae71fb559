// A substitution sees only what is declared where it happens, and a class specialization keeps its first answer.
#include <type_traits>

template <class T, class = void> struct has : std::false_type {};
template <class T> struct has<T, std::void_t<typename T::tag>> : std::true_type {};
template <class T, int = 0, class = void> struct done : std::false_type {};
template <class T, int use> struct done<T, use, decltype(void(sizeof(T)))> : std::true_type {};

namespace crtp {
template <class D> struct Base { std::conditional_t<has<D>::value, long, char> member; };
struct Derived : Base<Derived> { using tag = int; };
static_assert(sizeof(Derived) == 1 && !has<Derived>::value);

template <class D> struct Sized { char member[done<D>::value ? 2 : 3]; };
template <class T> struct Generic : Sized<Generic<T>> {};
static_assert(sizeof(Generic<int>) == 3);

// Nothing needs this member before the class is complete, but it is instantiated with the rest.
template <class D> struct Unused { using type = std::bool_constant<has<D>::value>; };
struct Late : Unused<Late> { using tag = int; };
static_assert(!Late::type::value);

struct HalfWay {
    using tag = int;
    static_assert(has<HalfWay>::value && !done<HalfWay>::value);
};
}

namespace sticky {
struct Class;
bool early = done<Class>::value;
bool in_body() { return done<Class, 1>::value; }
struct Class {};
static_assert(!done<Class>::value && !done<Class, 1>::value && done<Class, 2>::value);
}

namespace lazy {
template <class D> struct Base {
    static constexpr bool value = has<D>::value;
    void quiet() noexcept(has<D>::value);
    static constexpr bool given(bool value = has<D>::value) { return value; }
};
struct Derived : Base<Derived> { using tag = int; };
static_assert(Derived::value && noexcept(Derived().quiet()) && Derived::given());
}

namespace signatures {
struct Class {};
template <class T> constexpr auto probe(T value, int) -> decltype(late(value), true) { return true; }
template <class T> constexpr bool probe(T, long) { return false; }
template <class T> struct callable : std::bool_constant<probe(T{}, 0)> {};

static_assert(!probe(Class{}, 0) && !callable<Class>::value);
void late(Class);
static_assert(probe(Class{}, 0) && !callable<Class>::value);
}

struct Outer {
    struct Inner { int value = 1; };
    static constexpr bool inside = std::is_default_constructible<Inner>::value;
};
static_assert(!Outer::inside && Outer::Inner().value == 1);

int main() { return sticky::early || sticky::in_body(); }
