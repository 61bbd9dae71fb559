// <numeric>: folds, scans, differences, inner products, gcd and lcm.
#include <cstdio>
#include <functional>
#include <numeric>
#include <string>
int main() {
  int a[8], o[8], *e = a + 8;
  std::iota(a, e, 1);
  auto show = [&] {
    for (int x : o) printf("%4d", x);
  };
  printf("%d %d %d\n", std::accumulate(a, e, 0), std::reduce(a, e, 1, std::multiplies<>()),
         std::inner_product(a, e, a, 0));
  puts(std::accumulate(a, e, std::string(">"), [](auto s, int x) { return s + char('a' + x); }).c_str());
  std::partial_sum(a, e, o);
  show();
  std::adjacent_difference(o, o + 8, o);
  show();
  puts("");
  std::exclusive_scan(a, e, o, 100);
  show();
  std::inclusive_scan(a, e, o, std::bit_xor<>());
  show();
  printf("\n%g\n", std::transform_reduce(a, e, 0.0, std::plus<>(), [](int x) { return x / 8.0; }));
  constexpr auto g = std::gcd(-84, 36L);
  printf("%ld %d\n", g, std::lcm(21, 6));
}
