// <optional>: absent values, in-place construction, lifetimes, comparison and constexpr use.
#include <cstdio>
#include <optional>
#include <string>
constexpr std::optional<int> half(int n) {
  if (n % 2) return std::nullopt;
  return n / 2;
}
struct Loud {
  int n;
  Loud(int i) : n(i) { printf("+%d ", n); }
  ~Loud() { printf("-%d ", n); }
};
int main() {
  static_assert(*half(8) == 4 && !half(3));
  for (int n = 24; auto h = half(n); n = *h) printf("%d ", h.value());
  printf("%d %d %d\n", half(5).value_or(-1), half(5) < half(0), half(6) == 3);
  {
    std::optional<Loud> l(std::in_place, 1);
    l.emplace(2);
    l.reset();
    l.emplace(3);
  }
  puts("");
  auto s = std::make_optional<std::string>(20, 'x');
  std::optional<std::string> t;
  t.swap(s);
  s = "short";
  printf("%zu %s %d\n", t->size(), s->c_str(), s < t);
  t = {};
  try {
    t.value();
  } catch (const std::bad_optional_access &) {
    printf("empty %d\n", t.has_value());
  }
}
