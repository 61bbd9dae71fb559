// <iostream>: the standard streams, built-in and user inserters, and reading from a redirected cin.
#include <iostream>
#include <sstream>
#include <string>
struct Point {
  int x, y;
};
std::ostream &operator<<(std::ostream &o, Point p) { return o << '(' << p.x << ", " << p.y << ')'; }
struct Banner {
  Banner() { std::cout << "before\n"; }
  ~Banner() { std::cout << "after\n"; }
} banner;
int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  std::cout << 42 << ' ' << -7LL << ' ' << 3u << ' ' << 2.5f << ' ' << 1e100 << ' ' << 0.125L << std::endl;
  std::cout << true << std::boolalpha << ' ' << false << ' ' << Point{3, -4} << '\n';
  std::istringstream in("3 10 20 30\nthe rest of it\n");
  auto *old = std::cin.rdbuf(in.rdbuf());
  int n, sum = 0;
  std::cin >> n;
  for (int v; n-- && std::cin >> v;) sum += v;
  std::string line;
  std::getline(std::cin >> std::ws, line);
  std::cout << sum << " [" << line << "] " << bool(std::cin >> n) << '\n';
  std::cin.rdbuf(old);
  old = std::cerr.rdbuf(std::cout.rdbuf());
  std::cerr << "through cerr\n";
  std::cerr.rdbuf(old);
}
