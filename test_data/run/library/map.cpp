// <map>: lookup, bounds, C++17 insertion, node handles, transparent comparison and multimap.
#include <cstdio>
#include <map>
#include <string>
template <class M> void show(const M &m) {
  for (auto &[k, v] : m) printf("%s=%d ", k.c_str(), v);
  puts("");
}
int main() {
  std::map<std::string, int, std::less<>> m, other{{"fig", 7}, {"lime", 8}};
  for (auto w : {"pear", "fig", "apple", "fig", "plum", "pear", "fig"}) m[w]++;
  auto [it, fresh] = m.try_emplace("fig", 99);
  printf("%d %d\n", it->second, fresh);
  m.insert_or_assign("plum", 5);
  m.emplace("kiwi", 4);
  m.insert({"date", 6});
  show(m);
  auto node = m.extract("apple");
  node.key() = "quince";
  m.insert(std::move(node));
  m.merge(other);
  show(m);
  show(other);
  printf("%s %d %zu\n", m.lower_bound("g")->first.c_str(), m.at("fig"), m.count("x"));
  for (auto i = m.begin(); i != m.end();) i = i->second % 2 ? m.erase(i) : std::next(i);
  show(m);
  auto copy = m;
  printf("%d %s\n", copy == m, copy.rbegin()->first.c_str());
  std::multimap<int, char, std::greater<int>> mm{{1, 'a'}, {2, 'b'}, {1, 'c'}, {3, 'd'}, {1, 'e'}};
  for (auto [i, end] = mm.equal_range(1); i != end; ++i) putchar(i->second);
  printf(" %c\n", mm.begin()->second);
}
