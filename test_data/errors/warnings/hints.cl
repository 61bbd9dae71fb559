kernel void k(global int *out) {
  out[get_globl_id(0)] = 1;  // error: did you mean 'get_global_id'?
}
