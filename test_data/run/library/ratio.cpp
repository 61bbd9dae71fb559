// <ratio>: reduction, arithmetic, comparison and SI prefixes.
#include <cstdio>
#include <ratio>
using namespace std;
template <class... R> void show() {
  (printf("%jd/%jd ", R::num, R::den), ...);
  puts("");
}
template <int N> struct Harmonic {
  using type = ratio_add<typename Harmonic<N - 1>::type, ratio<1, N>>;
};
template <> struct Harmonic<0> {
  using type = ratio<0>;
};
int main() {
  using A = ratio<6, -8>;
  using B = ratio<5, 6>;
  show<A, ratio_add<A, B>, ratio_subtract<A, B>, ratio_multiply<A, B>, ratio_divide<A, B>>();
  show<nano, centi, kilo, exa, ratio_multiply<mega, milli>>();
  show<Harmonic<5>::type, Harmonic<20>::type>();
  printf("%d %d %d\n", ratio_less_v<A, B>, ratio_equal_v<ratio<2, 20>, deci>, ratio_greater_v<atto, femto>);
}
