// <codecvt>: conversions between UTF-8, UTF-16 and UTF-32, and invalid input.
#include <codecvt>
#include <cstdio>
#include <locale>
#include <stdexcept>
using namespace std;
template <class S> void show(const S &s) {
  for (make_unsigned_t<typename S::value_type> c : s) printf("%x ", unsigned(c));
  puts("");
}
int main() {
  string text = u8"a\u00e9\u20ac\U0001F600";
  show(text);
  wstring_convert<codecvt_utf8<char32_t>, char32_t> to32;
  show(to32.from_bytes(text));
  wstring_convert<codecvt_utf8_utf16<char16_t>, char16_t> to16;
  auto u = to16.from_bytes(text);
  show(u);
  printf("%d\n", to16.to_bytes(u) == text);
  show(wstring_convert<codecvt_utf16<wchar_t>>().to_bytes(L"\u20ac"));
  try {
    to32.from_bytes("\xff\xff");
  } catch (const range_error &) {
    puts("invalid");
  }
}
