// <condition_variable>: a bounded producer and consumer, timed waits and condition_variable_any.
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
int main() {
  std::mutex m;
  std::condition_variable cv;
  int slot = 0;
  bool done = false;
  std::thread producer([&] {
    for (int i = 1; i <= 8; i++) {
      std::unique_lock l(m);
      cv.wait(l, [&] { return !slot; });
      slot = i * i;
      cv.notify_one();
    }
  });
  for (int i = 0; i < 8; i++) {
    std::unique_lock l(m);
    while (!slot) cv.wait(l);
    printf("%d ", slot);
    slot = 0;
    cv.notify_all();
  }
  producer.join();
  std::unique_lock l(m);
  printf("%d\n", cv.wait_for(l, std::chrono::milliseconds(2), [&] { return done; }));
  std::condition_variable_any any;
  std::thread t([&] {
    std::lock_guard g(m);
    done = true;
    any.notify_all();
  });
  any.wait(l, [&] { return done; });
  l.unlock();
  t.join();
  printf("%d\n", done);
}
