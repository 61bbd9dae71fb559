int nowhere = 1;  // error: must reside in constant address space
constant int unset;  // error: must be initialized
constant int table[2] = {1, 2};

void helper(global int *g, local int *l) {
  local int shared;  // error: non-kernel function
  global int outside;  // error: function scope variable
  g = l;  // error: changes address space
  l = (local int *)g;  // error: changes address space
  table[0] = 3;  // error: read-only
  generic int *any;  // error: requires OpenCL C 2.0
  global local int *both;  // error: multiple address spaces
}

void by_value(global int n);  // error: may not be qualified with an address space

kernel void scopes(int n) {
  local int set = 1;  // error: initialization is not supported
  { local int nested; }  // error: outermost scope
  int sized[n];  // error: variable length arrays
  void (*pointer)(void);  // error: pointers to functions
}
