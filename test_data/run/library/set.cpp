// <set>: ordering, bounds, comparators, node handles, sets of sets and multiset.
#include <cstdio>
#include <set>
#include <string>
template <class S> void show(const S &s) {
  for (int x : s) printf("%d ", x);
  puts("");
}
int main() {
  std::set<int> s;
  for (int i = 0; i < 30; i++) s.insert(i * i % 23);
  show(s);
  printf("%d %d %d\n", *s.lower_bound(5), *s.upper_bound(13), s.insert(4).second);
  s.erase(s.find(3), s.find(12));
  auto n = s.extract(0);
  n.value() = 50;
  s.insert(std::move(n));
  show(s);
  std::multiset<int> m{5, 1, 5, 2, 5};
  m.erase(m.find(5));
  m.merge(s);
  show(m);
  printf("%zu %d\n", m.count(5), s.empty());
  auto shorter = [](const std::string &a, const std::string &b) { return a.size() < b.size(); };
  std::set<std::string, decltype(shorter)> words({"three", "a", "seven", "to"}, shorter);
  for (auto &w : words) puts(w.c_str());
  std::set<std::set<int>> groups{{2, 1}, {1, 2}, {0, 9}, {1}};
  for (auto &g : groups) show(g);
}
