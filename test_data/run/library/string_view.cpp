// <string_view>: splitting, trimming, searching, comparing and constexpr use.
#include <cstdio>
#include <string>
#include <string_view>
using namespace std::literals;
constexpr std::string_view trim(std::string_view s) {
  s.remove_prefix(s.find_first_not_of(' '));
  s.remove_suffix(s.size() - 1 - s.find_last_not_of(' '));
  return s;
}
int main() {
  static_assert(trim("  ab ") == "ab"sv);
  std::string text = " red , light green,blue ,";
  std::string_view rest = text;
  for (size_t at; (at = rest.find(',')) != rest.npos; rest = rest.substr(at + 1)) {
    auto word = trim(rest.substr(0, at));
    printf("[%.*s]", int(word.size()), word.data());
  }
  auto v = "abra\0cadabra"sv;
  char part[4] = {};
  v.copy(part, 3, 5);
  text = v.substr(8);
  printf("\n%zu %zu %s %s %d %d\n", v.size(), v.rfind("bra"), part, text.c_str(), v > text, rest.empty());
}
