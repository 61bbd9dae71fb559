// <algorithm>: sorting, searching, partitioning, heaps, set operations and permutations.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>
using namespace std;
void show(const vector<int> &v) {
  for_each(v.begin(), v.end(), [](int x) { printf("%d ", x); });
  puts("");
}
int main() {
  vector<int> v(24), o;
  auto b = v.begin(), e = v.end();
  auto odd = [](int x) { return x % 2 != 0; };
  generate(b, e, [x = 1]() mutable { return (x = x * 17 % 101) % 30; });
  show(v);
  auto [lo, hi] = minmax_element(b, e);
  printf("%d %d %td\n", *lo, *hi, count_if(b, e, odd));
  stable_sort(b, e, [](int x, int y) { return x / 10 < y / 10; });
  stable_partition(b, e, odd);
  show(v);
  nth_element(b, b + 12, e);
  printf("%d ", v[12]);
  partial_sort(b, b + 3, e);
  printf("%d ", v[2]);
  make_heap(b, e);
  pop_heap(b, e);
  printf("%d\n", v.back());
  sort(b, e);
  printf("%td %d %d\n", lower_bound(b, e, 15) - b, binary_search(b, e, 17), any_of(b, e, odd));
  int primes[] = {2, 3, 5, 7, 11, 13, 17};
  set_intersection(b, e, primes, primes + 7, back_inserter(o));
  transform(o.begin(), o.end(), o.begin(), [](int x) { return clamp(x * 2, 8, 25); });
  show(o);
  rotate(b, b + 5, e);
  reverse(b, e);
  v.erase(unique(b, remove_if(b, e, odd)), e);
  show(v);
  string s = "aabc";
  do printf("%s ", s.c_str());
  while (next_permutation(s.begin(), s.end()));
  printf("%td %d\n", find(s.begin(), s.end(), 'c') - s.begin(), max({3, 9, 4}));
}
