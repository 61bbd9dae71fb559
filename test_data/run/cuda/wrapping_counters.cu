// An unsigned counter may wrap in a loop that tests it with `<=`.
#include "../check.h"

__global__ void from_the_greatest(unsigned start, unsigned last) {
  unsigned i = start, sum = 0;
  while (++i <= last) sum += i + 1;
  EXPECT(sum == 21);
}

__global__ void with_another_exit(unsigned start, unsigned last, unsigned most_turns) {
  unsigned long long sum = 0;
  unsigned turns = 0;
  for (unsigned i = start; i <= last; i++) {
    sum += i;
    if (++turns == most_turns) break;
  }
  EXPECT(sum == 3ull * 0xfffffffe + 15);
}

int main() {
  from_the_greatest<<<1, 32>>>(-1, 5);
  with_another_exit<<<1, 32>>>(-3, -1, 9);
  FINISH();
}
