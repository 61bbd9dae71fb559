// Lambdas: every form of capture, generic ones, constant ones, and their conversion to pointers.
#include <assert.h>

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class F, class... A> auto apply(F f, A... a) { return f(a...); }

struct Counted {
  static inline int live = 0;
  int value;
  Counted(int value) : value(value) { ++live; }
  Counted(const Counted &other) : value(other.value) { ++live; }
  ~Counted() { --live; }
};
struct MoveOnly {
  int value;
  MoveOnly(int value) : value(value) {}
  MoveOnly(MoveOnly &&other) : value(other.value) { other.value = 0; }
};

struct Widget {
  int size = 3;
  int twice() const { return 2 * size; }
  int from_initializer = [this] { return size + 1; }();
  auto by_pointer() { return [=] { return twice() + size; }; }
  auto by_copy() { return [*this]() mutable { return ++size; }; }
  int nested() { return [&] { return [&](auto n) { return size * n; }(2); }(); }
};

template <class... T> int sum_later(T... values) { return [=] { return (0 + ... + values); }(); }
template <class... T> int sum_each(T... values) { return ([&] { return values * int(sizeof(T)); }() + ...); }
template <int N> int with_default(int n = [] { return N; }()) { return n; }

auto global = [](int n) { return n + 1; };
int (*pointer)(int) = [](int n) { return n * 2; };
constexpr auto square = [](auto n) { return n * n; };
static_assert(square(4) == 16);
constexpr int add(int n) { return [n](int m) { return n + m; }(2); }
static_assert(add(1) == 3);

int main() {
  int a = 1, b = 2, array[3] = {1, 2, 3};
  auto copies = [=] { return a + b + array[2]; };
  auto refers = [&] { return a + b + array[2]; };
  auto mixed = [=, &b] { return a + b; };
  a = 10, b = 20, array[2] = 30;
  assert(copies() == 6 && refers() == 60 && mixed() == 21);
  auto counter = [n = 0]() mutable { return ++n; };
  counter();
  auto other = counter;
  assert(counter() == 2 && other() == 2);
  [&alias = a] { alias = 5; }();
  assert(a == 5);

  {
    Counted one(1), many[2] = {2, 3};
    auto holds = [one, many] { return one.value + many[1].value; };
    assert(Counted::live == 6 && holds() == 4);
    // Neither a shadowed name nor an unevaluated one is captured.
    auto none = [=](int one) { return one + sizeof many + sizeof(decltype(many)); };
    assert(Counted::live == 6 && sizeof none == 1);
  }
  assert(Counted::live == 0);
  MoveOnly moved(7);
  auto owner = [taken = static_cast<MoveOnly &&>(moved)] { return taken.value; };
  assert(owner() == 7 && moved.value == 0);

  constexpr int length = 4;
  static const int limit = 9;
  static int calls;
  using Small = short;
  assert(([] { Small room[length + limit]; return ++calls + sizeof room; }() == 27 && calls == 1));
  [=] { static_assert(same<decltype(a), int> && same<decltype((a)), const int &> && length == 4); return a; }();
  assert(([=] { return [=]() mutable { return ++a; }() + a; }() == 11));

  Widget widget;
  auto late = widget.by_pointer();
  auto early = widget.by_copy();
  widget.size = 5;
  assert(late() == 15 && early() == 4 && widget.nested() == 10 && widget.from_initializer == 4);

  assert(apply([](auto &&...all) { return (all * ...); }, 2, 3, 4.0) == 24);
  auto factorial = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); };
  assert(factorial(factorial, 5) == 120);
  assert(sum_later(1, 2, 3) == 6 && sum_later() == 0 && sum_each(1, 'a') == 101);
  assert(with_default<1>() + with_default<2>() == 3);

  long (*widened)(long) = square;
  auto remembers = [] { static int count; return ++count; };
  assert(global(1) == 2 && pointer(2) == 4 && widened(5) == 25 && remembers() == 1 && (+remembers)() == 2);
  int (*takes_class)(Counted) = [](Counted c) { return c.value; };
  assert(takes_class(8) == 8);
  // The pointer's function hands its parameters on as they are.
  struct Fixed { const Fixed *self = this; Fixed() {} Fixed(Fixed &&) = delete; };
  bool (*takes_fixed)(Fixed) = [](Fixed f) { return f.self == &f; };
  int &(*takes_reference)(int &, const int) = [](auto &to, const int more) -> int & { return to += more; };
  int total = 1;
  assert(takes_fixed({}) && &takes_reference(total, 2) == &total && total == 3);
  assert(Counted::live == 0);
}
