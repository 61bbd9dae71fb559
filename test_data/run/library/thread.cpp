// <thread>: starting, joining and moving threads, arguments, ids and thread_local.
#include <cstdio>
#include <functional>
#include <memory>
#include <thread>
#include <vector>
thread_local long calls = 0;
void sum(int from, int to, long &out) {
  for (int i = from; i < to; i++) out += i, calls++;
  out += calls;
}
struct Job {
  int result = 0;
  void run(std::unique_ptr<int> p) { result = *p * 2; }
};
int main() {
  long parts[4] = {};
  std::vector<std::thread> pool;
  for (int i = 0; i < 4; i++) pool.emplace_back(sum, i * 100, i * 100 + 100, std::ref(parts[i]));
  for (auto &t : pool) t.join();
  for (long p : parts) printf("%ld ", p);
  Job job;
  std::thread a(&Job::run, &job, std::make_unique<int>(21)), b = std::move(a);
  b.join();
  std::thread::id id;
  std::thread c([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    id = std::this_thread::get_id();
  });
  auto expected = c.get_id();
  std::this_thread::yield();
  c.join();
  printf("%ld %d %d %d %d\n", calls, job.result, a.joinable(), id == expected, id == c.get_id());
}
