// std::complex, which is built on _Complex.
#include "../check.h"
#include <complex>

using namespace std::complex_literals;

constexpr std::complex<double> constant(1, 2);
static_assert(constant.imag() == 2);

template <class T> void at_precision() {
    using Complex = std::complex<T>;
    Complex z(3, 4), w(1.0);
    w *= z;
    w /= Complex(1, -2);
    CHECK(w + T(1) == Complex(0, 2) && abs(z) == 5 && sqrt(z) == Complex(2, 1) && conj(z) * z == T(25));
    CHECK(abs(exp(log(z)) - z) < 1e-5 && std::complex<double>(z) == 3.0 + 4.0i);
}

int main() {
    at_precision<float>();
    at_precision<double>();
    at_precision<long double>();
}
