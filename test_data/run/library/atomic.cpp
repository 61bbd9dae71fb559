// <atomic>: counters, compare-exchange, flags, pointers, small structures and memory orders.
#include <atomic>
#include <cstdio>
#include <thread>
struct Pair {
  int a, b;
};
int main() {
  std::atomic<long> count{0};
  std::atomic<double> total{0};
  std::atomic_flag spin = ATOMIC_FLAG_INIT;
  int guarded = 0;
  auto work = [&] {
    for (int i = 0; i < 1000; i++) {
      count.fetch_add(2, std::memory_order_relaxed);
      --count;
      for (double old = total; !total.compare_exchange_weak(old, old + 0.5);) {
      }
      while (spin.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
      guarded++;
      spin.clear(std::memory_order_release);
    }
  };
  std::thread t(work);
  work();
  t.join();
  printf("%ld %g %d\n", count.load(), total.load(), guarded);
  std::atomic<unsigned char> bits{0xf0};
  bits |= 3;
  bits ^= 0x11;
  bits &= 0x7f;
  unsigned char want = 1;
  bool swapped = bits.compare_exchange_strong(want, 9);
  printf("%d %d\n", swapped, want);
  int a[] = {1, 2, 3};
  std::atomic<int *> p{a};
  p += 2;
  std::atomic<Pair> pair{{1, 2}};
  Pair old = pair.exchange({3, 4});
  std::atomic_thread_fence(std::memory_order_seq_cst);
  printf("%d %d %d %d\n", *p, old.b, pair.load().a, std::atomic_int::is_always_lock_free);
}
