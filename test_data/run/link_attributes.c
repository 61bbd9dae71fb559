// Attributes that speak to the linker, and `cleanup`.
#include <assert.h>

static int twice(int x) { return 2 * x; }
int doubled(int) __attribute__((alias("twice")));
int count = 3;
extern int same_count __attribute__((weak, alias("count")));

extern int missing(void) __attribute__((weak));
extern int missing_variable __attribute__((weak));
static int absent(void) __attribute__((weakref("not_anywhere")));
static int magnitude(int) __attribute__((weakref, alias("abs")));

static const int first __attribute__((section("table"), used)) = 10;
const int second __attribute__((section("table"))) = 20;
extern const int __start_table[], __stop_table[];
__attribute__((section("code"), noinline)) int placed(void) { return 1; }
extern const char __start_code[];

static int order;
static void record(int *value) { order = 10 * order + *value; }
static int scopes(void) {
  __attribute__((cleanup(record))) int outer = 1;
  for (int i = 2; i < 4; i++) {
    int inner __attribute__((cleanup(record))) = i;
    if (i == 3) return outer;
  }
  return 0;
}

int main(void) {
  assert(doubled(4) == 8 && same_count == 3);
  assert(!missing && !&missing_variable && !absent && magnitude(-2) == 2);
  assert(__stop_table - __start_table == 2 && __start_table[0] + __start_table[1] == 30);
  assert((const char *)placed - __start_code == 0);
  assert(scopes() == 1 && order == 231);
}
