// <bits/stdc++.h>: every header at once, in a contest-style shortest-path program.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  istringstream in("5 6  0 1 4  0 2 1  2 1 2  1 3 5  2 3 9  3 4 3");
  int n, m;
  in >> n >> m;
  vector<vector<pair<int, ll>>> edges(n);
  while (m--) {
    int a, b;
    ll w;
    in >> a >> b >> w;
    edges[a].push_back({b, w});
    edges[b].emplace_back(a, w);
  }
  vector<ll> d(n, LLONG_MAX);
  priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> q;
  for (q.push({d[0] = 0, 0}); !q.empty();) {
    auto [cost, u] = q.top();
    q.pop();
    for (auto [v, w] : edges[u])
      if (cost + w < d[v]) q.push({d[v] = cost + w, v});
  }
  map<ll, int> byDistance;
  for (int i = 0; i < n; i++) byDistance[d[i]] = i;
  for (auto [cost, u] : byDistance) cout << u << ':' << cost << ' ';
  cout << fixed << setprecision(3) << sqrt(accumulate(d.begin(), d.end(), 0LL)) << ' ' << __gcd(12, 18)
       << endl;
}
