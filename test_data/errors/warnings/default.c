// What needs no flag. The rest is silent here, as is the unused variable.
int nothing(void) {
  int unused;
}  // warning: non-void function does not return a value [-Wreturn-type]

int sometimes(int x) {
  while (1) {
    if (x) return 1;
    break;
  }
}  // warning: does not return a value in all control paths

struct pair { int values[2]; };
int *dangling(struct pair pair) {
  return pair.values + 1;  // warning: address of stack memory associated with local variable 'pair' returned
}

int arithmetic(int x, long y) {
  x /= 0;                    // warning: division by zero is undefined
  return x % (2 - 2) +       // warning: remainder by zero
         (x << 32) +         // warning: shift count >= width of type
         (y << 32 >> -1);    // warning: shift count is negative
}
