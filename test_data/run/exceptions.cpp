// Which objects an exception destroys, in which order, and which handler gets it.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <exception>
#include <new>

static char trace[256];
static void mark(char c) { trace[strlen(trace)] = c; }
static int failures;

static void expect(int line, const char *expected) {
  if (strcmp(trace, expected)) failures++, printf("line %d: %s, not %s\n", line, trace, expected);
  memset(trace, 0, sizeof trace);
}
// An `int` that escapes leaves a `!`.
#define CHECK(expected, ...)               \
  try { __VA_ARGS__; } catch (int) { mark('!'); } \
  expect(__LINE__, expected)

static int fail() { throw 1; }

// Marks its letter when built, and the capital when destroyed.
struct T {
  char name;
  T(char name) : name(name) { if (name == 'x') fail(); mark(name); }
  T(const T &other) : T(other.name + 1) {}
  ~T() { mark(name - 32); }
};
static int use(const T &, int = 0) { return 1; }
static void by_value(T, int) {}

static char next;
struct Counted : T { Counted() : T(next++) {} };
struct Bad { ~Bad() noexcept(false) { mark('~'); fail(); } };
struct Once { T t{next++}; ~Once() noexcept(false) { if (t.name == 'b') fail(); } };

struct Members : T {
  T first, second;
  Members(char last) : T('a'), first('b'), second(last) { fail(); }
};
struct Delegates {
  Delegates(int) {}
  Delegates() : Delegates(0) { fail(); }
  ~Delegates() { mark('D'); }
};
struct Remains { T first{'a'}; Bad bad; T last{'b'}; };
struct Tries {
  T member;
  Tries(bool early) try : member(early ? 'x' : 'a') {} catch (int) { mark('c'); }
  ~Tries() noexcept(false) try { fail(); } catch (int) { mark('d'); }
};
struct Pair { T first, second; };
struct Pooled : T {
  Pooled() : T('x') {}
  static void *operator new(size_t size) { mark('n'); return malloc(size); }
  static void operator delete(void *memory) { mark('d'); free(memory); }
};

struct Left { int left = 1; };
struct Right { int right = 2; };
struct Both : Left, Right {};
struct Moved { Moved() {} Moved(Moved &&) { mark('m'); } };

static void once(char name) { static T kept(name); }
static int function_try() try { T a('a'); return fail(); } catch (int value) { return value + 1; }
static T returns() { T a('a'); Bad bad; return T('r'); }
static inline void small() { T b('b'); fail(); }
static inline void picky() { try { small(); } catch (char) { mark('?'); } }
static long double wide(int n) { if (n) throw 2.5L; return 1.5L; }
constexpr int positive(int n) { return n > 0 ? n : throw n; }
static_assert(positive(3) == 3 && !noexcept(throw 1), "");

static void *exits(void *) {
  T a('a');
  try { T b('b'); pthread_exit(nullptr); } catch (...) { mark('c'); throw; }
}

static void promises() noexcept { fail(); }
struct Dies { ~Dies() { fail(); } };
static bool terminates(void (*run)()) {
  if (fork() == 0) {
    std::set_terminate([] { _exit(42); });
    try { run(); } catch (...) {}
    _exit(0);
  }
  int status;
  wait(&status);
  return WEXITSTATUS(status) == 42;
}

// The call's way on leads straight to where a local array's address meets another.
__attribute__((noinline)) static void fail_if(bool fails) { if (fails) throw 1; }
__attribute__((noinline)) static char meets(int index, bool is_local) {
  char letters[4];
  strncpy(letters, "abc", sizeof letters);
  const char *letter = "x";
  try {
    if (is_local) letter = letters + index, fail_if(index == 1);
  } catch (int) {
    return '1';
  }
  return *letter;
}

int main(int argc, char **) {
  bool yes = argc > 0;
  CHECK("abBA!", T a('a'); { T b('b'); fail(); });
  CHECK("abBA!", use(T('a')), use(T('b')), fail());
  CHECK("aA!", (yes ? use(T('a')) : use(T('b'))), fail());
  CHECK("abBA!", const T &a = T('a'); (use(T('b')), fail()));
  CHECK("abBA!", T a('a'); by_value(a, 0), fail());
  CHECK("uvwWVU!", next = 'u'; Counted row[5]);
  CHECK("abcCBA!", Pair pairs[2] = {{'a', 'b'}, {'c', 'x'}});
  CHECK("abBA!", Members m('x'));
  CHECK("abcCBA!", Members m('c'));
  CHECK("D!", Delegates d);
  CHECK("abB~A!", Remains r);
  CHECK("a~A!", T a('a'); Bad bad);
  CHECK("abcCBA!", next = 'a'; Once row[3]);
#ifdef __KERNC__ // g++ 12 destroys the result last, not in the reverse order of construction.
  CHECK("ar~RA!", returns());
#endif
  CHECK("c!", Tries t(true));
  CHECK("aAd!", Tries t(false));
  CHECK("nd!", new Pooled);
  CHECK("vwWV!", next = 'v'; new Counted[argc + 3]);
  CHECK("!", once('x'));
  CHECK("s", once('s'); once('t'));
  CHECK("wW!", const T w('w'); throw w);
  CHECK("aA2", mark('0' + function_try()));
  CHECK("abBA!", T a('a'); picky());

  CHECK("ab.BA", try { throw T('a'); } catch (T copy) { mark('.'); });
  CHECK("a12A", try { try { throw T('a'); } catch (...) { mark('1'); throw; } } catch (const T &) { mark('2'); });
  CHECK("aA!", try { throw T('a'); } catch (T &) { fail(); });
  CHECK("2", try { throw Both(); } catch (int) { mark('?'); } catch (Right &r) { mark('0' + r.right); });
  CHECK("2", Both both; try { throw &both; } catch (const Right *r) { mark('0' + r->right); });
  CHECK("e", try { throw "text"; } catch (const char *const &text) { mark(text[1]); });
  CHECK("0", try { throw nullptr; } catch (int *p) { mark(p ? '?' : '0'); });
  CHECK("35", try { mark('0' + 2 * wide(0)); wide(1); } catch (long double x) { mark('0' + 2 * x); });
  CHECK("m", try { Moved local; throw local; } catch (Moved &) {});
  CHECK("7!", int n = 0; (yes ? n : throw 1) = 7; mark('0' + n); mark(yes ? throw 1 : n));
  CHECK("aAaAaA3", int n = 0; for (;;) try { n++; throw T('a'); } catch (T &) { if (n < 3) continue; break; } mark('0' + n));
  CHECK("aA.", try { throw T('a'); } catch (...) { goto out; } mark('?'); out: mark('.'));
  CHECK("b", try { throw std::bad_alloc(); } catch (const std::exception &e) { mark(e.what()[5]); });
  CHECK("1cx", mark(meets(1, true)); mark(meets(2, true)); mark(meets(1, false)));

  pthread_t thread;
  CHECK("abBcA", pthread_create(&thread, nullptr, exits, nullptr); pthread_join(thread, nullptr));
  failures += !terminates(promises) + !terminates([] { Dies d; }) + !terminates([] { Bad bad; fail(); });
  return failures;
}
