// <deque>: both ends, random access across blocks, middle edits and a sliding-window maximum.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <string>
int main() {
  std::deque<int> d;
  for (int i = 0; i < 1000; i++) i % 2 ? d.push_back(i) : d.push_front(i);
  printf("%d %d %d %d\n", d.front(), d.back(), d[300], *(d.end() - 400));
  std::sort(d.begin(), d.end());
  d.erase(d.begin() + 3, d.end() - 3);
  d.insert(d.begin() + 2, 2, -1);
  for (int x : d) printf("%d ", x);
  std::deque<int> w;
  int v[] = {4, 2, 12, 3, 8, 6, 1, 5, 9};
  puts("");
  for (int i = 0; i < 9; i++) {
    while (!w.empty() && v[w.back()] < v[i]) w.pop_back();
    w.push_back(i);
    if (w.front() <= i - 3) w.pop_front();
    printf("%d ", v[w.front()]);
  }
  std::deque<std::string> s{"b"};
  s.emplace_front(3, 'a');
  s.resize(40, "z");
  auto t = s;
  printf("%s %s %d\n", t.at(0).c_str(), t.back().c_str(), s == t);
}
