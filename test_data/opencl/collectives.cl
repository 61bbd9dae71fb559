// flags: -cl-std=CL3.0
#include "expect.h"

kernel void test(global int *failure) {
  int id = get_local_id(0);
  EXPECT(get_local_linear_id() == id && get_global_linear_id() == get_global_id(0));
  EXPECT(get_enqueued_local_size(0) == 64 && get_enqueued_local_size(1) == 1);
  EXPECT(work_group_all(id < 64) & !work_group_all(id < 63) & work_group_any(id == 9));
  EXPECT(work_group_broadcast(id * 1.5f, 10) == 15);
  EXPECT(work_group_reduce_add(id) == 2016);
  EXPECT(work_group_reduce_min(id - 5) == -5);
  EXPECT(work_group_reduce_max((uint)id - 5) == UINT_MAX);
  EXPECT(work_group_scan_inclusive_add(1L) == id + 1);
  EXPECT(work_group_scan_exclusive_add(2.0f) == 2 * id);

  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  EXPECT(size <= get_max_sub_group_size() && get_num_sub_groups() * size == 64);
  EXPECT(get_sub_group_id() * size + lane == id);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(sub_group_reduce_add(1) == size);
  EXPECT(sub_group_scan_exclusive_add(1u) == lane);
  EXPECT(sub_group_broadcast(id, 0) == id - lane);
  EXPECT(sub_group_any(lane == 0));
}
