// Variable length arrays in C++, as g++ has them: of classes, with initializers, and in templates.
#include <assert.h>

static int alive, limit = 100;
struct Object {
  int number = alive;
  Object() { if (alive == limit) throw 1; alive++; }
  ~Object() noexcept(false) { assert(--alive == number); }
};

template <class T> T sum(const T *values, int n) {
  T copy[n], total = 0;
  for (int i = 0; i < n; i++) copy[i] = values[i];
  for (T value : copy) total += value;
  return total;
}

int main(int argc, char **) {
  const int n = argc + 2;
  {
    Object grid[n][n];
    assert(alive == 9 && grid[2][1].number == 7);
  }
  limit = 2;
  try { Object row[n]; assert(false); } catch (int) {}
  assert(alive == 0);
  long listed[n] = {4, 5}, zeros[n][n] = {0};
  auto last = [&] { return listed[n - 1]; };
  assert(sum(listed, n) == 9 && sum(zeros[2], n) == 0 && last() == 0);
}
