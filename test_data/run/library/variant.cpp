// <variant>: alternatives, visiting one and two variants, access and comparison.
#include <cstdio>
#include <string>
#include <variant>
#include <vector>
template <class... F> struct Cases : F... {
  using F::operator()...;
};
template <class... F> Cases(F...) -> Cases<F...>;
using Value = std::variant<std::monostate, int, double, std::string>;
int main() {
  std::vector<Value> all{{}, 7, 2.5, std::string("text")};
  for (auto &v : all)
    std::visit(Cases{[](std::monostate) { puts("none"); }, [](const std::string &s) { puts(s.c_str()); },
                     [](auto n) { printf("%g\n", n * 2.0); }},
               v);
  Value v = all[3];
  std::get<std::string>(v) += "s";
  printf("%zu %d %d\n", v.index(), v > all[3], v == all[1]);
  v.emplace<1>(4);
  v.swap(all[2]);
  if (auto *d = std::get_if<double>(&v)) printf("%g\n", *d);
  try {
    std::get<int>(v);
  } catch (const std::bad_variant_access &) {
    puts("wrong alternative");
  }
  constexpr std::variant<char, long> a = 'a', b = 5L;
  static_assert(std::holds_alternative<long>(b));
  printf("%zu %zu\n", std::visit([](auto x, auto y) { return sizeof x * 10 + sizeof y; }, a, b),
         std::variant_size_v<Value>);
}
