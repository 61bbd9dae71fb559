// Parameter packs, folds and forwarding.
#include "../check.h"

template <typename T> struct plain { using type = T; };
template <typename T> struct plain<T &> { using type = T; };
template <typename T> T &&forward(typename plain<T>::type &value) { return static_cast<T &&>(value); }

int digits() { return 0; }
template <typename First, typename... Rest> int digits(First first, Rest... rest) { return first + 10 * digits(rest...); }
template <typename... T> constexpr int bytes() { return (0 + ... + sizeof(T)); }
template <typename... T> int from_left(T... values) { return (... - values); }
template <typename... T> int from_right(T... values) { return (values - ...); }
template <typename... T> bool all(T... values) { return (values && ...); }
template <typename... T> void bump(T &...values) { (++values, ...); }

template <int... N> int nth_square(int i) {
    const int squares[sizeof...(N)] = {N * N...};
    return squares[i];
}

int category(int &) { return 1; }
int category(const int &) { return 2; }
int category(int &&) { return 3; }
template <typename... T> int categories(T &&...values) { return digits(category(forward<T>(values))...); }

struct Point {
    int x, y;
    Point(int x = 0, int y = 0) : x(x), y(y) {}
};
template <typename T, typename... A> T make(A &&...args) { return T(forward<A>(args)...); }

template <typename... T> struct Tuple {};
template <typename Head, typename... Tail> struct Tuple<Head, Tail...> : Tuple<Tail...> {
    Head head;
    Tuple(Head head, Tail... tail) : Tuple<Tail...>(tail...), head(head) {}
};

template <int I, typename Head, typename... Tail> auto &get(Tuple<Head, Tail...> &tuple) {
    if constexpr (I == 0) return tuple.head;
    else return get<I - 1>(static_cast<Tuple<Tail...> &>(tuple));
}

template <int... I> struct Indices {};
template <int N, int... I> struct Upto : Upto<N - 1, N - 1, I...> {};
template <int... I> struct Upto<0, I...> { using type = Indices<I...>; };
template <typename T, int... I> int unpack(T &tuple, Indices<I...>) { return digits(get<I>(tuple)...); }

int main() {
    static_assert(bytes<>() == 0 && bytes<char, double, short>() == 11);
    CHECK(digits(1, '\2', 3L) == 321 && from_left(10, 3, 2) == 5 && from_right(10, 3, 2) == 9 && all() && !all(1, 0.0));
    int n = 1;
    double real = 0.5;
    const int fixed = 0;
    bump(n, real);
    CHECK(n == 2 && real == 1.5 && nth_square<2, 3, 4>(1) == 9 && categories(n, fixed, 5) == 321);
    CHECK(make<Point>().x == 0 && make<Point>(n, 7).y == 7 && make<int>() == 0);

    Tuple<int, char, long> tuple(1, 2, 3);
    get<1>(tuple) = 5;
    CHECK(unpack(tuple, Upto<3>::type()) == 351 && sizeof get<2>(tuple) == 8);
}
