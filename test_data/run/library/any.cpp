// <any>: small and large values, casts, copies and type queries.
#include <any>
#include <cstdio>
#include <string>
#include <vector>
void show(const std::any &a) {
  if (!a.has_value()) puts("empty");
  else if (a.type() == typeid(int)) printf("%d\n", std::any_cast<int>(a));
  else if (auto *s = std::any_cast<std::string>(&a)) puts(s->c_str());
  else puts("something else");
}
int main() {
  std::vector<std::any> all{1, std::string("two"), 3.0, {}};
  for (auto &a : all) show(a);
  std::any a = all[1];
  std::any_cast<std::string &>(a) += " more";
  show(a);
  a.swap(all[0]);
  show(a);
  printf("%zu\n", a.emplace<std::vector<int>>({1, 2, 3}).size());
  a = std::make_any<std::string>(3, 'q');
  try {
    std::any_cast<long>(a);
  } catch (const std::bad_any_cast &) {
    show(a);
    a.reset();
    show(a);
  }
}
