// Variable length arrays: sizes, pointers to them, parameters, and that each is freed.
#include <assert.h>
#include <setjmp.h>
#include <string.h>

static double trace(int n, double matrix[n][n]);

static double trace(int n, double matrix[n][n]) {
  double sum = 0;
  assert(sizeof matrix == sizeof(void *) && sizeof *matrix == n * sizeof(double));
  for (int size = n--, i = 0; i < size; i++) sum += matrix[i][i];
  return sum;
}

static int calls;
static int three(void) { return calls++, 3; }
static jmp_buf back;
static void leave(int n) { char text[n]; memset(text, 7, n); longjmp(back, text[n - 1]); }

int main(int argc, char **argv) {
  int n = argc + 3;
  double square[n][n], fixed[2][2] = {{1, 2}, {3, 4}};
  for (int i = 0; i < n * n; i++) square[i / n][i % n] = i;
  assert(trace(n, square) == 30 && trace(2, fixed) == 5);

  typedef int Row[three()];
  Row rows[2], *row = rows;
  short mixed[2][n][5];
  n = 100;
  assert(calls == 1 && sizeof rows == 24 && sizeof mixed == 80 && sizeof mixed[1][1] == 10);
  row++;
  assert((char *)row - (char *)rows == 12 && row - rows == 1 && &mixed[1][3][4] - **mixed == 39);
  assert(sizeof(char[n][three()]) == 300 && _Alignof(Row) == 4 && calls == 2);
  assert(((double (*)[argc + 1])square)[3][1] == 7);
  _Alignas(256) char aligned[n];
  assert((unsigned long)aligned % 256 == 0);
  __typeof__(square) same;
  assert(sizeof same == 128 && (char *)(&same + 1) - (char *)same == 128);

  // Together these are far more than the machine has.
  for (int i = 0; i < 100000; i++) {
    volatile char big[(4 << 20) + i];
    big[i] = 1;
    if (i % 2) continue;
  }
  if (!setjmp(back)) leave(n);
  return n != 100;
}
