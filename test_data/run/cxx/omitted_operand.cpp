// GNU's `a ?: b` evaluates `a` once, and is an object where `a ? a : b` is one.
#include "../check.h"

struct Owner {
  int value;
  Owner(int value) : value(value) {}
  Owner(const Owner &) = delete;
  explicit operator bool() const { return value != 0; }
};

struct Sizes {
  static const int none = 0, some = 4;
  int narrow : 3;
};

static int cells[3] = {0, 5, 7}, calls;
static int &cell(int index) { return calls++, cells[index]; }

constexpr int first_set(int a, int b) {
  int both[2] = {a, b};
  return ++(both[0] ?: both[1]), both[0] * 10 + both[1];
}
static_assert(first_set(0, 3) == 4 && first_set(1, 3) == 23, "");

int main() {
  int zero = 0, one = 1;
  (zero ?: one) = 9;
  CHECK(zero == 0 && one == 9);

  const int &second = cell(1) ?: cell(2), &third = cell(0) ?: cell(2);
  CHECK(&second == &cells[1] && &third == &cells[2] && calls == 3);
  CHECK((cell(0) ?: 8) == 8 && (cell(1) ?: 8) == 5 && calls == 5);

  Owner owners[2] = {0, 6};
  CHECK(&(owners[0] ?: owners[1]) == &owners[1]);

  Sizes sizes = {2};
  CHECK((Sizes::none ?: Sizes::some) == 4 && (sizes.narrow ?: one) == 2);
}
