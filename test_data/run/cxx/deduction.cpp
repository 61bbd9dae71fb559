// Class template argument deduction, structured bindings, anonymous unions and literal operators.
#include <assert.h>
#include <initializer_list>
#include <stddef.h>

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

template <class T, class U = int> struct Box {
  using Value = T;
  Box(const Value &value) : value(value) {}
  Box(std::initializer_list<T> all, U) : value(*all.begin()) {}
  template <class Other> Box(T value, Other *, U) : value(value) {}
  T value;
};
Box(const char *) -> Box<long>;
template <class T, int N> struct Row { T all[N]; };
template <class T, class... U> Row(T, U...) -> Row<T, 1 + sizeof...(U)>;

struct Pair { int first; unsigned second : 3; };
struct Indexed {
  int base;
  template <size_t I> int get() const { return base + I; }
};
namespace std {
template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
template <> struct tuple_size<Indexed> { static constexpr size_t value = 2; };
template <size_t I> struct tuple_element<I, Indexed> { using type = int; };
}

constexpr unsigned long long operator""_k(unsigned long long n) { return n * 1000; }
constexpr long double operator""_k(long double n) { return n * 1000; }
constexpr size_t operator""_length(const char *, size_t length) { return length; }
constexpr char operator""_first(const char *digits) { return digits[0]; }
template <char... Digits> constexpr int operator""_digits() { return sizeof...(Digits); }
static_assert(2_k == 2000 && 1.5_k == 1500 && "ab" "c"_length == 3 && 42_first == '4' && 0x1f_digits == 4);

auto [near, far] = Indexed{20};
int ends[] = {1, 9};
auto &[front, back] = ends;
namespace inner { const auto [only] = Row{7}; }
static_assert(same<decltype(far), int> && same<decltype(inner::only), const int[1]>);
template <class... T> int accumulate(int total, T... more) { return (total += ... += more); }

int main() {
  back = 4;
  assert(near + far == 41 && front + ends[1] == 5 && inner::only[0] == 7 && accumulate(1, 2, 3) == 6);
  Box plain(1.5);
  Box copy = plain;
  const Box listed({1, 2}, 'c');
  static_assert(same<decltype(plain), Box<double>> && same<decltype(copy), Box<double>>);
  static_assert(same<decltype(listed), const Box<int, char>> && same<decltype(Box(1, &plain, 2u)), Box<int, unsigned>>);
  Row row{1, 2, 3};
  static_assert(same<decltype(row), Row<int, 3>>);

  auto [x, y, z] = row.all;
  auto &[rx, ry, rz] = row.all;
  ry = 7;
  assert(x + y + z == 6 && row.all[1] == 7);
  Pair pairs[] = {{1, 2}, {3, 4}};
  for (auto &[first, second] : pairs) second += first;
  const auto [first, second] = pairs[1];
  static_assert(same<decltype(first), const int>);
  assert(first == 3 && second == 7);
  auto [low, high] = Indexed{5};
  assert([=] { return low + high; }() == 11);
  int sum = 0;
  for (int n : {1, 2, 3}) sum += n;
  union { int whole; char bytes[4]; };
  whole = sum;
  assert(bytes[0] == 6);
}
