#include <stdint.h>
#include <stdlib.h>

typedef struct node {
  int value;
  struct node *next;
} node_t;
enum color { RED = -1, GREEN = 7 };
union word { float real; uint32_t bits; };
struct flags { unsigned low : 3; int high : 9; };

static int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
_Thread_local int depth = 11;

static int factorial(int n) {
  static int calls;
  calls++; // @count
  return n < 2 ? 1 : n * factorial(n - 1);
}

int main(void) {
  node_t tail = {2, NULL}, head = {1, &tail}; // @first
  enum color color = RED;
  union word word = {1.0f};
  struct flags flags = {5, -3};
  int (*function)(int) = factorial;
  int i = 40, lengths[head.value + 1];
  lengths[0] = lengths[1] = table[1][2];
  for (int i = 0; i < 3; i++) { // @loop
    if (i == 1)
      continue; // @skip
    head.value += i;
  }
  i += function(3); // @call
  return i - 35 - depth; // @last
}

// (gdb) break main
// (gdb) run
// main () at plain.c:@first
// (gdb) break @skip
// (gdb) continue
// (gdb) print i
// = 1
// (gdb) next
// @loop
// (gdb) advance @call
// (gdb) info locals
// tail = {value = 2, next = 0x0}
// color = RED
// word = {real = 1, bits = 1065353216}
// flags = {low = 5, high = -3}
// <factorial>
// i = 40
// (gdb) print head.next->value + ((node_t *)&head)->value + table[1][0] + depth
// = 20
// (gdb) whatis &head
// = node_t *
// (gdb) ptype union word
// uint32_t bits;
// (gdb) print *lengths@2
// = {6, 6}
// (gdb) step
// factorial (n=3) at plain.c:@count
// (gdb) tbreak factorial if n == 1
// (gdb) continue
// (gdb) backtrace
// factorial (n=1)
// factorial (n=2)
// factorial (n=3)
// main () at plain.c:@call
// (gdb) print calls
// = 2
// (gdb) up 2
// (gdb) finish
// Value returned is $5 = 6
// (gdb) next
// @last
// (gdb) print factorial(4)
// = 24
// (gdb) set var i = 49
// (gdb) continue
// exited with code 03
