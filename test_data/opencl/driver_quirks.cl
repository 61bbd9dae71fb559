// Plain code that a driver gets wrong unless the module is written with care.
#include "expect.h"

kernel void test(global int *failure) {
  local int table[64][16];
  int last = 9 + *failure, id = get_local_id(0);
  local int *row = table[id];
  row[10] = -1;
  for (int i = 0; i <= last; i++) row[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(row[9] == 9 && row[10] == -1);
  for (int i = 0; last && i <= last; i++) row[i] = 2 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(row[9] == 18 && row[10] == -1);
  for (size_t i = 0; i <= last; i++) row[i] = 3 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(row[9] == 27 && row[10] == -1);

  // Hints reach the driver, and the sum stays out of memory while the loop calls a math function.
  local float sums[64];
  sums[id] = 0;
#pragma unroll 1
  for (int i = 0; i < last; i++) sums[id] += fmax(i, 2.0f);
  __attribute__((opencl_unroll_hint)) for (int i = 0; i < 4; i++) sums[id] += row[i];
  EXPECT(sums[id] == 39 + 18);
#pragma unroll 3
  for (int i = 0; i <= last; i++) sums[id] += i;
#pragma unroll 2
  for (int i = 1; i < last; i *= 2) sums[id] += i;
  EXPECT(sums[id] == 39 + 18 + 45 + 15);

  volatile local short few[3];
  if (id == 0) {
    for (int i = 0; i < 3; i++) few[i] = 0;
    vstore2((short2)(28, 46), 0, (local short *)few + 1);
    EXPECT(few[0] == 0 && few[1] == 28 && few[2] == 46);
  }
}
