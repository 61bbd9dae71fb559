// <unordered_set>: membership, user hash and equality, merging and unordered_multiset.
#include <cstdio>
#include <set>
#include <string>
#include <unordered_set>
struct Digit {
  size_t operator()(int x) const { return x % 10; }
  bool operator()(int a, int b) const { return a % 10 == b % 10; }
};
int main() {
  std::unordered_set<long> seen, more{1, 3, 7};
  long x = 27;
  while (seen.insert(x).second) x = x % 2 ? 3 * x + 1 : x / 2;
  printf("%zu %ld %zu\n", seen.size(), x, seen.count(9232));
  seen.merge(more);
  for (auto i = seen.begin(); i != seen.end();)
    if (*i > 20) i = seen.erase(i);
    else ++i;
  for (long v : std::set<long>(seen.begin(), seen.end())) printf("%ld ", v);
  std::unordered_set<int, Digit, Digit> d{11, 21, 32};
  printf("\n%zu %d\n", d.size(), *d.find(92));
  std::unordered_multiset<std::string> bag{"a", "b", "a"};
  bag.reserve(100);
  bag.emplace(1, 'a');
  printf("%zu ", bag.count("a"));
  bag.erase("a");
  printf("%zu\n", bag.size());
}
