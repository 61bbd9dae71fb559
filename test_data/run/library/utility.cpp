// <utility>: pair, move, forward, swap, exchange, as_const and integer sequences.
#include <cstdio>
#include <tuple>
#include <utility>
void kind(int &) { puts("lvalue"); }
void kind(const int &) { puts("const"); }
void kind(int &&) { puts("rvalue"); }
template <class T> void relay(T &&x) { kind(std::forward<T>(x)); }
template <size_t... I> void squares(std::index_sequence<I...>) {
  (printf("%zu ", I * I), ...);
  puts("");
}
int main() {
  int n = 1;
  relay(n);
  relay(std::move(n));
  relay(std::as_const(n));
  squares(std::make_index_sequence<7>());
  int a = 0, b = 1;
  for (int i = 0; i < 10; i++) a = std::exchange(b, a + b);
  int x[] = {1, 2}, y[] = {3, 4};
  std::swap(x, y);
  std::pair p{a, 'k'};
  auto q = std::make_pair(b, 'a');
  p.swap(q);
  printf("%d %d %c %d\n", x[1], p.first, std::get<char>(p), p > q);
  std::pair<std::pair<int, int>, long> z(std::piecewise_construct, std::tuple(1, 2), std::tuple());
  printf("%d %ld %zu\n", z.first.second, z.second, sizeof(std::declval<short>() + 'a'));
}
