// A default argument belongs to its parameter, however long the pack before it is.
#include <cassert>

template <class... T> int digits(T..., int tens = 1, int ones = 2) { return tens * 10 + ones; }
template <class... T> int before(int first = 3, T...) { return first; }

template <class... T> struct Log {
  int level;
  Log(T..., int level = 7) : level(level) {}
};
template <class... T> Log(T...) -> Log<T...>;

int main() {
  assert(digits<>() == 12 && digits<>(5) == 52 && digits<>(5, 6) == 56);
  assert(before() == 3 && before(4, 'a') == 4);
  assert(Log<>().level == 7 && Log('a', 2.5).level == 7 && (Log<char, int>('a', 1, 9).level == 9));
  assert((digits<char, char>('a', 'b') == 12 && digits<char, char>('a', 'b', 5) == 52));
}
