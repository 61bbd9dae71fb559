// Each thread initializes a unit's `thread_local` variables on first use, from any unit, and destroys them.
#include <pthread.h>

extern int built, destroyed;
struct Tracked {
  int value;
  Tracked(int value) : value(value) { built++; }
  ~Tracked() { destroyed++; }
};
extern thread_local Tracked first;
namespace space { extern thread_local int second, plain; }
template <class T> thread_local T doubled = 2 * space::second;
int in_block();

#ifdef CALLEE
int built, destroyed;
thread_local Tracked first(1);
thread_local int space::second = first.value + 1, space::plain = 5;
static thread_local Tracked unused(0);

int in_block() {
  thread_local Tracked count(doubled<int>);
  return count.value++;
}
#else
static int failures;
static void *run(void *) {
  int before = built;
  failures += space::second != 2 || built != before + 2 || first.value++ != 1 || space::plain++ != 5;
  failures += in_block() != 4 || in_block() != 5 || doubled<int>++ != 4;
  return nullptr;
}

int main() {
  for (int round = 1; round <= 2; round++) {
    pthread_t thread;
    pthread_create(&thread, nullptr, run, nullptr);
    pthread_join(thread, nullptr);
    failures += built != 3 * round || destroyed != built;
  }
  return failures;
}
#endif
