// Addresses in dynamic shared memory that live through a recursion, which an OpenCL driver sees as a web of phis.
// It is reduced from a seeded kernel, and Intel's driver only suffers from one that is this tangled.
#include "../../support/kernels/device.h"
#include "../check.h"

__device__ void add(const Input *in, Shared *s, u32 *tile, int n, int depth, u32 *sum) {
  INDICES
  u32 own = in->table_u32[id], extra = in->table_i32[id];
  i64 turn = 0, turns = (int)((u32)(n + n) % 5);
  if ((n + 3) & 2) goto inside;
  do {
    own += ((u64)id * 2 + n) & 1 ? tile[rank] * (in->table_u32 + 500)[id - 90 * n]
                                 : in->table_u32[id] + s->own[rank][size % 8];
  inside:;
  } while (++turn < turns);
  if (depth > 0) add(in, s, tile, n, depth - 1, sum);
  *sum += own + turn + extra;
}

__global__ void kernel(const Input *in, Output *out, Arguments unused, int n) {
  INDICES
  DYNAMIC_SHARED
  CLEAR_SHARED
  u32 *sum = out->own_u32[id];
  (2 <= in->table_i32[n * 4 + tx] ? add : add)(in, s, tile, n, n - 3, sum);
}

int main() {
  Input *in;
  Output *out;
  CUDA(cudaMallocManaged(&in, sizeof *in));
  CUDA(cudaMallocManaged(&out, sizeof *out));
  *in = {}, *out = {};
  for (u32 &entry : in->table_u32) entry = 1;
  kernel<<<1, 64, sizeof(Shared)>>>(in, out, {}, 5);
  FINISH();
  for (u32 id = 0; id < 64; id++) CHECK(out->own_u32[id][0] == 3 * (id + 2));
}
