// The C++ library's wrappers of the C headers, and their overloads.
#include "../check.h"

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <math.h>

template <typename Expected, typename Actual> constexpr bool is(Actual) { return __is_same(Expected, Actual); }

int main() {
    volatile float single = 2.25f;
    volatile double twice = -6.25;
    volatile int whole = 16;
    CHECK(is<float>(std::sqrt(single)) && is<double>(std::sqrt(whole)) && is<long double>(std::sqrt(1.0L)) && is<float>(sqrt(single)));
    CHECK(std::sqrt(single) == 1.5f && std::sqrt(whole) == 4 && sqrt(-twice) == 2.5);
    CHECK(is<int>(std::abs(whole)) && is<long>(std::abs(1L)) && is<float>(abs(single)) && is<int>(std::abs('a')));
    CHECK(std::abs(twice) == 6.25 && abs(twice) == 6.25 && std::abs(-whole) == 16 && std::fabs(-whole) == 16);
    CHECK(is<float>(std::pow(single, single)) && is<double>(std::pow(single, 2)) && std::pow(2, whole) == 65536);
    CHECK(is<double>(std::fmax(single, whole)) && std::fmax(single, whole) == 16 && std::atan2(0, whole) == 0);
    CHECK(std::floor(twice) == -7 && std::ceil(single) == 3 && std::round(twice) == -6 && std::fmod(whole, 5) == 1);
    CHECK(std::fabs(std::exp(std::log(single)) - single) < 4 * FLT_EPSILON && std::hypot(3, 4) == 5 && std::log2(whole) == 4);
    CHECK(is<bool>(std::isnan(single)) && std::isnan(std::sqrt(twice)) && !isnan(whole) && std::isinf(single / 0));
    CHECK(std::isfinite(twice) && std::signbit(twice) && std::fpclassify(single) == FP_NORMAL);

    char text[16];
    const char *fixed = "a,b";
    std::snprintf(text, sizeof text, "%zu", std::strlen(fixed));
    assert(std::atoi(text) == 3 && is<const char *>(std::strchr(fixed, ',')) && is<char *>(std::strchr(text, '3')));
    CHECK(std::div(7L, 2L).rem == 1 && is<std::ptrdiff_t>(text - text) && std::uint8_t(UINT_MAX) == 255 && std::time(NULL) > 0);
}
