// Names beyond ASCII reach the drivers.
constant int größe = 3;

__attribute__((noinline)) int café(int ñ) { return ñ + größe; }

kernel void ядро(global int *ö) { *ö = café(*ö); }

kernel void test(global int *failure) {
  if (caf\u00e9(get_local_size(0)) != 67) *failure = __LINE__;
}
