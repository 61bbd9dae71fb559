// The caller sees only declarations, so it links only if both compilers give each the same name.
#include <type_traits>
#include <utility>

#ifdef CALLEE
// Optimized, GCC would keep no instantiation.
#pragma GCC optimize "O0"
#define BODY { return {}; }
#define DEFINE
#else
#define BODY ;
#define DEFINE extern
#endif

namespace space {
template <class T> struct Trait {
  static const bool value = true;
  template <class U> struct Inner { static const int n = 1; };
};
template <class T> int helper(T);
template <class T> constexpr bool holds = true;
enum Color { red, green };
inline namespace v2 __attribute__((abi_tag)) { struct Versioned {}; }
}
template <int N> struct Int {};
template <class... T> struct List {};
template <class T> struct [[gnu::abi_tag("box")]] Box { T get(); };
struct [[gnu::abi_tag("zeta", "alpha")]] Tagged {};
struct S {
  int x;
  S *self;
  struct {} first, second;
  static const int n = 2;
  template <class U> struct Inner { typedef int type; };
  template <class U> U as();
  int get(int) const &;
  int operator[](int);
  operator Tagged();
  template <class T> auto add(T y) -> decltype(y + this->x) BODY
};

// ABI tags, written and implied.
DEFINE space::Versioned versioned;
Tagged implied() BODY
Tagged shown(Tagged &, Box<int>) BODY
[[gnu::abi_tag("own")]] space::Versioned mixed(Tagged) BODY
int types(void (*)() noexcept, int S::*, int (S::*)(int) const &, decltype(nullptr), decltype(S::second), ...) BODY
template <template <class> class X, auto... V> int arguments(X<int>) BODY
DEFINE int global;

// Dependent types and expressions.
template <class T> typename std::enable_if<space::Trait<T>::value, int>::type a(T) BODY
template <class T> std::enable_if_t<!std::is_same<T, long>::value && space::holds<T>, int> b(T) BODY
template <class T, class U> auto c(T x, U y) -> decltype(x + y) BODY
template <int N> Int<N + 1> d(Int<N>) BODY
template <class... T> Int<sizeof...(T)> e(T...) BODY
template <class T> typename T::template Inner<int>::type f(T) BODY
template <class T> auto g(T x, decltype(x.x)) -> decltype(x.get(1), x.self->x, x.template as<int>() + x[0] + T::n) BODY
template <class F, class... A> auto h(F f, A &&...all) -> decltype(f(std::forward<A>(all)...)) BODY
template <int N> int i(int (&)[N * 2], Int<(N > 2 ? -N : sizeof(int))>) BODY
template <class T> auto j(T x) -> decltype(static_cast<long>(x), T{x}, T(), ++x, x++, x += 1, space::helper(*&x)) BODY
template <class... T> std::enable_if_t<(space::holds<T> && ...) && (true || ... || space::holds<T>), int> k(T...) BODY
template <class T> Int<alignof(T) + space::green + space::Trait<T>::template Inner<T>::n> l(T) BODY
template <int... N> List<Int<N * 2>...> m(Int<N>...) BODY

// Local names: both units must count in one variable.
struct Counts { int seen; Counts() { static int count; seen = ++count; } };
inline Tagged *&tagged_local() { static Tagged *kept; return kept; }
inline auto own_type() { struct Own {}; return Own(); }
inline int locals() {
  { static int n; n++; }
  static int n;
  struct Local { static int next() { static Box<int> *seen; return !std::exchange(seen, (Box<int> *)&seen); } };
  return ++n + Local::next() + [] { static int runs; return ++runs; }() + Counts().seen;
}
int in_callee();

#ifdef CALLEE
S::operator Tagged() BODY
int S::get(int) const & BODY
int in_callee() { return tagged_local() ? locals() : 0; }
void instantiate() {
#else
int main() {
#endif
  S s;
  Tagged tagged = s;
  int pair[2];
  implied(), shown(tagged, {}), mixed(tagged), types(0, 0, 0, nullptr, s.second), s.add(1);
  arguments<Box, -1L, &global, &versioned, nullptr, &S::x, &S::get, implied>({});
  a(1), b(1), c(1, 2L), d(Int<1>()), e(1, 2), f(s), g(s, 1), h((int (*)(int))0, 1), i<1>(pair, Int<4>());
  j(1), k(1, 2L), l(1), m(Int<1>());
#ifdef CALLER
  tagged_local() = &tagged, own_type();
  return locals() != 4 || in_callee() != 6;
#endif
}
