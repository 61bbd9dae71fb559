// <typeindex>: types as keys of ordered and hashed containers.
#include <cstdio>
#include <map>
#include <typeindex>
#include <unordered_map>
struct Event {
  virtual ~Event() = default;
};
struct Click : Event {};
struct Key : Event {};
int main() {
  std::unordered_map<std::type_index, const char *> names{{typeid(Click), "click"}, {typeid(Key), "key"}};
  Click c;
  Key k;
  Event *events[] = {&c, &k, &c};
  std::map<std::type_index, int> counts;
  for (Event *e : events) {
    puts(names.at(typeid(*e)));
    counts[typeid(*e)]++;
  }
  printf("%d %d %zu\n", counts.at(typeid(Click)), counts.at(typeid(Key)), names.count(typeid(Event)));
  std::type_index a = typeid(int), b = typeid(long);
  printf("%d %d ", a == b, (a < b) != (b < a));
  b = a;
  printf("%d\n", a.hash_code() == b.hash_code());
}
