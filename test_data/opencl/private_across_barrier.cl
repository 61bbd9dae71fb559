// Each work-item has its own array, though after the barrier it is reached only through an earlier address.
kernel void test(global int *failure) {
  int id = get_global_id(0), array[8] = {0};
  *(volatile int *)&array[id % 8] = id;
  volatile int *entry = &array[get_num_groups(0) - 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  int found = *entry;
  if (found != (id % 8 == 2 ? id : 0)) *failure = __LINE__;
}
