// <ios>: format flags, state bits, exceptions, private storage and copyfmt.
#include <ios>
#include <iostream>
#include <sstream>
using namespace std;
const int slot = ios_base::xalloc();
ostream &numbered(ostream &o) { return o << ++o.iword(slot) << ": "; }
int main() {
  ios saved(nullptr);
  auto flags = cout.flags();
  cout << numbered << hex << showbase << uppercase << 255 << ' ' << oct << 8 << dec << showpos << ' ' << 5;
  cout.flags(flags);
  cout << '\n' << numbered << showpoint << 2.0 << ' ' << hexfloat << 0.75 << '\n';
  cout.flags(flags);
  saved.copyfmt(cout);
  cout.setf(ios::fixed, ios::floatfield);
  cout.precision(1);
  cout.fill('*');
  cout.width(8);
  cout << 2.26 << ' ';
  cout.copyfmt(saved);
  cout << 2.26 << '\n';
  istringstream in("x");
  in.setstate(ios::eofbit);
  cout << numbered << in.good() << in.eof() << in.bad();
  in.clear();
  in.exceptions(ios::failbit);
  try {
    int n;
    in >> n;
  } catch (const ios::failure &) {
    cout << ' ' << (in.rdstate() == ios::failbit) << '\n';
  }
}
