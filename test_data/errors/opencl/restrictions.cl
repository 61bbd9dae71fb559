// What OpenCL C 1.2 takes away from C.
typedef size_t count_t;
struct sized { count_t count; };

half early(void);                              // error: a result of type 'half' requires
global int in_a_space(void);                   // error: return type cannot be qualified with address space
kernel void counts(count_t count,              // error: 'size_t' cannot be used as the type of a kernel parameter
                   struct sized inside);       // error: 'size_t' cannot be used

kernel void rules(global half *stored, global int *out, float real) {
  half value;                                  // error: a variable of type 'half' requires
  real = stored[0];                            // error: a direct load or store of type 'half'
  real = vload_half(0, &stored[1]);
  static constant int once = 1;                // error: cannot be declared static
  extern global int elsewhere;                 // error: must reside in constant address space
  register int quick;                          // error: storage class specifiers
  local int tile;
  local int *constant fixed = &tile;           // error: not a compile-time constant
  local int **to_local = &out;                 // error: incompatible type
  local int *none = (global void *)0;          // error: changes address space
  *out = real ? 1 : 2;                         // error: floating point type is not allowed
  *out = vec_step(out);                        // error: 'vec_step' requires
  __attribute__((opencl_unroll_hint(0)))       // error: requires a positive integer constant
  while (*out);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
half late(half value) { return value + 1.0h; }
