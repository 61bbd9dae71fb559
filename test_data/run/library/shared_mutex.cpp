// <shared_mutex>: readers and writers, shared_lock and timed shared locking.
#include <cstdio>
#include <mutex>
#include <shared_mutex>
#include <thread>
class Range {
  mutable std::shared_mutex m;
  int low = 0, high = 10;

public:
  void shift() {
    std::unique_lock l(m);
    low++;
    high++;
  }
  int width() const {
    std::shared_lock l(m);
    return high - low;
  }
  int start() const {
    std::shared_lock l(m);
    return low;
  }
};
int main() {
  Range r;
  long seen = 0;
  auto write = [&] {
    for (int i = 0; i < 500; i++) r.shift();
  };
  std::thread a(write), b(write);
  for (int i = 0; i < 500; i++) seen += r.width();
  a.join();
  b.join();
  printf("%ld %d\n", seen, r.start());
  std::shared_timed_mutex t;
  std::shared_lock first(t);
  std::thread([&] {
    bool writer = t.try_lock_for(std::chrono::milliseconds(2));
    std::shared_lock second(t);
    printf("%d %d\n", writer, second.owns_lock());
  }).join();
}
