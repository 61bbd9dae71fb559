// flags: -cl-std=CL2.0
// Both drivers convert any pointer without looking, so the null results are not tested.
#include "expect.h"

kernel void test(global int *failure) {
  local int shared;
  const int own = 3;
  int *to_failure = failure, *to_shared = &shared;
  EXPECT(to_global(to_failure) == failure && to_local(to_shared) == &shared);
  const private int *found = to_private(&own);
  EXPECT(*found == 3);
  EXPECT(get_fence(to_failure) <= (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE));
}
