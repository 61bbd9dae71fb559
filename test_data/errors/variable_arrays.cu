int length;
int global[length];  // error: constant

void host(int n) {
  static int kept[n];  // error: variable length
  int fraction[n * 0.5];  // error: non-integer type
  char text[n] = "text";  // error: cannot have this initializer
  goto past;  // error: this jump
  int grid[n][n];
past:
  [&] { return grid[1][1]; }();  // error: is not known here
}

__global__ void kernel(int n) { int values[n]; }  // error: cannot use a variable length array in device code
