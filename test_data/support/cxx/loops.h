// The memory that the random loops of `cargo xtask trust cxx` work on.
#include "print.h"

using U32 = unsigned;
using U64 = unsigned long;
using U128 = unsigned __int128;

struct Record { U32 a; unsigned short b; signed char c; U32 d : 5; long e : 35; };
union Overlay { U64 whole; U32 words[2]; unsigned short halves[4]; unsigned char bytes[8]; };

// Pointers start near the middle. Only a `restrict` parameter leads to `reserved`.
constexpr int MIDDLE = 128;
extern U32 words[2 * MIDDLE], reserved[2 * MIDDLE], global, *escaped;
extern short shorts[2 * MIDDLE];
extern double reals[2 * MIDDLE];
extern Record records[2 * MIDDLE];
extern volatile U32 port;

// Reads and changes `global`, the middle of `words`, and what `escaped` points to. It throws if given a multiple of 8.
void disturb(U32 number);
// Prints a digest of each array.
void report(const char *name, U64 result);

constexpr U64 mix(U64 sum, U64 value) { return (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 + value; }
constexpr U64 digest(const Record &r) { return mix(mix(mix(mix(r.a, r.b), r.c), r.d), r.e); }
template <class T> constexpr void exchange(T &a, T &b) { T old = a; a = b; b = old; }
static inline void add_to(U32 *__restrict to, const U32 *__restrict from, int count) {
  for (int i = 0; i < count; i++) to[0] += from[i], to[i] ^= from[0];
}

#ifdef SUPPORT
U32 words[2 * MIDDLE], reserved[2 * MIDDLE], global, *escaped;
short shorts[2 * MIDDLE];
double reals[2 * MIDDLE];
Record records[2 * MIDDLE];
volatile U32 port;

void disturb(U32 number) {
  global += words[MIDDLE]++;
  if (escaped) global ^= escaped[0], escaped[1] += number;
  if (number % 8 == 0) throw number;
}
void report(const char *name, U64 result) {
  static U64 noise;
  U64 sums[5] = {};
  for (int i = 0; i < 2 * MIDDLE; i++) {
    U64 values[] = {words[i], reserved[i], U64(shorts[i]), U64(long(reals[i] * 1024)), digest(records[i])};
    for (int j = 0; j < 5; j++) sums[j] = mix(sums[j], values[j]);
    noise = mix(noise, 1);
    reals[i] = shorts[i] = reserved[i] = noise >> 20;
    records[i].e = records[i].c = records[i].a = words[i] = noise >> noise % 64;
  }
  printf("%s gives %lx, global %x, port %x,", name, result, global, port);
  printf(" words %lx, reserved %lx, shorts %lx, reals %lx, records %lx\n", sums[0], sums[1], sums[2], sums[3], sums[4]);
  escaped = nullptr;
}
#endif
