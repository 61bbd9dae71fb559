// <locale>: classic facets, replaced punctuation and a user-defined facet.
#include <iostream>
#include <locale>
#include <sstream>
using namespace std;
struct Punct : numpunct<char> {
  char do_thousands_sep() const override { return '.'; }
  char do_decimal_point() const override { return ','; }
  string do_grouping() const override { return "\3"; }
  string do_truename() const override { return "ja"; }
};
struct Unit : locale::facet {
  static inline locale::id id;
  const char *name = "metres";
};
int main() {
  const locale &c = locale::classic();
  locale mine(locale(c, new Punct), new Unit);
  string s = "Mixed 1";
  use_facet<ctype<char>>(c).toupper(s.data(), s.data() + s.size());
  cout << c.name() << ' ' << s << ' ' << isalpha('x', c) << isspace('x', c) << c(s, string("N")) << '\n';
  cout.imbue(mine);
  cout << 1234567 << ' ' << 1234.5 << ' ' << boolalpha << true << '\n';
  istringstream in("9.876,25");
  in.imbue(mine);
  double d;
  in >> d;
  cout.imbue(c);
  cout << d << ' ' << has_facet<Unit>(c) << ' ' << use_facet<Unit>(mine).name << '\n';
}
