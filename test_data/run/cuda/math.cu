// Device math against the host's, and the overloads that C++ adds.
#include "../check.h"

#include <math.h>

#define UNARY(F) \
    F(sqrt) F(cbrt) F(exp) F(exp2) F(exp10) F(expm1) F(log) F(log2) F(log10) F(log1p) F(sin) F(cos) F(tan) \
    F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(atanh) F(erf) F(erfc) F(tgamma) F(lgamma) \
    F(fabs) F(floor) F(ceil) F(trunc) F(round) F(rint) F(nearbyint) F(logb)
#define BINARY(F) F(pow) F(atan2) F(hypot) F(fmod) F(remainder) F(fmin) F(fmax) F(fdim) F(copysign) F(nextafter)

const int POINTS = 8, FUNCTIONS = 43;

struct Row {
    float singles[FUNCTIONS];
    double doubles[FUNCTIONS];
};

__host__ __device__ void tabulate(Row *row, int point) {
    double x = (point + 1) / 9.0, y = 1.75 - point * 0.625;
    int n = 0;
#define ONE(name) row->singles[n] = name##f(x), row->doubles[n++] = name(x);
#define TWO(name) row->singles[n] = name##f(x, y), row->doubles[n++] = name(x, y);
    UNARY(ONE)
    BINARY(TWO)
}

__global__ void tabulate_all(Row *rows) { tabulate(&rows[threadIdx.x], threadIdx.x); }

__device__ bool near(double a, double b) { return fabs(a - b) < 1e-4; }

__global__ void special(float two, double nine, int minus) {
    static_assert(sizeof(sqrt(two)) == 4 && sizeof(sqrt(nine)) == 8 && sizeof(abs(two)) == 4, "");
    static_assert(sizeof(min(two, two)) == 4 && sizeof(max(two, nine)) == 8 && sizeof(abs(1LL)) == 8, "");
    EXPECT(sqrt(nine) == 3 && near(sqrt(two * 8), 4) && near(pow(two, 3), 8) && near(std::exp(two), 7.389056));
    EXPECT(abs(minus) == 5 && abs(-two / 4) == 0.5f && abs(-nine / 2) == 4.5 && abs(minus * (1LL << 40)) == 5LL << 40);
    EXPECT(labs(minus) == 5 && llabs(minus) == 5 && std::abs(minus) == 5);
    EXPECT(min(minus, 3) == -5 && max(minus, 3) == 3 && min(7u, 0xffffffffu) == 7 && max(1ull << 63, 1ull) > 1);
    EXPECT(min(two, 1.5f) == 1.5f && max(nine, 1.5) == 9 && min(minus, 3u) == 3);

    float nan = sqrtf(-two), infinity = two / (two - 2);
    EXPECT(isnan(nan) && !isnan(two) && isnan((double)nan) && std::isnan(nan) && nan != nan);
    EXPECT(isinf(infinity) && !isinf(nine) && isfinite(nine) && !isfinite(nan) && infinity == INFINITY);
    EXPECT(signbit(-two) && !signbit(nine) && fmaxf(nan, two) == 2 && fminf(two, nan) == 2);

    float sine, cosine, whole;
    int exponent;
    sincosf(two, &sine, &cosine);
    EXPECT(near(sine, 0.909297) && near(cosine, -0.416147));
    double huge = (nine + 1) * 1e21;
    EXPECT(near(sin(huge), -0.852201) && near(cos(huge), 0.523215) && near(tan(-huge), 1.628778));
    EXPECT(frexp(nine, &exponent) == 0.5625 && exponent == 4 && ldexpf(two, 3) == 16 && ilogb(nine) == 3);
    EXPECT(modff(two + 0.25f, &whole) == 0.25f && whole == 2 && fma(nine, nine, 1.0) == 82);
    EXPECT(lroundf(two + 0.5f) == 3 && lrintf(two + 0.5f) == 2 && llround(-nine / 2) == -5);
    EXPECT(near(rsqrtf(two * 2), 0.5) && near(rsqrt(nine), 1 / 3.0) && near(sinpif(two / 4), 1) && near(cospi(nine), -1));
    EXPECT(near(__expf(two), 7.389056) && near(__logf(two), 0.693147) && near(__powf(two, two), 4));
    EXPECT(near(__sinf(two), 0.909297) && near(__cosf(two), -0.416147) && near(__fdividef(1, two), 0.5));
    EXPECT(__saturatef(two) == 1 && __saturatef(-two) == 0 && __fmul_rn(two, 3) == 6 && __fadd_rn(two, 3) == 5);
}

int main() {
    Row *rows, expected;
    CUDA(cudaMallocManaged(&rows, POINTS * sizeof(Row)));
    tabulate_all<<<1, POINTS>>>(rows);
    special<<<1, 1>>>(2, 9, -5);
    FINISH();
    for (int point = 0; point < POINTS; point++) {
        tabulate(&expected, point);
        for (int f = 0; f < FUNCTIONS; f++) {
            double scale = 1 + fabs(expected.doubles[f]);
            bool agrees = fabs(rows[point].singles[f] - expected.singles[f]) < 1e-5 * scale &&
                          fabs(rows[point].doubles[f] - expected.doubles[f]) < 1e-13 * scale;
            if (!agrees) fprintf(stderr, "function %d at point %d\n", f, point);
            CHECK(agrees);
        }
    }
}
