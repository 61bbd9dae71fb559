// Drivers accept a module that states its lines, here in a loop, a call and an inlined function.
// flags: -g

static int square(int x) { return x * x; }

__attribute__((noinline)) int sum_of_squares(int count) {
  int sum = 0;
  for (int i = 1; i <= count; i++) sum += square(i);
  return sum;
}

kernel void test(global int *failure) {
  int n = get_local_id(0);
  if (6 * sum_of_squares(n) != n * (n + 1) * (2 * n + 1)) *failure = __LINE__;
}
