// flags: -cl-std=CL2.0
void both(read_write pipe int p);  // error: cannot be used for a pipe
global clk_event_t forever;  // error: private address space
kernel void takes(clk_event_t event) {}  // error: kernel parameter

kernel void pipes(pipe int in, write_only pipe int out, float x) {
  pipe int own;  // error: can only be used as a function parameter
  int n;
  write_pipe(in, &n);  // error: expecting write_only
  reserve_read_pipe(out, 1);  // error: expecting read_only
  read_pipe(in, &x);  // error: expecting a pointer to 'int'
  read_pipe(n, &n);  // error: must be a pipe
  read_pipe(in);  // error: cannot take 1 arguments
}

kernel void atomics(global atomic_int *count, constant int *table) {
  *count = 1;  // error: atomic functions
  int n = *count;  // error: incompatible type
  atomic_fetch_add(&n, 1);  // warning: incompatible pointer types
  to_global(n);  // error: one generic pointer
  to_global(table);  // error: changes address space
}

kernel void enqueues(queue_t queue) {
  ndrange_t range = ndrange_1D(1);
  enqueue_kernel(queue, 0, range, 1);  // error: expected a block
  enqueue_kernel(queue, 0, 1, ^{});  // error: incompatible type
  enqueue_kernel(queue, 0, range, ^(int n) {}, 4);  // error: 'local void *'
  enqueue_kernel(queue, 0, range, ^(local void *p) {});  // error: mismatch in number
  enqueue_kernel(queue, 0, range, ^(local void *p) {}, 1.5f);  // error: integer type
}
