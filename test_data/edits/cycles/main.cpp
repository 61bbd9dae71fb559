// Everything is declared first and leans on its neighbours, so another name in a declaration often closes a cycle.
struct A;
struct B;
struct C;
enum class E : int;
extern const int p, q, r;
constexpr int f(int n);
constexpr int g(int n);
auto u();
auto v();

template <class T> struct Size { static constexpr int value = sizeof(T); };
template <class T> using Same = decltype(T());
template <int n> struct Count { static constexpr int value = Count<n / 2>::value + 1; };
template <> struct Count<0> { static constexpr int value = 0; };
template <class T> constexpr int twice = Size<T>::value * 2;

struct A { int a = 1; A* self; B* b; C* c; A() noexcept = default; };
struct B : A { A held; char pad[Size<A>::value]; C* c; B* b; virtual int get() { return sizeof(B) + sizeof(A); } };
struct C : B { Same<A> a; B b; C* c; using B::B; int get() override { return twice<B> + twice<C>; } };
typedef A T1;
typedef T1 T2, *T3;

constexpr int g(int n) { return n < 1 ? 1 : g(n - 1) + 1; }
constexpr int f(int n) { char sized[g(2)] = {}; return sizeof sized + g(n) + (n > 3 ? f(n - 1) : 0); }
const int p = f(2) + g(1);
const int q = p + Count<p>::value + sizeof(q);
const int r = q * p + sizeof(r);
enum class E : int { X = p, Y = X + q, Z = Y + sizeof(E) };

auto u() { return q + p; }
auto v() { int (*w)() = u; return u() + w() + int(E::Z); }
void quiet() noexcept(noexcept(A()));
void quieter() noexcept(noexcept(quiet()) && noexcept(B()));
namespace n1 { using ::A; namespace n3 = n1; }
namespace n2 { using namespace n1; using n1::A; using Alias = n2::A; }

int results[] = {p, q, r, f(4), noexcept(quieter()), sizeof(n2::Alias), sizeof(T2), sizeof(T3), twice<C>};
int main() { C c; B b = c; A a = b; return c.get() + v() + a.a; }
