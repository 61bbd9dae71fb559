// Exceptions cross between two compilers' objects in both directions, and destroy objects in each.
struct Error { int code; };
struct Located { const char *file = "here"; };
struct Detailed : Located, Error { ~Detailed(); };
struct Counter { int &count; ~Counter() { count++; } };

extern int destroyed;
void raise(int kind);
// Calls back, and gives the code of an `Error` that comes out.
int guard(void (*run)());

#ifdef CALLEE
Detailed::~Detailed() { destroyed += 100; }
int destroyed;

void raise(int kind) {
  Counter counter{destroyed};
  if (kind == 0) throw Detailed{{}, {7}};
  if (kind == 1) throw "text";
  throw;
}

int guard(void (*run)()) {
  try {
    Counter counter{destroyed};
    run();
  } catch (Error error) {
    return error.code;
  }
  return 0;
}
#else
static void throws_error() { Counter counter{destroyed}; throw Detailed{{}, {9}}; }
static void throws_double() { throw 0.5; }

int main() {
  try { raise(0); return 1; } catch (const Error &error) { if (error.code != 7 || destroyed != 1) return 2; }
  try { raise(1); return 3; } catch (const char *text) { if (*text != 't' || destroyed != 102) return 4; }
  if (guard(throws_error) != 9 || destroyed != 204) return 5;
  try {
    try { guard(throws_double); } catch (...) { raise(2); }
  } catch (double half) {
    return half == 0.5 && destroyed == 206 ? 0 : 6;
  }
  return 7;
}
#endif
