// <limits>: ranges, precision and special values of the arithmetic types.
#include <cstdio>
#include <initializer_list>
#include <limits>
template <class T, class L = std::numeric_limits<T>> void integer() {
  printf("%d %d %lld %llu\n", L::is_signed, L::digits, (long long)L::min(), (unsigned long long)L::max());
}
template <class T, class L = std::numeric_limits<T>> void real() {
  for (long double x : {L::lowest(), L::min(), L::epsilon(), L::denorm_min()}) printf("%Lg ", x);
  printf("%d %d %d %d\n", L::digits, L::max_digits10, L::infinity() > L::max(), L::quiet_NaN() == T(0));
}
int main() {
  integer<bool>();
  integer<signed char>();
  integer<char16_t>();
  integer<short>();
  integer<int>();
  integer<unsigned>();
  integer<long long>();
  integer<unsigned long long>();
  real<float>();
  real<double>();
  real<long double>();
  printf("%d\n", std::numeric_limits<int *>::is_bounded);
}
