/* Complex numbers: their arithmetic, conversions, constants and library. */
#include "../check.h"
#include <complex.h>
#include <math.h>

static const double complex folded = (1.0 + 2.0 * I) * (3.0 - I) / (1.0 + I);
static float _Complex table[] = {1, 2.0if, -I};

#define SAME_AT_EACH_PRECISION(type)                                                   \
    do {                                                                               \
        volatile type three = 3;                                                       \
        type complex z = three + 4 * I, w = 1 - 2 * I, *last = &w;                     \
        CHECK(sizeof z == 2 * sizeof(type) && _Alignof(type complex) == sizeof(type)); \
        CHECK(z + w == 4 + 2 * I && z - 3 == 4 * I && 3 - z == -4 * I && ~z == 6 - z); \
        CHECK(z * w == 11 - 2 * I && z * 2 == 6 + 8 * I && z / 2 == 1.5 + 2 * I);      \
        CHECK(z * w / w == z && 5 / w == 1 + 2 * I && z != w && z != 3 && -z == 0 - z); \
        CHECK((type)z == 3 && (int)w == 1 && !(z - z) && (z - 3 ? z : 1) == z);        \
        *last++ *= z;                                                                  \
        __imag__ w += __real__ z;                                                      \
        CHECK(last == &w + 1 && w == 11 + I && __imag__ three == 0);                   \
    } while (0)

int main(void) {
    SAME_AT_EACH_PRECISION(float);
    SAME_AT_EACH_PRECISION(double);
    SAME_AT_EACH_PRECISION(long double);
    CHECK(folded == 5 && table[0] == 1 && table[1] + table[2] == I);

    volatile double huge = 1e300;
    double complex large = huge + huge * I, infinite = 0;
    __real__ infinite = INFINITY, __imag__ infinite = NAN;
    CHECK(large / large == 1 && isinf(creal(infinite * (1 + I))));

    CHECK(cabsf(3 + 4 * I) == 5 && csqrt(-4) == 2 * I && conjl(I) == -I && cimagl(cexpl(0) * I) == 1);
    CHECK(__builtin_cabsl(3 + 4 * I) == 5 && __builtin_csqrtf(-9) == 3 * I && __builtin_complex(0.0, 1.0) == I);
    CHECK(cabs(__builtin_cpow(I, 2) + 1) < 1e-15 && _Generic(1.0f * I + 1.0, double complex: 1, default: 0));
}
