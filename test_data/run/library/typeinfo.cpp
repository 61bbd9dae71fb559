// <typeinfo>: static and dynamic typeid, ABI names, bad_cast and bad_typeid.
#include <cstdio>
#include <typeinfo>
namespace zoo {
struct Animal {
  virtual ~Animal() = default;
};
struct Cat : Animal {};
template <class T, int N> struct Herd : Animal {};
}
int main() {
  zoo::Cat cat;
  zoo::Herd<zoo::Cat, 3> herd;
  zoo::Animal &a = cat, &b = herd, *none = nullptr;
  printf("%s %s %s\n", typeid(a).name(), typeid(b).name(), typeid(&a).name());
  printf("%s %s\n", typeid(const char *).name(), typeid(int (*)(long, double &)).name());
  printf("%d %d %d\n", typeid(a) == typeid(cat), typeid(a) == typeid(b), typeid(const int &) == typeid(int));
  printf("%d %d\n", typeid(a).hash_code() == typeid(cat).hash_code(),
         typeid(a).before(typeid(b)) != typeid(b).before(typeid(a)));
  try {
    (void)dynamic_cast<zoo::Cat &>(b);
  } catch (const std::bad_cast &) {
    puts("bad cast");
  }
  try {
    puts(typeid(*none).name());
  } catch (const std::bad_typeid &) {
    puts("bad typeid");
  }
}
