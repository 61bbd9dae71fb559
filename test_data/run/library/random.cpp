// <random>: exact engine outputs, seed sequences and coarse statistics of distributions.
#include <cstdio>
#include <random>
using namespace std;
template <class E> void engine(E e) {
  e.discard(999);
  printf("%llu\n", (unsigned long long)e());
}
template <class D> void mean(const char *name, D d, double expected) {
  mt19937 g(7);
  double sum = 0;
  for (int i = 0; i < 20000; i++) sum += d(g);
  printf("%s mean within 5%%: %d\n", name, abs(sum / 20000 / expected - 1) < 0.05);
}
int main() {
  engine(mt19937(42));
  engine(mt19937_64(42));
  engine(minstd_rand(42));
  engine(knuth_b(42));
  engine(ranlux24());
  engine(ranlux48());
  seed_seq seq{1, 2, 3};
  engine(mt19937(seq));
  mean("int", uniform_int_distribution<>(1, 6), 3.5);
  mean("real", uniform_real_distribution<>(2, 4), 3);
  mean("normal", normal_distribution<>(10, 2), 10);
  mean("bernoulli", bernoulli_distribution(.6), .6);
  mean("poisson", poisson_distribution<>(20), 20);
  mean("binomial", binomial_distribution<>(50, .4), 20);
  mean("exponential", exponential_distribution<>(2), .5);
  mean("gamma", gamma_distribution<>(3, 2), 6);
  mean("discrete", discrete_distribution<>{1, 1, 2}, 1.25);
}
