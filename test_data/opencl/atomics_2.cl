// flags: -cl-std=CL2.0
#include "expect.h"

global atomic_uint total = ATOMIC_VAR_INIT(1000);
global atomic_flag taken = ATOMIC_FLAG_INIT;
global atomic_int winners;

void add(volatile atomic_float *sum, float amount) {
  float seen = atomic_load_explicit(sum, memory_order_relaxed);
  while (!atomic_compare_exchange_weak(sum, &seen, seen + amount)) {}
}

kernel void prepare(global atomic_int *counts) {
  atomic_fetch_add(&total, 2);
  atomic_fetch_max_explicit(counts, get_global_id(0), memory_order_relaxed, memory_scope_device);
  atomic_fetch_min(counts + 1, -(int)get_global_id(0));
  if (!atomic_flag_test_and_set(&taken)) atomic_fetch_add_explicit(&winners, 1, memory_order_acq_rel);
}

kernel void test(global int *failure, global atomic_int *counts) {
  EXPECT(atomic_load(&total) == 1512 && atomic_load(&winners) == 1);
  EXPECT(atomic_load(counts) == 255 && atomic_load(counts + 1) == -255);

  local atomic_float sum;
  local atomic_ulong bits;
  if (get_local_id(0) == 0) {
    atomic_init(&sum, 0.5f);
    atomic_store(&bits, 0);
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  add(&sum, 1);
  atomic_fetch_or(&bits, 1UL << get_local_id(0));
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  EXPECT(atomic_load(&sum) == 64.5f && atomic_load(&bits) == ULONG_MAX);
  ulong expected = 3;
  EXPECT(!atomic_compare_exchange_strong_explicit(&bits, &expected, 4, memory_order_acq_rel, memory_order_acquire));
  EXPECT(expected == ULONG_MAX);
}
