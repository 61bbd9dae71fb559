// <string>: editing, searching, comparing, numeric conversions and wide strings.
#include <cstdio>
#include <stdexcept>
#include <string>
using namespace std::string_literals;
int main() {
  std::string s = "hello";
  s += ", ";
  s.append("world").push_back('!');
  s.insert(7, "wide and wonderful ");
  puts(s.c_str());
  s.replace(0, 5, "goodbye").erase(9, 9);
  puts(s.c_str());
  printf("%zu %zu %zu %d\n", s.find("wo"), s.rfind("wo"), s.find_first_not_of("dgo"), s.find('z') == s.npos);
  std::string t = std::move(s);
  s = t.substr(9, 6) + '-' + std::string(3, 'x');
  puts(s.data());
  printf("%d %d %zu\n", s > t, s.compare(0, 3, "won") == 0, "a\0b"s.size());
  size_t used;
  int n = std::stoi("  -42abc", &used);
  printf("%d %zu %llu %g\n", n, used, std::stoull("ff", nullptr, 16), std::stod("2.5e3"));
  puts((std::to_string(-1234567890123LL) + " " + std::to_string(0.5)).c_str());
  try {
    std::stoi("x");
  } catch (const std::invalid_argument &) {
    puts("not a number");
  }
  std::wstring w = L"wide" + std::to_wstring(12);
  std::u32string u = U"\U0001F600z"s + U'!';
  printf("%ls %zu %x %zu\n", w.c_str(), u.size(), unsigned(u[0]), u"\U0001F600"s.size());
}
