// <chrono>: duration arithmetic, literals, rounding, time points and clocks.
#include <chrono>
#include <cstdio>
using namespace std::chrono;
template <class D> void show(D d) { printf("%.10g ", double(d.count())); }
int main() {
  constexpr auto trip = 2h + 35min + 7s + 250ms;
  show(trip);
  show(duration_cast<minutes>(trip));
  show(trip % 1min);
  show(duration<double>(trip));
  show(1.5s * 3);
  puts("");
  show(floor<seconds>(-2500ms));
  show(ceil<seconds>(2100ms));
  show(round<seconds>(2500ms));
  show(abs(-3us));
  using Frames = duration<long, std::ratio<1, 24>>;
  show(Frames(5s));
  show(Frames(1) + 1ms);
  puts("");
  auto t = system_clock::from_time_t(86400) + 90min;
  printf("%ld ", long(system_clock::to_time_t(t)));
  show(time_point_cast<hours>(t).time_since_epoch());
  auto start = steady_clock::now();
  auto stop = steady_clock::now();
  printf("\n%d %d %d %ld\n", stop >= start, steady_clock::is_steady, 999ms < 1s, long(1h / 7min));
}
