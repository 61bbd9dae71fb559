// flags: -cl-std=CL2.0
// devices: intel
// PoCL has no pipes.
#include "expect.h"

typedef struct { int key; float value; } Packet;

int send(write_only pipe Packet to, Packet packet) { return write_pipe(to, &packet); }

kernel void prepare(global int *failure, write_only pipe Packet packets) {
  int id = get_global_id(0);
  Packet packet = {id, id * 0.5f};
  EXPECT(send(packets, packet) == 0);
  reserve_id_t own = reserve_write_pipe(packets, 1);
  EXPECT(is_valid_reserve_id(own) && write_pipe(packets, own, 0, &packet) == 0);
  commit_write_pipe(packets, own);
  local reserve_id_t all;
  all = work_group_reserve_write_pipe(packets, 64);
  EXPECT(write_pipe(packets, all, get_local_id(0), &packet) == 0);
  work_group_commit_write_pipe(packets, all);
}

kernel void test(global int *failure, pipe Packet packets, global int *counts) {
  EXPECT(get_pipe_max_packets(packets) == 1024 && get_pipe_num_packets(packets) <= 768);
  Packet got[3];
  EXPECT(read_pipe(packets, &got[0]) == 0);
  reserve_id_t own = reserve_read_pipe(packets, 2);
  EXPECT(read_pipe(packets, own, 0, &got[1]) == 0 && read_pipe(packets, own, 1, &got[2]) == 0);
  commit_read_pipe(packets, own);
  for (int i = 0; i < 3; i++)
    EXPECT(got[i].value == got[i].key * 0.5f && atomic_inc(&counts[got[i].key]) < 3);
}
