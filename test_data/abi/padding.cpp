// Unnamed bit-fields travel as integers do, and a class with nothing but padding takes no room on the stack.
#include <stdarg.h>

struct Empty {};
struct Gap { int : 8; };
struct Gaps { long : 60; long : 60; long : 60; };
struct Empties { Empty all[40]; };
struct FloatAndGap { float value; int : 8; };
struct SplitFloats { float first; int : 0; float value; };
union FloatOrNothing { float value; int : 0; };

long after_gap(Gap, long last);
long crowded(long, long, long, long, long, long, Gap, Gaps, Empties, long last);
long variable(int first, ...);
float sum(FloatAndGap, SplitFloats, FloatOrNothing);
Empties store(long *to, long value);

#ifdef CALLEE
long after_gap(Gap, long last) { return last; }
long crowded(long, long, long, long, long, long, Gap, Gaps, Empties, long last) { return last; }
long variable(int first, ...) {
  va_list rest;
  va_start(rest, first);
  for (int i = 0; i < 7; i++) va_arg(rest, Gap);
  va_arg(rest, Empties);
  long last = va_arg(rest, long);
  va_end(rest);
  return last;
}
float sum(FloatAndGap a, SplitFloats b, FloatOrNothing c) { return a.value + b.value + c.value; }
Empties store(long *to, long value) {
  *to = value;
  return {};
}
#endif

#ifdef CALLER
int main() {
  Gap gap{};
  long stored = 0;
  store(&stored, 5);
  return !(stored == 5 && after_gap(gap, 6) == 6 && crowded(0, 0, 0, 0, 0, 0, gap, {}, {}, 7) == 7 &&
           variable(0, gap, gap, gap, gap, gap, gap, gap, Empties{}, 8L) == 8 && sum({1}, {0, 2}, {4}) == 7);
}
#endif
