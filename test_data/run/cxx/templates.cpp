// Function and class templates, and deduction.
#include "../check.h"

template <typename T> T larger(T a, T b) { return a < b ? b : a; }
template <typename To, typename From> To as(From value) { return static_cast<To>(value); }
template <typename T, int N> constexpr int count(const T (&)[N]) { return N; }
template <typename A, typename B> auto product(A a, B b) -> decltype(a * b) { return a * b; }
template <typename T> auto halved(T value) { return value / 2; }
template <typename R, typename A> R call(R (*function)(A), A argument) { return function(argument); }
template <typename T> int next() { static int n; return ++n; }
template <typename T> constexpr T pi = T(3.14159265358979323846);

template <typename T, int Capacity = 4> class Stack {
    T items[Capacity];
    int length = 0;

public:
    using value_type = T;
    static int pushes;
    struct Mark { int length; };

    Stack() = default;
    template <typename U, int N> Stack(const Stack<U, N> &other) {
        for (int i = 0; i < other.size(); i++) push(other[i]);
    }
    Stack &push(const T &item);
    int size() const { return length; }
    const T &operator[](int i) const { return items[i]; }
    Mark mark() const { return {length}; }
    template <typename U> U top_as() const;
    void never_instantiated() { T::missing(); }
    friend bool operator==(const Stack &a, const Stack &b) { return a.length == b.length; }
};

template <typename T, int Capacity> int Stack<T, Capacity>::pushes = 0;

template <typename T, int Capacity> Stack<T, Capacity> &Stack<T, Capacity>::push(const T &item) {
    pushes++;
    items[length++] = item;
    return *this;
}

template <typename T, int Capacity> template <typename U> U Stack<T, Capacity>::top_as() const {
    return U(items[length - 1]);
}

template <typename T> using Couple = Stack<T, 2>;
template <typename C> typename C::value_type bottom(const C &container) { return container[0]; }
template <typename C> int top(const C &container) { return container.template top_as<int>(); }
template <template <typename, int> class C, typename T, int N> int capacity(const C<T, N> &) { return N; }

template <typename T> struct Counting : Stack<T> {
    int twice() const { return 2 * this->size(); }
};

template <typename Derived> struct Shape {
    int doubled_area() const { return 2 * static_cast<const Derived *>(this)->area(); }
};
struct Square : Shape<Square> {
    int side = 3;
    int area() const { return side * side; }
};

template <typename T> int late_lookup(T value) { return describe(value); }
int describe(Square) { return 4; }
template long larger<long>(long, long);

int main() {
    short shorts[5];
    CHECK(larger(1, 2) == 2 && larger<double>(1, 2.5) == 2.5 && as<char>(65.5) == 'A' && count(shorts) == 5 && count("ab") == 3);
    CHECK(product(2, 1.5f) == 3 && halved(5) == 2 && halved(5.0) == 2.5 && call(halved<int>, 8) == 4 && pi<int> == 3);
    CHECK(next<int>() == 1 && next<int>() == 2 && next<char>() == 1);

    Couple<double> reals;
    reals.push(1.5).push(2.5);
    Stack<int> ints = reals;
    Stack<Stack<int>, 1> nested;
    Stack<int>::Mark mark = nested.push(ints)[0].mark();
    CHECK(bottom(reals) == 1.5 && bottom(ints) == 1 && top(reals) == 2 && mark.length == 2 && nested[0] == ints);
    CHECK(capacity(reals) == 2 && capacity(ints) == 4 && Stack<int>::pushes == 2 && Stack<int, 9>::pushes == 0);

    Counting<char> letters;
    letters.push('a');
    CHECK(letters.twice() == 2 && capacity(letters) == 4 && Square().doubled_area() == 18 && late_lookup(Square()) == 4);
}
