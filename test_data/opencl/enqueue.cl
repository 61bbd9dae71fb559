// flags: -cl-std=CL2.0
// devices: intel
// PoCL has no device queues.
#include "expect.h"

global int runs;
void (^const count)(void) = ^{ atomic_inc(&runs); };

kernel void prepare(global int *failure, global int *data, queue_t queue) {
  if (get_global_id(0) != 0) return;
  EXPECT(queue != CLK_NULL_QUEUE && get_default_queue() == queue);
  int factors[2] = {3, 5};
  int (^scaled)(int) = ^(int i) { return i * factors[i & 1]; };
  void (^fill)(void) = ^{ data[get_global_id(0)] = scaled(get_global_id(0)); };
  factors[0] = factors[1] = 0;
  EXPECT(get_kernel_work_group_size(fill) > 0 && get_kernel_preferred_work_group_size_multiple(fill) > 0);

  clk_event_t gate = create_user_event(), filled, marked;
  EXPECT(is_valid_event(gate));
  EXPECT(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(256), 1, &gate, &filled, fill) == CLK_SUCCESS);
  EXPECT(enqueue_marker(queue, 1, &filled, &marked) == CLK_SUCCESS);
  void (^reverse)(local void *, local void *) = ^(local void *first, local void *second) {
    local int *values = first;
    local char *ones = second;
    int id = get_local_id(0);
    values[id] = data[get_global_id(0)];
    ones[id] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[256 + get_global_id(0)] = values[15 - id] + ones[15 - id];
  };
  EXPECT(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(256, 16), 1, &marked, NULL, reverse, 64, 16u) == 0);
  set_user_event_status(gate, CL_COMPLETE);
  release_event(gate);
  release_event(filled);
  release_event(marked);

  size_t offset[2] = {1, 2}, size[2] = {4, 6}, group[2] = {2, 3};
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(size), count);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(offset, size, group), ^{
    atomic_max(&data[512], get_global_id(0) * 100 + get_global_id(1) * 10 + get_local_size(1));
  });
}

kernel void test(global int *failure, global int *data) {
  int id = get_global_id(0);
  EXPECT(data[id] == id * (id & 1 ? 5 : 3));
  EXPECT(data[256 + id] == data[id ^ 15] + 1);
  EXPECT(runs == 24);
  EXPECT(data[512] == 473);
}
