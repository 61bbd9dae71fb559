// <tuple>: access, ties, concatenation, apply, comparison and structured bindings.
#include <cstdio>
#include <string>
#include <tuple>
std::tuple<int, int, std::string> divide(int a, int b) { return {a / b, a % b, "ok"}; }
struct Box {
  int w, h;
  Box(int a, int b) : w(a), h(b) {}
};
int main() {
  auto [q, r, note] = divide(17, 5);
  printf("%d %d %s\n", q, r, note.c_str());
  std::tie(q, std::ignore, note) = divide(90, 7);
  std::tie(q, r) = std::make_tuple(r, q);
  std::tuple t{1, 2.5, 'c'};
  std::get<double>(t) *= 2;
  std::get<0>(t) += q;
  auto all = std::tuple_cat(t, std::make_pair(4L, 5.f), std::tie(r));
  std::get<5>(all) = 40;
  std::apply([](auto... x) { (printf("%g ", double(x)), ...); }, all);
  printf("%zu %zu %d\n", std::tuple_size_v<decltype(all)>, sizeof(std::tuple_element_t<2, decltype(t)>), r);
  auto box = std::make_from_tuple<Box>(std::forward_as_tuple(6, 7));
  printf("%d %d %d\n", box.w * box.h, divide(7, 2) < divide(11, 3), t == std::make_tuple(3, 5, 99));
}
