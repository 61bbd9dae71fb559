// Pointers to members, and pointers and references as template arguments.
#include <assert.h>

struct Left { int l = 1; int left() { return l; } };
struct Right {
  int r = 2;
  int get() const { return r; }
  int get(int more) { return r + more; }
  template <class T> T as() { return r; }
};
struct Both : Left, Right { int own = 3; union { int shared; }; };
struct Holder { int Left::*field; int Left::*more[2]; };
class Started { int begun = 1; public: int Left::*field; };
Holder zeroed;
int Left::*lone;

template <class C, class T> T &field_of(C &object, T C::*field) { return object.*field; }
template <class C, class R, class... A> R call(C *object, R (C::*method)(A...), A... args) { return (object->*method)(args...); }
template <int Right::*Field> int fixed(Right object) { return object.*Field; }
template <auto Method> int invoked(Left object) { return (object.*Method)(); }
int negate(int n) { return -n; }
int counter;
const char label[] = "ab";
template <int (*F)(int), int &Counter, const char *Text, void *Null = nullptr> int mixed() { return F(++Counter) + Text[1] + !Null; }
static_assert(Right().*&Right::r == 2);

struct HalfSet { int Left::*field; int set = 1; } half_set, half_sets[2];
struct Sharing : virtual Holder {} sharing;

int main() {
  Both both;
  int Both::*field = &Right::r;
  assert(both.*field == 2 && field && field != &Both::own && field == &Both::r);
  (&both)->*&Both::shared = 9;
  assert(both.shared == 9 && both.*static_cast<int Right::*>(field) == 2);
  field = static_cast<int Right::*>(nullptr);
  assert(!field && field == nullptr && &Left::l && !lone && !zeroed.field && !zeroed.more[1] && !Holder{}.more[0] && !Holder().field);
  assert(!Started().field && !Sharing().field);
  assert(half_set.set == 1 && !half_set.field && !half_sets[1].field && !sharing.field);

  int (Both::*method)() const = &Right::get;
  int (Both::*none)() const = 0;
  assert((both.*method)() == 2 && method && !none && method != none && none == nullptr);
  long (Right::*templated)() = &Right::as;
  assert((both.*templated)() == 2 && call<Right>(&both, &Right::get, 5) == 7);
  field_of<Left>(both, &Left::l) = 4;
  assert(fixed<&Right::r>(both) == 2 && invoked<&Left::left>(both) == 4);
  assert((mixed<negate, counter, label>() == 'b' && mixed<&negate, counter, label>() == 'b' - 1));
}
