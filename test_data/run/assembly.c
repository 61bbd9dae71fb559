// The `asm` statements that need no assembler, and computed `goto`.
#include <assert.h>
#include <string.h>

__asm__(".globl puts");

static unsigned long ticks(void) {
  unsigned low, high;
  __asm__ volatile("lfence\n\trdtsc" : "=a"(low), "=d"(high) : : "memory");
  return (unsigned long)high << 32 | low;
}

static inline void never_used(int x) { __asm__("bswap %0" : "+r"(x)); }

static int interpret(const char *code) {
  static const void *const operations[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *operations[*code++];
add:
  value++;
  goto *operations[*code++];
twice:
  value *= 2;
  goto *operations[*code++];
stop:
  return value;
}

int main(void) {
  unsigned long before = ticks();
  unsigned highest, vendor[4] = {0}, *next = vendor;
  __asm__("cpuid" : "=a"(highest), "=b"(*next++), "=c"(vendor[2]), "=d"(vendor[1]) : "0"(0));
  assert(highest > 0 && strlen((char *)vendor) == 12 && next == vendor + 1);

  double kept = 1.5, copy;
  __asm__ volatile("rep; nop" ::: "memory");
  __asm__ volatile("" : "+m"(kept), "=r"(copy) : "1"(2.5), "g"(vendor));
  assert(kept == 1.5 && copy == 2.5 && ticks() > before);
  assert(interpret("\1\2\1\2") == 6);
}
