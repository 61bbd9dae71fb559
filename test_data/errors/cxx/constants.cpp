// Undefined behaviour is no constant.
constexpr int add(int a, int b) { return a + b; }
constexpr int overflow = add(2147483647, 1);  // error: not a compile-time constant
constexpr int quotient = add(1, 1) / add(0, 0);  // error: not a compile-time constant
constexpr int whole(double x) { return x; }
static_assert(whole(1e10));  // error: not an integral constant

struct Pair { int first[2], second[2]; };
constexpr Pair pair = {{1, 2}, {3, 4}};
static_assert(pair.first[2]);  // error: not an integral constant
static_assert(pair.second + 3 != nullptr);  // error: not an integral constant

union Either { int whole; float part; };
constexpr bool pun() {
    Either either = {1};
    return either.part != 0;
}
static_assert(pun());  // error: not an integral constant

constexpr const int *dangling(int value) {
    int local = value;
    return &local;  // warning: address of stack memory
}
static_assert(*dangling(1));  // error: not an integral constant

constexpr int partial(bool returns) {
    if (returns) return 1;
}  // warning: does not return a value
static_assert(partial(true) && partial(false));  // error: not an integral constant

struct Counter { mutable int count; int limit; };
constexpr Counter counter = {1, 2};
static_assert(counter.limit == 2);
static_assert(counter.count == 1);  // error: not an integral constant
static_assert(__builtin_sqrt(-1.0) != 0);  // error: not an integral constant

void automatic() {
    constexpr int local = 1;
    constexpr const int *address = &local;  // error: must be initialized by a constant
}
