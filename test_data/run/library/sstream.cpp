// <sstream>: formatting into strings, parsing fields, seeking, failure states and moves.
#include <iostream>
#include <sstream>
int main() {
  std::ostringstream o;
  o << "id=" << 17 << ";ratio=" << 0.75 << ";mask=" << std::hex << 255;
  std::istringstream fields(o.str());
  for (std::string f; std::getline(fields, f, ';');) std::cout << '[' << f << "]\n";
  std::istringstream in("ada 36 1.68 x");
  std::string name;
  int age, bad = 5;
  double height;
  in >> name >> age >> height;
  std::cout << name << '/' << age << '/' << height << '\n';
  in >> bad;
  std::cout << in.fail() << bad;
  in.clear();
  in >> name;
  std::cout << name << in.eof() << '\n';
  std::stringstream s;
  s << "0123456789";
  s.seekp(2);
  s << "ab";
  s.seekg(1);
  s >> name;
  std::cout << name << ' ' << s.str() << '\n';
  std::ostringstream tail("start", std::ios::ate);
  tail << "+end";
  auto moved = std::move(tail);
  moved << '!';
  std::cout << moved.str() << '\n';
  std::wostringstream w;
  w << L"n=" << 1234;
  std::cout << w.str().size() << '\n';
}
