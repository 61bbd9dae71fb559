// <iomanip>: widths, fills, precision, bases, quoting, times and money.
#include <ctime>
#include <iomanip>
#include <iostream>
#include <sstream>
using namespace std;
int main() {
  cout << setw(8) << 42 << '|' << left << setw(8) << "ab" << '|' << internal << setfill('0') << setw(7) << -5;
  cout << right << setfill('.') << '\n' << setprecision(3) << 3.14159 << fixed << setw(12) << 2.71828 << '\n';
  cout << scientific << 12345.678 << defaultfloat << ' ' << setbase(16) << setiosflags(ios::showbase) << 255;
  cout << resetiosflags(ios::showbase) << ' ' << setbase(8) << 64 << setbase(10) << '\n';
  stringstream s;
  s << quoted("say \"hi\" now");
  string back;
  s >> quoted(back);
  cout << s.str() << ' ' << back << '\n';
  tm t{};
  istringstream("2021-03-14 15:09") >> get_time(&t, "%Y-%m-%d %H:%M");
  cout << put_time(&t, "%d/%m/%Y at %H.%M") << ' ' << put_money(12345.L) << '\n';
}
