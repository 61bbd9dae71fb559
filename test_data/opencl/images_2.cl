// flags: -cl-std=CL2.0
#include "expect.h"

kernel void test(global int *failure, read_write image2d_t plane) {
  int id = get_global_id(0);
  if (id >= 32) return;
  int2 at = (int2)(id % 8, id / 8);
  write_imagef(plane, at, (float4)(id));
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  EXPECT(read_imagef(plane, at).y == id);
}
