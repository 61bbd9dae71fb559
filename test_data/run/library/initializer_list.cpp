// <initializer_list>: constructor choice, nesting, deduction and the life of the backing array.
#include <cstdio>
#include <initializer_list>
struct Bag {
  Bag() { puts("default"); }
  Bag(int, int) { puts("two ints"); }
  Bag(std::initializer_list<int> l) { printf("list of %zu\n", l.size()); }
};
struct Loud {
  int n;
  Loud(int i) : n(i) { printf("+%d ", n); }
  ~Loud() { printf("-%d ", n); }
};
template <class T> constexpr T sum(std::initializer_list<T> l) {
  T s{};
  for (T x : l) s += x;
  return s;
}
int main() {
  Bag a{}, b(1, 2), c{1, 2}, d = {3};
  static_assert(sum({1, 2, 3}) == 6);
  auto halves = {0.5, 1.5};
  printf("%g %g\n", sum(halves), *std::begin(halves));
  std::initializer_list<std::initializer_list<int>> rows{{1}, {}, {2, 3, 4}};
  for (auto row : rows) printf("%zu:%d ", row.size(), sum(row));
  {
    std::initializer_list<Loud> l{1, 2, 3};
    auto alias = l;
    printf("[%d] ", alias.end()[-1].n);
  }
  puts("");
}
