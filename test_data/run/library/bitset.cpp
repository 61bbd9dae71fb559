// <bitset>: bit operations, shifts across words, conversions, a sieve and subset sums.
#include <bitset>
#include <cstdio>
#include <stdexcept>
int main() {
  constexpr std::bitset<12> a(0xa5c);
  std::bitset<12> b("110011");
  b.flip(0).set(11);
  b[2] = ~b[2];
  for (auto x : {a, b, a & b, a | b, a ^ ~b, a >> 3}) printf("%s %lu\n", x.to_string().c_str(), x.to_ulong());
  std::bitset<1000> prime;
  prime.set().reset(0).reset(1);
  for (int i = 2; i < 32; i++)
    if (prime[i])
      for (int j = i * i; j < 1000; j += i) prime[j] = false;
  std::bitset<200> sums(1);
  for (int w : {3, 50, 71, 64}) sums |= sums << w;
  printf("%zu %zu %d %d %d\n", prime.count(), sums.count(), sums.test(138), sums.any(), sums.all());
  try {
    sums.to_ullong();
  } catch (const std::overflow_error &) {
    puts("too wide");
  }
  try {
    sums.test(200);
  } catch (const std::out_of_range &) {
    puts("out of range");
  }
  puts(a.to_string('.', '#').c_str());
}
