// Runs the seeded kernels of a library that GCC has compiled. Each thread is a coroutine, which runs until it waits.
#include <dlfcn.h>
#include <ucontext.h>

#include "host.h"
#include "reference.h"

enum State { READY, AT_BARRIER, AT_MEETING, ENDED };

struct Thread {
  ucontext_t context;
  State state;
  u32 mask;
  u64 value;
  Meeting meeting;
  char stack[1 << 17];
};

Index threadIdx, blockIdx, blockDim;
static Thread threads[MAX_BLOCK], *running;
static ucontext_t scheduler;
static void *library;
static void (*kernel)(const Input *, Output *, Output *, Arguments, int);

static void require(bool holds, const char *otherwise) {
  if (!holds) fprintf(stderr, "%s\n", otherwise), exit(1);
}

static void wait_in(State state, u32 mask, u64 value) {
  running->state = state, running->mask = mask, running->value = value;
  swapcontext(&running->context, &scheduler);
}

Meeting meet(u32 mask, u64 value) { return wait_in(AT_MEETING, mask, value), running->meeting; }
int __syncthreads_count(int holds) { return wait_in(AT_BARRIER, 0, holds != 0), running->value; }

static void run_thread() {
  kernel(&input, &output, &output, arguments, N);
  wait_in(ENDED, 0, 0);
}

// A meeting ends once all the lanes of its mask are there, or have ended.
static bool end_meeting(Thread *warp, u32 mask) {
  Meeting meeting = {};
  for (int lane = 0; lane < 32; lane++) {
    if (!(mask >> lane & 1) || warp[lane].state == ENDED) continue;
    if (warp[lane].state != AT_MEETING || warp[lane].mask != mask) return false;
    meeting.lanes |= 1u << lane, meeting.values[lane] = warp[lane].value;
  }
  for (meeting.own = 0; meeting.own < 32; meeting.own++)
    if (meeting.lanes >> meeting.own & 1) warp[meeting.own].meeting = meeting, warp[meeting.own].state = READY;
  return true;
}

// Whether any thread can go on.
static bool end_waits() {
  bool has_met = false, waits = false;
  for (int rank = 0; rank < MAX_BLOCK; rank++)
    if (threads[rank].state == AT_MEETING) has_met |= end_meeting(threads + rank / 32 * 32, threads[rank].mask);
  if (has_met) return true;
  u64 votes = 0;
  for (Thread &thread : threads) {
    require(thread.state != AT_MEETING, "the kernel has a deadlock");
    if (thread.state == AT_BARRIER) votes += thread.value;
  }
  for (Thread &thread : threads)
    if (thread.state == AT_BARRIER) thread.state = READY, thread.value = votes, waits = true;
  return waits;
}

static void launch(const char *name, const unsigned shape[3]) {
  kernel = (decltype(kernel))dlsym(library, name);
  blockDim = {shape[0], shape[1], shape[2]};
  for (blockIdx.x = 0; blockIdx.x < BLOCKS; blockIdx.x++) {
    for (Thread &thread : threads) {
      thread.state = &thread - threads < shape[0] * shape[1] * shape[2] ? READY : ENDED;
      getcontext(&thread.context);
      thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
      makecontext(&thread.context, run_thread, 0);
    }
    do {
      for (u32 rank = 0; rank < MAX_BLOCK; rank++) {
        threadIdx = {rank % shape[0], rank / shape[0] % shape[1], rank / shape[0] / shape[1]};
        running = threads + rank;
        if (running->state == READY) swapcontext(&scheduler, &running->context);
      }
    } while (end_waits());
  }
}

static void load(const char *path) {
  library = dlopen(path, RTLD_NOW);
  require(library, dlerror());
}

static void unload() { dlclose(library); }
