// <complex>: arithmetic, literals, polar form, functions and stream input and output.
#include <complex>
#include <cstdio>
#include <sstream>
using namespace std::complex_literals;
template <class... Z> void show(Z... z) {
  (printf("(%.4f %.4f) ", double(std::real(z)), double(std::imag(z))), ...);
  puts("");
}
int main() {
  std::complex<double> a(3, 4), b = 1.0 - 2i;
  show(a + b, a * b, a / b, 2.0 / a, -conj(a));
  show(abs(a), arg(a), norm(a), std::polar(2.0, 0.5));
  show(sqrt(a), exp(b), log(a), pow(a, 3), pow(a, b));
  std::complex<float> f(a);
  f *= 2if;
  std::complex<long double> l = b;
  l /= 1.L + 1il;
  show(f, l, sin(f));
  std::complex<double> z;
  int n = 0;
  while (norm(z) < 4) z = z * z + (0.4 + 0.5i), n++;
  std::stringstream s("(1.5,-2)");
  s >> z;
  s.str("");
  s.clear();
  s << z * 2.0;
  printf("%d %s %d\n", n, s.str().c_str(), a == 3.0 + 4i);
}
