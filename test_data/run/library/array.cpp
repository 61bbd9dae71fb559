// <array>: constexpr tables, nesting, deduction, comparison and the tuple interface.
#include <array>
#include <cstdio>
#include <stdexcept>
constexpr auto factorials() {
  std::array<long, 10> a{1};
  for (size_t i = 1; i < a.size(); i++) a[i] = a[i - 1] * i;
  return a;
}
int main() {
  constexpr auto f = factorials();
  static_assert(f.back() == 362880);
  for (auto i = f.rbegin(); i != f.rend(); ++i) printf("%ld ", *i);
  std::array a{3, 1, 2};
  std::array<int, 3> b;
  b.fill(7);
  a.swap(b);
  auto [x, y, z] = b;
  printf("\n%d %d %d %d %d\n", x, y, z, b < a, std::get<1>(a));
  std::array<std::array<int, 2>, 2> m{{{1, 2}, {3, 4}}};
  printf("%d %zu %d\n", m[0][0] * m[1][1] - m[0][1] * m[1][0], sizeof m, std::array<int, 0>().empty());
  try {
    a.at(x) = 0;
  } catch (const std::out_of_range &) {
    puts("out of range");
  }
}
