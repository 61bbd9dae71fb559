// <vector>: growth, insertion, erasure, nesting, move-only elements and vector<bool>.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>
void show(const std::vector<int> &v) {
  for (int x : v) printf("%d ", x);
  printf("(%zu)\n", v.size());
}
int main() {
  std::vector v{1, 2, 3};
  for (int i = 4; i < 10; i++) v.push_back(i * i);
  v.insert(v.begin() + 1, {7, 8});
  v.erase(v.end() - 3, v.end() - 1);
  v.emplace(v.begin(), -1);
  show(v);
  std::vector<int> w(v.rbegin(), v.rend());
  w.resize(12, 5);
  w.pop_back();
  w.shrink_to_fit();
  show(w);
  printf("%d %d %d\n", v < w, v.front(), w.data()[2]);
  v.swap(w);
  v.assign(3, 9);
  show(v);
  try {
    v.at(3) = 0;
  } catch (const std::out_of_range &) {
    puts("out of range");
  }
  std::vector<std::vector<int>> rows(6, {1});
  for (int i = 1; i < 6; i++) {
    rows[i].resize(i + 1, 1);
    for (int j = 1; j < i; j++) rows[i][j] = rows[i - 1][j - 1] + rows[i - 1][j];
  }
  show(rows.back());
  std::vector<std::unique_ptr<int>> p;
  for (int i = 0; i < 9; i++) p.emplace_back(new int(i));
  p.erase(p.begin());
  printf("%d %d\n", *p[0], *p.back());
  std::vector<bool> b(70);
  b[3] = b[65] = true;
  b.flip();
  b.insert(b.begin(), false);
  for (bool x : b) putchar('0' + x);
  puts("");
}
