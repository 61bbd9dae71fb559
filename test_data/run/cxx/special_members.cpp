// Implicit, defaulted and inheriting members: which exist, and what they call.
#include "../check.h"

template <class T> T &&moved(T &object) { return static_cast<T &&>(object); }

struct Tells {
  char how = 'd';
  Tells() = default;
  Tells(const Tells &) : how('c') {}
  Tells(Tells &) : how('n') {}
  Tells(Tells &&) noexcept : how('m') {}
  Tells &operator=(const Tells &) { how = 'C'; return *this; }
  Tells &operator=(Tells &&) noexcept { how = 'M'; return *this; }
};
struct Holds { Tells plain; mutable Tells changing; Tells grid[2][2]; };
struct HoldsConst { const Tells fixed; };

struct Steals { int n; Steals(int n) : n(n) {} Steals(Steals &other) : n(other.n) { other.n = 0; } };
struct HoldsSteals { Steals inner; };
static_assert(!__is_constructible(HoldsSteals, const HoldsSteals &) && __is_constructible(HoldsSteals, HoldsSteals &));

// A template can do a special member's job without being one.
struct Greedy {
  int n = 0;
  template <class T = void> Greedy() : n(1) {}
  Greedy(const Greedy &) = default;
  template <class T> Greedy(T &&) : n(2) {}
};
struct HoldsGreedy { Greedy inner; };
static_assert(__is_trivially_constructible(HoldsGreedy, const HoldsGreedy &) && !__is_trivially_constructible(HoldsGreedy, HoldsGreedy));

// A move that is deleted by default leaves the job to the copy.
struct NoMove { int n = 0; NoMove() = default; NoMove(const NoMove &) : n(1) {} NoMove(NoMove &&) = delete; };
struct FallsBack { NoMove inner; FallsBack() = default; FallsBack(const FallsBack &) = default; FallsBack(FallsBack &&) = default; };
static_assert(!__is_constructible(NoMove, NoMove) && __is_constructible(FallsBack, FallsBack));

struct Rvalue { int &&to; };
static_assert(!__is_constructible(Rvalue, const Rvalue &) && __is_constructible(Rvalue, Rvalue) && !__is_assignable(Rvalue &, Rvalue));
static_assert(!__is_constructible(Rvalue, const Rvalue));
struct Pinned : Tells { Pinned(const Pinned &) = delete; void operator=(const Pinned &) = delete; };
static_assert(!__is_trivially_copyable(Pinned));
union Raw { Tells tells; int n; };
struct Variant { union { Tells tells; int n = 3; }; };
static_assert(!__is_constructible(Raw) && !__is_constructible(Variant, const Variant &));
class Sealed { Sealed(const Sealed &); friend struct Trusted; public: Sealed(); };
struct Stranger : Sealed {};
struct Trusted : Sealed {};
static_assert(!__is_constructible(Stranger, const Stranger &) && __is_constructible(Trusted, const Trusted &));
struct Immortal { ~Immortal() = delete; };
struct HoldsImmortal { Immortal inner; };
struct Unset { const int n; };
static_assert(!__is_constructible(HoldsImmortal) && !__is_constructible(Unset));
static_assert(__is_nothrow_constructible(Variant *) && __is_nothrow_assignable(Holds &, Holds) && !__is_nothrow_assignable(Holds &, const Holds &));

// Asking how `Node` is copied must not look at a constraint that asks about `Node`.
template <bool> struct Only {};
template <> struct Only<true> { using type = int; };
template <class T> struct Box {
  T *to = nullptr;
  Box() = default;
  Box(const Box &other) : to(other.to) {}
  template <class U, class V = T, typename Only<__is_constructible(V, const V &)>::type = 0> Box(const U &) {}
};
struct Node { Box<Node> next; };
static_assert(__is_constructible(Node, const Node &));

struct Base {
  int n;
  char how = 0;
  Base(int n, int more = 10) : n(n + more) {}
  Base(char) : n(-1) {}
  explicit Base(const char *) : n(-2) {}
  Base(Tells tells) : n(0), how(tells.how) {}
  template <class... T> constexpr Base(double, T... rest) : n(sizeof...(rest)) {}
};
struct Derived : Base { using Base::Base; Derived(char) : Base(0, 0) {} int own = 7; };
template <class B> struct Again : B { typedef B Parent; using Parent::Parent; };
struct Left { Left() = default; Left(int n) : left(n) {} int left = 0; };
struct Right { Right() = default; Right(void *) : right(1) {} int right = 0; };
template <class... B> struct All : B... { using B::B...; };
static_assert(Again<Derived>(1.0, 'a', 'b').n == 2);
static_assert(!__is_constructible(Derived, Base) && !__is_constructible(Derived) && __is_constructible(Derived, const char *));

int main() {
  Holds first, copy = first, taken = moved(first);
  CHECK(copy.plain.how == 'c' && copy.changing.how == 'n' && copy.grid[1][1].how == 'c' && taken.grid[1][0].how == 'm');
  copy = first, taken = moved(first);
  CHECK(copy.grid[0][1].how == 'C' && taken.plain.how == 'M');
  HoldsConst fixed{}, fixed_taken = moved(fixed);
  CHECK(fixed_taken.fixed.how == 'c');
  HoldsSteals victim{5}, thief = victim;
  CHECK(victim.inner.n == 0 && thief.inner.n == 5);
  HoldsGreedy greedy, same = greedy, other = moved(greedy);
  CHECK(same.inner.n == 1 && other.inner.n == 2);
  FallsBack source, fallen = moved(source);
  CHECK(fallen.inner.n == 1);
  Node node, twin = node;
  CHECK(!twin.next.to);

  Derived converted = 1;
  CHECK(converted.n == 11 && converted.own == 7 && Derived('x').n == 0 && Derived("").n == -2);
  CHECK(Again<Derived>(2, 3).n == 5 && Again<Derived>('x').n == 0 && Again<Derived>(Tells()).how == 'd');
  CHECK((All<Left, Right>(4).left == 4 && All<Left, Right>(&node).right == 1 && All<Left, Right>().left == 0));
}
