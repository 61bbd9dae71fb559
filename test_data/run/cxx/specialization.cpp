// Specializations, partial ordering, and substitution failures.
#include "../check.h"

template <bool Holds, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { typedef T type; };
template <typename A, typename B> struct same { static const bool value = false; };
template <typename A> struct same<A, A> { static const bool value = true; };
template <typename...> using void_t = void;
template <typename T> T &&declval();

template <typename T> struct Kind { enum { value = 0 }; };
template <> struct Kind<int> { enum { value = 1 }; };
template <typename T> struct Kind<T *> { enum { value = 10 + Kind<T>::value }; };
template <typename T> struct Kind<const T *> { enum { value = 20 }; };
template <typename T, unsigned long N> struct Kind<T[N]> { enum { value = 100 * N }; };
template <typename R, typename A> struct Kind<R(A)> { enum { value = 30 }; };
template <typename T> struct Kind<T &> : Kind<T> {};
static_assert(Kind<char>::value == 0 && Kind<int **>::value == 21 && Kind<const int *>::value == 20);
static_assert(Kind<int[3]>::value == 300 && Kind<void(int)>::value == 30 && Kind<int &>::value == 1);

template <int N> struct Factorial { static constexpr long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static constexpr long value = 1; };

template <typename T> int ordered(T) { return 1; }
template <typename T> int ordered(T *) { return 2; }
template <typename T> int ordered(const T *) { return 3; }
template <> int ordered(char) { return 4; }
int ordered(long) { return 5; }

template <typename T> struct Codec { static int id() { return 0; } };
template <> int Codec<float>::id() { return 1; }

template <typename T> typename enable_if<sizeof(T) <= 4, int>::type width(T) { return 32; }
template <typename T> typename enable_if<(sizeof(T) > 4), int>::type width(T) { return 64; }
template <typename T, typename enable_if<same<T, bool>::value, int>::type = 0> int truth(T) { return 1; }
template <typename T, typename enable_if<!same<T, bool>::value, int>::type = 0> int truth(T) { return 0; }

struct Sized { using unit = char; int size() const { return 6; } };
template <typename T> auto size_of(const T &object, int) -> decltype(object.size()) { return object.size(); }
template <typename T> int size_of(const T &, long) { return -1; }
template <typename T, typename = void> struct has_unit { static constexpr bool value = false; };
template <typename T> struct has_unit<T, void_t<typename T::unit>> { static constexpr bool value = true; };
static_assert(has_unit<Sized>::value && !has_unit<int>::value && same<decltype(declval<Sized>().size()), int>::value);

template <typename T> int measure(T object) {
    if constexpr (has_unit<T>::value) return object.size();
    else return object;
}

int main() {
    int n = 0;
    const int fixed = 0;
    const long &bound = Factorial<15>::value;
    CHECK(bound == 1307674368000 && Codec<int>::id() == 0 && Codec<float>::id() == 1);
    CHECK(ordered(n) == 1 && ordered(&n) == 2 && ordered(&fixed) == 3 && ordered('c') == 4 && ordered(1L) == 5 && ordered<>(1L) == 1);
    CHECK(width('c') == 32 && width(1.0) == 64 && truth(true) == 1 && truth(1) == 0);
    CHECK(size_of(Sized(), 0) == 6 && size_of(n, 0) == -1 && measure(Sized()) == 6 && measure(8) == 8);
}
