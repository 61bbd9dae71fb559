// The parts of the system's C++ library that need neither virtual functions nor exceptions.
#include <algorithm>
#include <array>
#include <chrono>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include "../check.h"

struct Counted {
    int count;
    Counted(int, int) : count(-1) {}
    Counted(std::initializer_list<int> values) : count(values.size()) {}
};

static_assert(std::is_same_v<std::common_type_t<char, long>, long>);
static_assert(std::is_trivially_copyable<std::array<int, 2>>::value && !std::is_default_constructible<Counted>::value);

int main() {
    int values[] = {5, 3, 9, 1, 7};
    std::sort(values, values + 5);
    std::swap(values[0], values[4]);
    CHECK(values[0] == 9 && values[1] == 3 && *std::min_element(values, values + 5) == 1);
    CHECK(std::max({1, 8, 4}) == 8 && std::min(2.5, 1.5) == 1.5);
    CHECK((Counted{1, 2}.count == 2 && Counted(1, 2).count == -1));

    std::array<int, 3> three{{1, 2, 3}};
    int sum = 0;
    for (int value : three) sum += value;
    auto pair = std::make_pair(sum, 0.5);
    CHECK(pair.first == 6 && pair.second == 0.5 && std::numeric_limits<short>::max() == 32767);

    std::chrono::duration<double> seconds = std::chrono::milliseconds(1500);
    auto start = std::chrono::steady_clock::now();
    CHECK(seconds.count() == 1.5 && std::chrono::steady_clock::now() >= start);
}
