// `noexcept` as an operator and as part of a type.
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

int safe() noexcept { return 0; }
int risky() { return 0; }
template <class T> void depends(T t) noexcept(noexcept(t.run())) {}
// Its specification is never asked for.
template <class T> int lazy(T) noexcept(T::missing);
int lazy(int) { return 0; }
struct Safe { void run() noexcept; };
struct Risky { Risky() {} ~Risky() noexcept(false) {} void run(); };
struct Holds { Risky member; };
template <class R, bool Is> constexpr bool deduced(R (*)() noexcept(Is)) { return Is; }

static_assert(noexcept(safe() + 1) && !noexcept(risky()) && !noexcept(throw 1));
static_assert(noexcept(depends(Safe())) && noexcept(Safe()) && !noexcept(Holds()) && !noexcept(((Holds *)0)->~Holds()));
static_assert(same<decltype(&safe), int (*)() noexcept> && !same<decltype(safe), decltype(risky)>);
static_assert(same<decltype(&Safe::run), void (Safe::*)() noexcept>);
static_assert(deduced(safe) && !deduced(risky));

int main() {
  int (*plain)() = safe;
  int (&bound)() = safe;
  auto kept = safe;
  static_assert(noexcept(kept()) && !noexcept(plain()));
  return plain() + bound() + kept() + lazy(1);
}
