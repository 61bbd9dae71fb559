// <queue>: breadth-first search with queue, and priority_queue with several orders.
#include <cstdio>
#include <functional>
#include <queue>
#include <vector>
template <class Q> void drain(Q q) {
  for (; !q.empty(); q.pop()) printf("%d ", q.top());
  puts("");
}
int main() {
  std::queue<std::pair<int, int>> q;
  std::vector<bool> seen(200);
  q.emplace(1, 0);
  for (; q.front().first != 97; q.pop()) {
    auto [n, steps] = q.front();
    for (int m : {n + 1, n * 3})
      if (m < 200 && !seen[m]) seen[m] = true, q.push({m, steps + 1});
  }
  printf("%d %zu %d\n", q.front().second, q.size(), q.back().first);
  std::vector v{15, 42, 8, 23, 4};
  std::priority_queue<int> most(v.begin(), v.end());
  most.push(16);
  drain(most);
  drain(std::priority_queue(std::greater<int>(), v));
  drain(std::priority_queue([](int a, int b) { return a % 10 < b % 10; }, v));
}
