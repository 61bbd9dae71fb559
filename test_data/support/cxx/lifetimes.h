// Objects that print their lives, for the random functions of `cargo xtask trust cxx`.
#include "print.h"
#include <initializer_list>

using Size = decltype(sizeof 0);

// Whether `note` prints only a digest of what happens during unwinding.
extern const bool has_open_order;
void note(const char *what, int number) noexcept;
// Prints, and then throws or gives a number from 0 to 3. Each round of `explore` decides that anew.
int step(int number);
void explore(void (*function)());

// All but its destructor take a step, and so may throw.
struct T {
  int serial;
  const T *self;
  T(int number = 0);
  T(const T &);
  T(T &&);
  ~T();
  T &operator=(const T &);
  explicit operator bool() const;
  int get() const;
  T with(int number) const;
  T operator<<(const T &) const;
  const T &itself() const { return *this; }
  const T *begin() const { return this; }
  const T *end() const { return this + 1; }
};

// Its destructor may throw, unless another exception is under way.
struct Loud { int number; ~Loud() noexcept(false); };
struct Holder { const T &held; };

struct Fault {
  int number;
  Fault(int number) noexcept;
  Fault(const Fault &) noexcept;
  virtual ~Fault();
};
struct Front { virtual ~Front() {} };
struct Worse : Front, virtual Fault { Worse(int number) : Fault(number) {} };

int by_value(T), by_default(const T & = T(-1));
template <class A> A pass(A value) { return value; }
template <class... A> int all(const A &...values) { return (... && values.get()); }
template <class A> A &&moved(A &value) { return static_cast<A &&>(value); }

#ifdef SUPPORT
namespace std { int uncaught_exceptions() noexcept; }

static unsigned state, steps, fuse, serials, destroyed;

// An object that is destroyed twice or never shows a fault without any comparison.
extern "C" int fflush(void *);
__attribute__((destructor)) static void check_balance() { if (destroyed != serials) fflush(nullptr), __builtin__exit(UNBALANCED); }

void note(const char *what, int number) noexcept {
  static unsigned long unwound;
  if (has_open_order && std::uncaught_exceptions()) return void(unwound += (1ul << *what % 32) * number * number + 1);
  if (unwound) printf("unwound %lx\n", unwound);
  unwound = 0;
  printf("%s %d\n", what, number);
}
static unsigned draw() { return (state = state * 1664525 + 1013904223) >> 16; }
int step(int number) {
  note("step", number);
  if (++steps != fuse) return draw() % 4;
  fuse += 1 + draw() % 30;
  if (draw() % 2) throw Worse(number);
  if (draw() % 2) throw Fault(number);
  throw number;
}
void explore(void (*function)()) {
  for (unsigned round = 0, length = 0, total = 0; round < 60 && total < 3000; round++, total += steps) {
    steps = 0;
    fuse = round % 6 ? 1 + draw() % (length + 1) : 0;
    try { function(); } catch (Fault &fault) { note("fault", fault.number); } catch (int number) { note("int", number); }
    if (!fuse) length = steps;
  }
  fuse = 0;
}

static int serial_of(const T &object) { return object.self == &object ? object.serial : -1; }
static void begin_life(T *object, const char *how, int from) {
  step(from);
  object->self = object;
  note(how, object->serial = ++serials);
}
T::T(int number) { begin_life(this, "make", number); }
T::T(const T &other) { begin_life(this, "copy", serial_of(other)); }
T::T(T &&other) { begin_life(this, "move", serial_of(other)); }
T::~T() { note("destroy", serial_of(*this)); self = nullptr; destroyed++; }
T &T::operator=(const T &other) { note("assign", serial_of(*this)); other.get(); return *this; }
T::operator bool() const { return get() % 2; }
int T::get() const { return step(serial_of(*this)); }
T T::with(int number) const { return get() + number; }
T T::operator<<(const T &other) const { return with(serial_of(other)); }
Loud::~Loud() noexcept(false) { if (std::uncaught_exceptions()) note("quiet", number); else step(number); }
Fault::Fault(int number) noexcept : number(number) { note("raise", number); }
Fault::Fault(const Fault &other) noexcept : number(other.number) { note("copy fault", number); }
Fault::~Fault() { note("drop fault", number); }
int by_value(T value) { return value.get(); }
int by_default(const T &value) { return value.get(); }

void *operator new(Size size) { step(size); return __builtin_malloc(size); }
void operator delete(void *address) noexcept { note("free", 0); __builtin_free(address); }
#endif
