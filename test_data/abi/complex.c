/* Complex numbers as arguments, as results and inside structs. */
#include <stdarg.h>

struct Mixed { float _Complex z; int n; };
struct Wide { long double _Complex z; };

float _Complex single(float _Complex a, int n, float _Complex b);
double _Complex many(double _Complex a, double _Complex b, double _Complex c, double x, double _Complex d);
long double _Complex extended(int n, long double _Complex a, long double _Complex b);
struct Mixed mixed(struct Mixed value);
struct Wide wide(struct Wide value);
double _Complex variadic(int n, ...);

#ifdef CALLEE
float _Complex single(float _Complex a, int n, float _Complex b) { return a * n + b; }
double _Complex many(double _Complex a, double _Complex b, double _Complex c, double x, double _Complex d) {
    return a + b + c + x - d;
}
long double _Complex extended(int n, long double _Complex a, long double _Complex b) { return a * n - b; }
struct Mixed mixed(struct Mixed value) { return value.z *= value.n, value; }
struct Wide wide(struct Wide value) { return value.z = ~value.z, value; }
double _Complex variadic(int n, ...) {
    va_list list;
    va_start(list, n);
    double _Complex sum = va_arg(list, double _Complex);
    sum += va_arg(list, long double _Complex);
    va_end(list);
    return sum;
}
#else
int main(void) {
    const double _Complex z = 1 + 2.0i;
    return !(single(z, 2, 1) == 3 + 4.0i && many(z, z, z, 1, z) == 3 + 4.0i && extended(3, z, 1.0i) == 3 + 5.0i &&
             mixed((struct Mixed){z, 2}).z == 2 * z && wide((struct Wide){z}).z == ~z &&
             variadic(2, z, (long double _Complex)z) == 2 * z);
}
#endif
