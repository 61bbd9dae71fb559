// In an aggregate too, a default member initializer may name the members before it.
#include "../check.h"

struct Range {
    int first;
    int last = first + 10;
    const Range *self = this;
    int length = size();
    constexpr int size() const { return last - first; }
};
struct Nested {
    char tag;
    Range range;
    const int &end = range.last;
};

constexpr Range constant = {1};
constexpr Nested elided = {'a', 2, 5};
static_assert(constant.last == 11 && constant.self == &constant && elided.range.length == 3 && elided.end == 5);

int main(int count, char **) {
    Nested all[] = {{'a', {count}}, {'b', count, 4}};
    CHECK(all[0].end == 11 && all[1].range.length == 3 && all[1].range.self == &all[1].range);
}
