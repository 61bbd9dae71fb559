// <forward_list>: the after-operations, sorting, merging and removal.
#include <cstdio>
#include <forward_list>
#include <iterator>
void show(const std::forward_list<int> &l) {
  for (int x : l) printf("%d ", x);
  puts("");
}
int main() {
  std::forward_list<int> a, b{30, 4, 4};
  auto tail = a.before_begin();
  for (int i = 1; i < 7; i++) tail = a.emplace_after(tail, i * 7 % 10);
  a.push_front(11);
  a.erase_after(a.begin());
  a.insert_after(tail, {20, 21});
  show(a);
  b.splice_after(b.before_begin(), a, a.begin(), std::next(a.begin(), 3));
  show(a);
  show(b);
  a.sort();
  b.sort();
  a.merge(b);
  a.unique();
  show(a);
  a.remove_if([](int x) { return x > 20; });
  a.reverse();
  a.pop_front();
  a.resize(4);
  show(a);
  auto copy = a;
  printf("%d %d %d\n", copy == a, b.empty(), a.front());
}
