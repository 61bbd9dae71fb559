// <mutex>: lock guards, scoped_lock, recursive and timed mutexes and call_once.
#include <chrono>
#include <cstdio>
#include <mutex>
#include <thread>
struct Account {
  std::mutex m;
  int balance = 5000;
} a, b;
std::once_flag once;
std::recursive_mutex r;
void move(Account *from, Account *to, int n) {
  std::call_once(once, [](int x) { printf("once %d\n", x); }, 7);
  for (int i = 0; i < 500; i++) {
    std::scoped_lock l(from->m, to->m);
    from->balance -= n;
    to->balance += n;
  }
}
int depth(int n) {
  std::lock_guard l(r);
  return n ? 1 + depth(n - 1) : 0;
}
int main() {
  std::thread x(move, &a, &b, 3), y(move, &b, &a, 1);
  x.join();
  y.join();
  std::unique_lock la(a.m, std::defer_lock), lb(b.m, std::defer_lock);
  std::lock(la, lb);
  lb.unlock();
  printf("%d %d %d %d %d\n", a.balance, b.balance, la.owns_lock(), lb.owns_lock(), depth(5));
  std::timed_mutex t;
  std::lock_guard<std::timed_mutex> held(t);
  std::thread([&] { printf("%d\n", t.try_lock_for(std::chrono::milliseconds(2))); }).join();
}
