// <unordered_map>: counting, user hashes, rehashing, node handles and unordered_multimap.
#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>
struct Cell {
  int x, y;
  bool operator==(Cell o) const { return x == o.x && y == o.y; }
};
template <> struct std::hash<Cell> {
  size_t operator()(Cell c) const noexcept { return c.x * 31u + c.y; }
};
int main() {
  std::unordered_map<std::string, int> m{{"zero", 0}};
  for (auto w : {"to", "be", "or", "not", "to", "be"}) ++m[w];
  m.try_emplace("to", 9);
  m.insert_or_assign("or", 7);
  m.erase("zero");
  auto n = m.extract("not");
  n.key() = "never";
  m.insert(std::move(n));
  for (auto &[k, v] : std::map<std::string, int>(m.begin(), m.end())) printf("%s=%d\n", k.c_str(), v);
  std::unordered_map<Cell, long> g;
  for (int i = 0; i < 1000; i++) g[{i % 17, i % 13}] += i;
  auto copy = g;
  copy.rehash(2000);
  printf("%zu %ld %d\n", g.size(), g.at({3, 4}), copy == g);
  std::unordered_multimap<int, int> mm{{1, 10}, {2, 20}, {1, 30}};
  int sum = 0;
  for (auto [i, end] = mm.equal_range(1); i != end; ++i) sum += i->second;
  printf("%d %zu %d\n", sum, mm.count(1), mm.find(3) == mm.end());
}
