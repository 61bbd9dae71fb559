// typeid and dynamic_cast.
#include "../check.h"
#include <string.h>
#include <typeinfo>

struct A { virtual ~A() {} };
struct B { int b; virtual void f() {} };
struct C : A, virtual B {};
struct D : C {};
struct Secret : private A, B { A *a() { return this; } };
struct Plain {};
struct Unknown;
enum class E {};
namespace { struct Hidden : A {}; }

template <class T> static bool named(const char *name) { return !strcmp(typeid(T).name(), name); }
template <class Caught, class F> static bool throws(F f) {
  try { f(); } catch (Caught) { return true; } catch (...) {}
  return false;
}
static void quiet() noexcept {}

int main() {
  CHECK(named<const int &>("i") && named<const char *>("PKc") && named<volatile int **>("PPVi") && named<E>("1E"));
  CHECK(named<int[2]>("A2_i") && named<void(D)>("Fv1DE") && named<Unknown *>("P7Unknown") && named<int B::*>("M1Bi"));
  CHECK(named<Hidden>("N12_GLOBAL__N_16HiddenE") && typeid(Hidden) != typeid(A));

  D d;
  Secret secret;
  A *a = &d, *null = nullptr;
  B &b = d;
  int calls = 0;
  CHECK(typeid((calls++, *a)) == typeid(D) && typeid(b) == typeid(D) && typeid(a) == typeid(A *));
  CHECK(typeid(calls++, Plain()) == typeid(Plain) && typeid(A{}) == typeid(A) && calls == 1);
  CHECK(dynamic_cast<D *>(&b) == &d && dynamic_cast<B *>(a) == &b && &dynamic_cast<const C &>(b) == &d);
  CHECK(dynamic_cast<void *>(&b) == &d && dynamic_cast<B *>(&d) == &b && !dynamic_cast<D *>(null));
  CHECK(!dynamic_cast<Hidden *>(a) && !dynamic_cast<B *>(secret.a()));
  CHECK(throws<std::bad_cast &>([&] { (void)dynamic_cast<Secret &>(b); }));
  CHECK(throws<std::bad_typeid &>([&] { (void)typeid(*null); }));

  // Handlers read the flags of pointers.
  CHECK(throws<const B *>([&] { throw &d; }) && !throws<D *>([&] { throw (const D *)&d; }));
  CHECK(throws<void (*)()>([] { throw &quiet; }) && throws<const int B::*>([] { throw &B::b; }));
}
