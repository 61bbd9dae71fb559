// <list>: insertion, splicing, sorting, merging and removal.
#include <cstdio>
#include <list>
#include <string>
void show(const std::list<int> &l) {
  for (int x : l) printf("%d ", x);
  printf("(%zu)\n", l.size());
}
int main() {
  std::list<int> a{9, 4, 7, 4, 1}, b{2, 8};
  a.push_front(6);
  auto kept = a.insert(std::next(a.begin()), 5);
  b.splice(b.begin(), a, kept);
  show(a);
  show(b);
  a.sort();
  b.sort();
  a.merge(b);
  show(a);
  show(b);
  a.unique();
  a.remove_if([](int x) { return x % 3 == 0; });
  a.reverse();
  show(a);
  a.erase(kept, a.end());
  a.resize(4);
  show(a);
  std::list<std::string> words{"pear", "fig", "plum"};
  words.emplace_back(2, 'z');
  words.sort([](auto &x, auto &y) { return x.size() < y.size(); });
  for (auto i = words.crbegin(); i != words.crend(); ++i) puts(i->c_str());
}
