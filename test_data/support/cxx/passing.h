// What the random arguments and results of `cargo xtask trust cxx` are made of.
#include "print.h"

enum class Small : signed char {};
struct Empty {};
struct Target { int a, b; int f(), g(); };
using Field = int Target::*;
using Method = int (Target::*)();
using Text = const char *;
using ComplexFloat = _Complex float;
using ComplexDouble = _Complex double;
using ComplexLong = _Complex long double;
extern const char letters[];

// Whether a class travels in registers depends on which of its special members are trivial.
struct Constructed { float value; Constructed(float value = 1) : value(value) {} };
struct Assigned { int value; void operator=(const Assigned &); };
struct MoveOnly { float value; MoveOnly(float value = 2) : value(value) {} MoveOnly(MoveOnly &&) = default; };
struct Destroyed { short value; ~Destroyed(); };
struct EmptyDestroyed { ~EmptyDestroyed(); };
struct Dynamic { char value; Dynamic(char value = 3) : value(value) {} virtual void f(); };
// It notices if its bytes are moved.
struct Pinned {
  Pinned *self = this;
  Pinned() {}
  Pinned(const Pinned &);
  bool is_in_place() const { return self == this; }
};

// As a first base, it makes calls to the second go through a thunk.
struct Front { long front = 0; virtual void unused(); };

template <class F, class... A> static decltype(auto) forward_to(F function, A &&...arguments) {
  return function(static_cast<A &&>(arguments)...);
}

void show(long), show_real(long double), show_wide(__int128), show_complex(ComplexLong);
void show_field(Field), show_method(Method), show_text(Text), end_line(const char *name);

#ifdef SUPPORT
static int destroyed;
const char letters[] = "abcdefgh";
int Target::f() { return a; }
int Target::g() { return b; }
Destroyed::~Destroyed() { destroyed++; }
EmptyDestroyed::~EmptyDestroyed() { destroyed++; }
void Dynamic::f() {}
void Front::unused() {}
Pinned::Pinned(const Pinned &other) { if (!other.is_in_place()) __builtin_trap(); }

void show(long value) { printf("%ld ", value); }
void show_real(long double value) { printf("%La ", value); }
void show_wide(__int128 value) { printf("%lx:%lx ", (long)(value >> 64), (long)value); }
void show_complex(ComplexLong value) { printf("%La+%La ", __real__ value, __imag__ value); }
void show_field(Field field) { show(field ? Target{1, 2}.*field : 0); }
void show_method(Method method) { show(method ? (Target{1, 2}.*method)() : 0); }
void show_text(Text text) { show(text ? *text : 0); }
void end_line(const char *name) { printf("in %s, %d destroyed\n", name, destroyed); }
#endif
