// <valarray>: element-wise expressions, reductions, slices, masks and shifts.
#include <cstdio>
#include <valarray>
void show(const std::valarray<double> &v) {
  for (double x : v) printf("%g ", x);
  puts("");
}
int main() {
  std::valarray<double> a{1, 2, 3, 4, 5, 6}, b(2.0, 6);
  show(a * b + 1.0);
  show(std::sqrt(a * a * 4.0) - a / b);
  show(std::pow(a, 2.0));
  printf("%g %g %g\n", a.sum(), (a - b).min(), (a * a).max());
  show(a.cshift(2));
  show(a.shift(-1));
  show(a.apply([](double x) { return 10 - x; }));
  show(a[std::slice(1, 3, 2)]);
  show(a[std::gslice(0, {2, 2}, {3, 1})]);
  a[a > 4.0] = 0.0;
  a[std::slice(0, 2, 1)] *= std::valarray<double>{10, 100};
  show(a);
  std::valarray<size_t> order{3, 0, 1};
  show(a[order]);
  b.resize(2, 7);
  show(-b);
}
