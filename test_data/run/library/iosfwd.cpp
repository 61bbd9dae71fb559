// <iosfwd>: declaring with the stream types before their definitions are seen.
#include <iosfwd>
struct Money {
  int cents;
};
std::ostream &operator<<(std::ostream &, Money);
std::istream &operator>>(std::istream &, Money &);
struct Log {
  std::ostream *sink;
  std::ofstream *file;
  void copy(std::stringstream &) const;
};
#include <iostream>
#include <sstream>
std::ostream &operator<<(std::ostream &o, Money m) { return o << m.cents / 100 << '.' << m.cents % 100; }
std::istream &operator>>(std::istream &i, Money &m) { return i >> m.cents; }
void Log::copy(std::stringstream &s) const {
  for (Money m; s >> m;) *sink << m << '\n';
}
int main() {
  std::stringstream s("1250 99");
  Log{&std::cout, nullptr}.copy(s);
  std::streampos p = 10;
  p += 5;
  std::cout << p - std::streampos(3) << '\n';
}
