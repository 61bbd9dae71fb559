// The pointer chooses the overload, whatever the types of the other arguments.
#include "expect.h"

kernel void test(global int *failure) {
  local uint count;
  local long sum;
  local int least;
  if (get_local_id(0) == 0) count = 0, sum = 1L << 40, least = 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count, 2);
  atom_sub(&sum, 1);
  atomic_min(&least, get_local_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(count == 128 && sum == (1L << 40) - 64 && least == 0);
}
