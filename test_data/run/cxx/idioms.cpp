// Corners of lookup, overloading and templates that libraries lean on.
#include <assert.h>
#include <initializer_list>
#include <sys/stat.h>

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class T> struct Identity { using type = T; };

namespace conditionals {
struct Base {};
struct Derived : Base {};
struct Refers { operator int &(); };
extern Base base;
extern Derived derived;
extern const Base fixed;
extern int number;
static_assert(same<decltype(true ? base : derived), Base &> && same<decltype(true ? fixed : derived), const Base &>);
static_assert(same<decltype(true ? fixed : Base()), const Base> && same<decltype(true ? Refers() : number), int &>);
}

namespace operators {
constexpr float table[] = {1, 2};
struct Either {
  constexpr operator int() const { return 3; }
  constexpr operator const float *() const { return table; }
};
static_assert(Either() * 2 == 6 && Either()[1] == 2 && *Either() == 1);
struct Cell {
  int value;
  constexpr operator int &() { return value; }
};
constexpr int bump(Cell cell) { return cell += 2, ++cell, cell++, cell; }
static_assert(bump({1}) == 5);
constexpr int negate(int n) { return -n; }
struct Callable {
  using Pointer = int (*)(int);
  constexpr operator Pointer() const { return negate; }
  constexpr int operator()(int a, int b) const { return a + b; }
};
static_assert(Callable()(1) == -1 && Callable()(1, 2) == 3);
struct Handle { explicit constexpr operator Cell() const { return {7}; } };
static_assert(Cell(Handle()).value == 7);
struct Stream { constexpr int operator<<(const void *) const { return 1; } };
struct File : Stream {};
template <class T> constexpr int operator<<(const Stream &, const T *) { return 2; }
static_assert(File() << "text" == 2);
}

namespace ranks {
enum Narrow : short { narrow };
constexpr int width(short) { return 2; }
constexpr int width(int) { return 4; }
constexpr int kind(void (&)()) { return 1; }
constexpr int kind(void (&&)()) { return 2; }
void function() {}
struct Names { constexpr Names(std::initializer_list<const char *>) {} };
struct Name { constexpr Name(const char *) {} };
constexpr int list(Names) { return 1; }
constexpr int list(std::initializer_list<Name>) { return 2; }
static_assert(width(narrow) == 2 && kind(function) == 1 && list({"a", "b"}) == 2 && Narrow{3} == 3);
struct Heavy { Heavy(const Heavy &); };
char fallback(...);
static_assert(sizeof(fallback(*(Heavy *)0)) == 1);
}

namespace templates {
template <class T, class U> constexpr int pick(U) { return 1; }
template <class T, class = void> constexpr int pick(typename Identity<T>::type) { return 2; }
template <class T> constexpr int fixed(T, typename Identity<T>::type *) { return 3; }
template <class... T> constexpr int count(T...) { return sizeof...(T); }
static_assert(pick<int>(0) == 2 && fixed(1, nullptr) == 3 && count<int>(1, 2) == 2);
template <class T, class U, class V> constexpr int most = 1;
template <class T, class U> constexpr int most<T, U, typename T::type> = 2;
template <class T> constexpr int most<T, typename T::type, typename T::type> = 3;
static_assert(most<Identity<void>, void, void> == 3);
template <auto> struct Constant {};
template <class> struct TypeOf;
template <class T, T Value> struct TypeOf<Constant<Value>> : Identity<T> {};
static_assert(same<TypeOf<Constant<1L>>::type, long>);
struct Overloaded { void f(); void f(int); };
template <class U, U> struct Exactly;
template <class T> char probe(Exactly<void (T::*)(int), &T::f> *);
template <class> long probe(...);
static_assert(sizeof(probe<Overloaded>(0)) == 1 && sizeof(probe<Identity<int>>(0)) == 8);
namespace side { enum type { left, right }; }
template <side::type side = side::right> constexpr bool is_right() { return side == side::right; }
static_assert(is_right());
template <class T> struct Outer { struct Inner : T {}; };
template <> struct Outer<int>::Inner { char bytes[3]; };
static_assert(sizeof(Outer<int>::Inner) == 3);
}

namespace members {
struct Plain { int value; };
class Guarded {
protected:
  Guarded &operator=(const Guarded &) { return *this; }
};
struct Both : Plain, Guarded {
  void copy(const Plain &other) { Plain::operator=(other); }
  friend int hidden(int n) { return n + 1; }
  static bool exists(const char *path) { return stat(path, &status) == 0; }
  static inline struct stat status;
  template <class T> operator T *() const { return nullptr; }
};
int hidden(int);
}

constexpr bool is_constant() { return __builtin_is_constant_evaluated(); }

int main() {
  members::Both a, b;
  a.copy({4});
  b = a;
  assert(b.value == 4 && members::hidden(1) == 2 && b.exists("/") && !b.operator long *());
  constexpr bool folded = is_constant();
  const bool *volatile stored = &folded;
  assert(*stored && !is_constant());
  const int integer = is_constant();
  const double real = is_constant();
  assert(integer == 1 && real == 0);
  static int calls;
  struct Local { static int call() { return ++calls; } };
  assert(Local::call() == 1 && calls == 1);
}
