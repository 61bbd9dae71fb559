// The standard library in constant expressions.
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <optional>
#include <ratio>
#include <string_view>
#include <tuple>
#include <variant>
#include <utility>
#include <algorithm>
#include <numeric>
using namespace std::literals;
constexpr auto squares = [] { std::array<int, 5> all{}; for (int i = 0; i < 5; i++) all[i] = i * i; return all; }();
static_assert(squares[3] == 9 && std::get<4>(squares) == 16 && squares.back() == *squares.rbegin() && squares.at(2) == 4);
static_assert(*std::max_element(squares.begin(), squares.end()) == 16 && std::min({3, 1, 2}) == 1 && std::gcd(12, 18) == 6);
constexpr auto text = "key=value"sv;
static_assert(text.substr(text.find('=') + 1) == "value" && text.rfind("e") == 8 && text < "kez" && text.size() == 9);
static_assert(std::chrono::duration_cast<std::chrono::seconds>(2min + 1500ms).count() == 121 && 1.5s > 1s && std::chrono::round<std::chrono::seconds>(2500ms) == 2s);
static_assert(std::ratio_add<std::milli, std::ratio<1, 3>>::den == 3000 && std::ratio_less_v<std::nano, std::micro>);
static_assert(std::numeric_limits<long>::min() < 0 && std::numeric_limits<float>::infinity() > std::numeric_limits<float>::max() && std::numeric_limits<double>::quiet_NaN() != 0);
static_assert(std::sqrt(4.0) == 2 && std::pow(2, 3) == 8 && std::abs(-2.f) == 2 && std::isfinite(1.0) && std::floor(2.5f) == 2 && std::abs(-3) == 3);
constexpr std::tuple<int, char, double> triple{1, 'a', 2.5};
static_assert(std::get<double>(triple) == 2.5 && std::tuple_cat(triple, std::make_pair(1, 2)) > std::make_tuple(1, 'a', 2.5, 1, 1));
static_assert(std::apply([](auto... each) { return (each + ...); }, triple) == 100.5);
constexpr std::optional<int> some = 4, none;
static_assert(*some == 4 && !none && none.value_or(7) == 7 && some > none && some.value() == 4);
constexpr std::variant<int, double, std::string_view> either = 2.5;
static_assert(either.index() == 1 && std::get<double>(either) == 2.5 && !std::get_if<int>(&either) && either == either);
static_assert(std::visit([](auto value) { return sizeof value; }, either) == 8);
struct Point { int x, y; constexpr int sum() const { return x + y; } };
constexpr Point point{1, 2};
constexpr auto field = &Point::y;
constexpr auto method = &Point::sum;
static_assert(point.*field == 2 && (point.*method)() == 3 && field != &Point::x && method != nullptr);
constexpr int counted(int start) { auto next = [&start] { return ++start; }; auto copy = [=]() mutable { return start += 2; }; next(); copy(); return next() + copy(); }
constexpr int (*plain)(int) = [](int n) { return -n; };
static_assert(counted(1) == 8 && plain(2) == -2);
int main() {}
