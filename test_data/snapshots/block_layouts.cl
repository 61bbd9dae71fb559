// flags: -cl-std=CL2.0 --emit=layouts
kernel void filter(global float *out, char enabled) {
  float taps[3] = {1, 2, 1};
  float (^weight)(int) = ^(int index) { return taps[index]; };
  ^{ *out = enabled ? weight(0) : 0; }();
}
