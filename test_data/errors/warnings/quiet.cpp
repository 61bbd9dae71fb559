// flags: -Wall -Wextra
// Code that looks like what is warned about, and is right.
#include <algorithm>
#include <cassert>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>

#define TRACE(x) (x)
#define EITHER(a, b, c) (a && b || c)

static int in_template() { return 1; }
template <class T> int never_instantiated() { return in_template(); }
[[maybe_unused]] static void excused() {}
struct Key { int value; };
static bool operator<(Key x, Key y) { return x.value < y.value; }

template <int N> int guarded(int x, int only_if_wide) {
  int parts[2] = {x, x};
  if constexpr (N > 8) return only_if_wide;
  return N ? x / N + parts[N] : 0;
}

int used(std::mutex &mutex, int ignored, [[maybe_unused]] int spare) {
  std::lock_guard<std::mutex> lock(mutex);
  std::string text;
  const int size = 4, divisor = 0;
  int measured, captured = 1, array[size] = {}, *end = &array[size], &alias = array[0];
  (void)ignored;
  alias = 2;
  TRACE(captured);
  std::cout << size + 1;
  if (divisor != 0) captured /= divisor;
  return sizeof measured + [=] { return captured; }() + *--end + guarded<0>(1, 2) + EITHER(array[0], array[1], size);
}

int set_in_time(int n) {
  int previous, scanned, chosen, marked;
  (void)marked;
  for (int i = 0; i < n; i++) {
    if (i > 0) n -= previous;
    previous = i;
  }
  if (scanf("%d %*[^]\n]", &scanned) != 1) abort();
  if ((n = scanned)) chosen = 1;
  assert(n > 0 || n < 0 && "why");
  return n ? chosen : 0;
}

enum class Mode { on, off };
[[noreturn]] void die();
int covered(Mode mode) { switch (mode) { case Mode::on: return 1; case Mode::off: return 0; } }
int cast(Mode mode) { switch ((int)mode) { case 0: return 1; } die(); }
int asserted(int x) { if (x) return 1; assert(false && "no"); }
int thrown(int x) { try { return x; } catch (...) { throw; } }
int endless(int x) { for (;;) if (x++) return x; }
int once(int x) { do { return x; } while (0); }

bool signs(int i, unsigned u, unsigned char c, size_t n) { return (unsigned)i < u || c < u || (i & 7) < n || i == 3u || 4 < n; }
void formats(char c, float f, size_t n, uint64_t wide, const char *text) {
  printf("%c %hhd %lf %zu %lu %" PRIx64 " %-*.*s %p %m", c, c, f, n, n, wide, 1, 2, text, &c);
}
int main() {}
