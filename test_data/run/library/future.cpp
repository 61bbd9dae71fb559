// <future>: async, promises, packaged tasks, shared futures and carried exceptions.
#include <cstdio>
#include <future>
#include <string>
#include <thread>
using namespace std;
int main() {
  promise<int> start;
  shared_future<int> seed = start.get_future().share();
  auto a = async(launch::async, [seed](int k) { return seed.get() * k; }, 6);
  auto lazy = async(launch::deferred, [seed] { return to_string(seed.get()) + "!"; });
  printf("%d %d\n", a.wait_for(1ms) == future_status::timeout, lazy.wait_for(0s) == future_status::deferred);
  start.set_value(7);
  printf("%d %s\n", a.get(), lazy.get().c_str());
  printf("%d\n", a.valid());
  packaged_task<long(int, int)> task([](int x, int y) { return long(x) << y; });
  auto r = task.get_future();
  thread t(std::move(task), 3, 40);
  printf("%ld\n", r.get());
  t.join();
  try {
    async(launch::async, [] { throw 13; }).get();
  } catch (int n) {
    printf("caught %d\n", n);
  }
  auto orphan = promise<void>().get_future();
  try {
    orphan.get();
  } catch (future_error &e) {
    printf("%d\n", e.code() == future_errc::broken_promise);
  }
}
