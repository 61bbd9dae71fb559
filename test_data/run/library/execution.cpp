// <execution>: algorithms under the sequenced policy.
#include <algorithm>
#include <cstdio>
#include <execution>
#include <numeric>
#include <vector>
int main() {
  using std::execution::seq;
  std::vector v{5, 3, 9, 1, 7, 2}, o(v);
  auto b = v.begin(), e = v.end();
  std::sort(seq, b, e);
  std::for_each(seq, b, e, [](int &x) { x *= 2; });
  std::transform(seq, b, e, o.begin(), [](int x) { return x + 1; });
  for (int x : o) printf("%d ", x);
  printf("\n%d %d\n", std::reduce(seq, b, e), std::transform_reduce(seq, b, e, o.begin(), 0));
  printf("%td %td\n", std::count_if(seq, b, e, [](int x) { return x > 5; }), std::find(seq, b, e, 10) - b);
  printf("%d\n", std::is_execution_policy_v<std::execution::sequenced_policy>);
}
