// <charconv>: integers in several bases, floating-point round trips and errors.
#include <charconv>
#include <cstdio>
#include <cstring>
template <class... A> void put(A... a) {
  char b[70];
  auto r = std::to_chars(b, b + 70, a...);
  printf("%.*s\n", int(r.ptr - b), b);
}
template <class T, class... A> void get(const char *s, A... a) {
  T v{};
  auto [p, ec] = std::from_chars(s, s + strlen(s), v, a...);
  printf("%g %td %d %d\n", double(v), p - s, ec == std::errc(), ec == std::errc::result_out_of_range);
}
int main() {
  put(-12345);
  put(~0ULL);
  put(255, 2);
  put(48879, 16);
  put(1295L, 36);
  put(0.1 + 0.2);
  put(1e21f);
  put(3.14159, std::chars_format::fixed, 2);
  put(1234.5, std::chars_format::scientific);
  get<int>("-42px");
  get<unsigned>("fF", 16);
  get<signed char>("200");
  get<long>("x");
  get<double>("2.5e2;");
  char tiny[2];
  printf("%d\n", std::to_chars(tiny, tiny + 2, 100).ec == std::errc::value_too_large);
}
