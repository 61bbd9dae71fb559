struct Incomplete;

void host(Incomplete *pointer, int n) {
  throw pointer;  // error: incomplete
  try {} catch (Incomplete &) {}  // error: incomplete
  try {} catch (int &&) {}  // error: rvalue reference
  try {} catch (...) {} catch (int) {}  // error: must come last
  goto inside;  // error: this jump
  try { inside:; } catch (...) {}
  switch (n) { try {} catch (...) { case 1:; } }  // error: this jump
}

__device__ void device() { throw 1; }  // error: cannot use 'throw' in device code
__global__ void kernel() { try {} catch (...) {} }  // error: cannot use 'try' in device code

inline __host__ __device__ void only_on_host() { throw 1; }
inline __host__ __device__ void on_both() { throw 1; }  // error: cannot use 'throw' in device code
void calls() { only_on_host(); }
__global__ void also_calls() { on_both(); }
