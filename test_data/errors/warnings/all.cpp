// flags: -Wall -Wextra
#include <cstdio>
#include <vector>

static int never_called() { return 1; }  // warning: unused function 'never_called' [-Wunused-function]
static int never_read;                   // warning: unused variable 'never_read'
namespace {
void hidden() {}  // warning: unused function 'hidden'
}

int unused(int parameter, int) {  // warning: unused parameter 'parameter'
  int i, set;                     // warning: unused variable 'i' // warning: variable 'set' set but not used
  static float kept[4];           // warning: unused variable 'kept'
  for (int i = 0; i < 4; i++) set = i;
  auto lambda = [] { int inner; };  // warning: unused variable 'inner'
  lambda();
again:  // warning: unused label 'again'
  return 0;
}

void dropped(int x, int *p) {
  x == 1;       // warning: expression result unused; did you mean '='?
  p[x];         // warning: expression result unused
  x + 1, p++;   // warning: expression result unused
  dropped;      // warning: expression result unused
}

int uninitialized(int n) {
  int first, sum, *p;
  n += first;                             // warning: variable 'first' is uninitialized when used here
  first = 1;
  for (int i = 0; i < n; i++) sum += i;   // warning: variable 'sum' is uninitialized
  return *p + sum + first;                // warning: variable 'p' is uninitialized
}

bool signs(const std::vector<int> &v, int i, unsigned u) {
  return i < v.size() ||  // warning: comparison of integers of different signs: 'int' and 'unsigned long'
         u == i + 1;      // warning: different signs
}

__attribute__((format(printf, 2, 3))) void log_at(int level, const char *format, ...);
void formats(long l, float f, size_t size, char *text) {
  printf("%d\n", l);           // warning: format '%d' specifies type 'int' but the argument has type 'long'
  printf("%5.2f %s", 1, f);    // warning: '%5.2f' specifies type 'double' // warning: '%s' specifies type 'char *'
  printf("%llu", size);        // warning: '%llu' specifies type 'long long'
  printf("%*d", 3);            // warning: format '%*d' has no matching argument
  printf("%d%%", 1, 2);        // warning: data argument not used by format string [-Wformat-extra-args]
  printf("100%\n");            // warning: invalid conversion specifier '%\n'
  sscanf(text, "%lf", &f);     // warning: specifies type 'double *' but the argument has type 'float *'
  log_at(1, "%s", l);          // warning: '%s' specifies
}

int precedence(int a, int b, int c) {
  if (a = b) return 0;           // warning: using the result of an assignment as a condition
  if (a && b || c) return 1;     // warning: '&&' within '||'
  if (a & 1 == 0) return 2;      // warning: '==' within '&'
  if (a)
    if (b) return 3;
    else return 4;               // warning: avoid dangling else
  return a << b + c;             // warning: '+' within '<<'
}

enum Color { red, green, blue, black };
void cases(Color color) {
  switch (color) { case red: case green: case blue: break; }  // warning: enumeration value 'black' not handled in switch
  switch (color) { case red: break; }                         // warning: values 'green', 'blue' and 1 more
}

struct Base {};
struct Order : Base {
  int first, second;
  Order() : second(1), first(2) {}  // warning: field 'second' will be initialized after field 'first'
  Order(int) : first(1), Base() {}  // warning: field 'first' will be initialized after base 'Base'
};

int bounds(int (&rows)[2][3]) {
  return rows[0][3] +  // warning: array index 3 is past the end of the array, which has 3 elements
         rows[1][-1];  // warning: before the beginning
}

template <class T> bool less(T x, unsigned y) { return x < y; }  // warning: different signs
bool instances() { return less(1, 2) && less(1u, 2); }

[[deprecated("use sum")]] int total();
[[nodiscard]] int count();
struct [[nodiscard]] Status {};
Status act();
const int &marked() {
  count();         // warning: ignoring return value, though 'count' is declared 'nodiscard'
  act();           // warning: though 'Status' is declared
  return total();  // warning: 'total' is deprecated: use sum // warning: reference to a local temporary object returned
}
