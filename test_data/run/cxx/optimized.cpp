// What the optimizer replaces in host code still gives what the library would.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#include "../check.h"

template <class T> __attribute__((noinline)) T hidden(T value) { return value; }

extern "C" {
int named[2];
extern int other_name[2] __attribute__((alias("named")));
}

__attribute__((noinline)) int through_both_names(int count) {
  for (int i = 0; i < count; i++) {
    named[0] += 1;
    other_name[0] *= 2;
  }
  return named[0];
}

__attribute__((noinline)) void add_up(int *sum, const int *terms, int count) {
  for (int i = 0; i < count; i++) *sum += terms[i];
}

__attribute__((noinline)) long last_rounds(int first, int last) {
  long rounds = 0;
#pragma GCC unroll 4
  for (int i = first; i < last; i++) rounds += i - first + 1;
  return rounds;
}

__attribute__((noinline)) void fail_at(int round) {
  if (round == 2) throw std::runtime_error("third");
}

int main() {
  errno = 0;
  CHECK(sqrt(hidden(6.25)) == 2.5 && sqrtf(hidden(9.0f)) == 3 && errno == 0);
  CHECK(std::isnan(sqrt(hidden(-1.0))) && errno == EDOM);
  errno = 0;
  CHECK(std::isnan(std::sqrt(hidden(-1.0f))) && errno == EDOM);
  CHECK(floor(hidden(-1.5)) == -2 && ceilf(hidden(1.25f)) == 2 && fabs(hidden(-3.0)) == 3 && rint(hidden(2.5)) == 2);
  CHECK(abs(hidden(-4)) == 4 && labs(hidden(-5L << 40)) == 5L << 40 && copysign(hidden(2.0), -0.0) == -2);
  CHECK(std::pow(hidden(1.1f), 2) == pow(1.1f, hidden(2.0)) && hidden(3.0) / 4 == 0.75);
  CHECK(std::log(2.0L) == logl(hidden(2.0L)) && std::log(2147483646.0L) == logl(hidden(2147483646.0L)));
  CHECK(static_cast<unsigned long>(std::log(4294967296.0L) / std::log(2.0L)) == 32);

  char bytes[8];
  CHECK(memset(bytes, 0x161, sizeof bytes) == bytes && memcpy(bytes + 2, "xy", 3) == bytes + 2);
  std::string text(bytes);
  text.push_back('z');
  CHECK(text.size() == 5 && text[4] == 'z' && text == "aaxyz");

  int low = hidden(3), high = hidden(8);
  CHECK(std::max(std::min(low, high) + 1, std::min(high, 6)) == 6 && &std::max(low, high) == &high);

  int terms[4] = {1, 2, 3, 4};
  add_up(&terms[2], terms, hidden(4));
  CHECK(terms[2] == 16 && through_both_names(hidden(3)) == 14);
  add_up(nullptr, nullptr, hidden(0));

  const int most = 2147483647, least = -most - 1;
  CHECK(last_rounds(least, least + 2) == 3 && last_rounds(most - 5, most) == 15 && last_rounds(5, least) == 0);

  int done = 0;
  try {
    for (int round = 0; round < 4; round++) fail_at(round), done++;
  } catch (const std::runtime_error &) {
    done += 10;
  }
  CHECK(done == 12);
}
