// <functional>: function, bind, invoke, reference wrappers, function objects and searchers.
#include <cstdio>
#include <functional>
#include <string>
using namespace std::placeholders;
struct Account {
  int total = 0;
  int add(int n) { return total += n; }
};
int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
int main() {
  std::function<long(int)> fib = [&](int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); };
  std::function f = digits;
  auto g = std::bind(f, _2, 5, std::bind(std::plus<>(), _1, 1));
  printf("%ld %d %d\n", fib(15), g(1, 7), f.target<int (*)(int, int, int)>() != nullptr);
  Account a;
  std::bind(&Account::add, std::ref(a), _1)(4);
  std::mem_fn (&Account::add)(&a, 5);
  std::invoke(&Account::add, a, 6);
  printf("%d\n", std::invoke(&Account::total, std::cref(a)));
  std::string text = "a needle in a long haystack", key = "long";
  std::function<size_t()> big = [text] { return text.size(); }, copy = big;
  big = nullptr;
  try {
    big();
  } catch (const std::bad_function_call &) {
    printf("empty, copy gives %zu\n", copy());
  }
  auto hit = std::boyer_moore_searcher(key.begin(), key.end())(text.begin(), text.end());
  printf("%td %d\n", hit.first - text.begin(), std::not_fn(std::less<>())(2, 1.5));
}
