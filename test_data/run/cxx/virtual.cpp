// Virtual functions and virtual bases.
#include "../check.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static char trace[64];
static void log(char c) { trace[strlen(trace)] = c; }
static bool traced(const char *expected) {
  bool same = !strcmp(trace, expected);
  memset(trace, 0, sizeof trace);
  return same;
}

struct Big { long a, b, c; };
struct Shape {
  int id = 1;
  Shape() { log(kind()); }
  virtual ~Shape() { log(kind()); }
  virtual char kind() const { return 's'; }
  virtual int area() const = 0;
  virtual Shape *self() { return this; }
  virtual int operator()(int x = 1) { return x; }
  virtual operator int() const { return 0; }
};
struct Named {
  int letters = 2;
  virtual ~Named() { log('n'); }
  virtual Big grow(Big big, double) { return big; }
  virtual int sum(int, ...) { return 0; }
  virtual Named &named() { return *this; }
  virtual Named *nothing() { return this; }
};
static size_t freed;
struct Square : Shape, Named {
  int side = 3;
  ~Square() override { log('q'); }
  char kind() const override { return 'Q'; }
  int area() const override { return side * side + Shape::kind() - 's'; }
  Square *self() override { return this; }
  int operator()(int x = 2) final { return x * side; }
  operator int() const override { return side; }
  Big grow(Big big, double by) override { return {big.a, big.b + side, big.c + (long)by}; }
  int sum(int, ...) override;
  Square &named() override { return *this; }
  Square *nothing() override { return nullptr; }
  static void operator delete(void *p, size_t size) { freed = size, free(p); }
  static void *operator new(size_t size) { return malloc(size); }
};
int Square::sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = side;
  while (count--) total += va_arg(list, int);
  return total;
}
static_assert(__is_abstract(Shape) && !__is_abstract(Square) && __is_polymorphic(Square) && __has_virtual_destructor(Square));
static_assert(!__is_constructible(Shape) && !__is_aggregate(Named) && !__is_standard_layout(Named) && !__is_trivially_copyable(Named));

static void functions() {
  traced("");
  Square *square = new Square;
  Shape *shape = square;
  Named *named = square;
  CHECK(traced("s") && shape->kind() == 'Q' && shape->area() == 9 && shape->Shape::kind() == 's');
  CHECK((*shape)() == 3 && (*square)() == 6 && int(*shape) == 3 && shape->self() == shape);
  Big big = named->grow({1, 2, 3}, 4);
  CHECK(big.b == 5 && big.c == 7 && named->sum(2, 10, 20) == 33 && &named->named() == named && !named->nothing());
  int (Shape::*area)() const = &Shape::area;
  int (Square::*sum)(int, ...) = &Named::sum;
  CHECK((shape->*area)() == 9 && (square->*sum)(1, 1) == 4);
  {
    Square copy = *square;
    Named sliced = *named;
    sliced = copy;
    CHECK(static_cast<Shape &>(copy).kind() == 'Q' && (&sliced)->sum(0) == 0);
  }
  CHECK(traced("nqns"));
  delete named;
  CHECK(traced("qns") && freed == sizeof(Square));
}

struct Root {
  int value;
  Root(int value = 0) : value(value) { log('R'); }
  virtual ~Root() { log('r'); }
  virtual int who() { return 0; }
  int hidden() { return 0; }
  explicit operator bool() const { return value; }
};
struct Left : virtual Root {
  int seen;
  Left(int v) : Root(1), seen(who() + value + v) { log('L'); }
  Left() : Left(100) {}
  ~Left() { log('0' + who()); }
  int who() override { return 1; }
  int hidden() { return 1; }
};
struct Right : virtual Root {
  int unset;
  virtual int right() { return value; }
};
struct Diamond : Left, Right {
  Diamond() : Root(7), Right() { log('D'); }
  int right() override { return who() + value; }
};
struct Lower : virtual Diamond {
  Lower() : Root(9) {}
  int who() override { return 4; }
};
struct Heir : Left {
  using Left::Left;
};
struct Fails : Left {
  Fails() { throw 1; }
};
static Diamond global;
static Root *global_root = &global;

static void bases() {
  traced("");
  {
    Diamond diamond;
    Right &right = diamond;
    Root *root = &right;
    CHECK(traced("RLD") && diamond.seen == 108 && diamond.unset == 0 && root == static_cast<Left *>(&diamond));
    CHECK(right.who() == 1 && right.right() == 8 && diamond.hidden() == 1 && diamond && global_root->value == 7);
    CHECK(!(Root *)(Right *)nullptr);
    Lower lower;
    CHECK(traced("RLD") && lower.right() == 13 && lower.seen == 110);
    Diamond copy = lower;
    CHECK(copy.value == 9 && static_cast<Right &>(copy).right() == 10);
    right = copy;
    CHECK(diamond.value == 9 && root->who() == 1);
  }
  CHECK(traced("1r1r1r"));
  CHECK(Left().seen == 102 && Heir(5).seen == 6);
  traced("");
  try { Fails fails; } catch (int) { log('!'); }
  CHECK(traced("RL1r!"));
}

template <class T> struct Lazy { virtual int get() { return T::value; } };
struct Five { static const int value = 5; };

struct Constant { constexpr Constant(int v) : v(v) {} virtual int get() const { return v; } int v; };
constexpr Constant constant(6);

int main() {
  functions();
  bases();
  struct Local final : Lazy<Five> { int get() override { return Lazy::get() + 1; } } local;
  Lazy<Five> &lazy = local;
  const Constant *pointer = &constant;
  CHECK(lazy.get() == 6 && pointer->get() == 6);
}
