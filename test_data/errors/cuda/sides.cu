int on_host(int x) { return x; }
__device__ int on_device(int x) { return x; }
int host_counter;
const int host_constant = 3;
__shared__ int tile[4];
__global__ void kernel(int *out);

__global__ void wrong(int *out) {
    out[0] = on_host(1);       // error: reference to __host__ function 'on_host' in __global__ function
    out[1] = host_counter;     // error: reference to __host__ variable 'host_counter'
    out[2] = host_constant;
    __shared__ int total = 0;  // error: initialization is not supported for __shared__ variables
}

// Only the side that emits it counts.
inline __host__ __device__ int unused() { return on_host(1) + on_device(1); }
inline __host__ __device__ int reached() { return on_host(1); } // error: __host__ function 'on_host'
__global__ void reaches(int *out) { *out = reached(); }

__device__ int defined_elsewhere();
__global__ int returns_value();        // error: a kernel must have void return type
__device__ int dynamic = host_constant + defined_elsewhere(); // error: dynamic initialization is not supported

int main() {
    on_device(1);              // error: reference to __device__ function 'on_device' in __host__ function
    tile[0] = 1;               // error: reference to __shared__ variable 'tile'
    kernel(nullptr);           // error: call to global function 'kernel' not configured
    on_host<<<1, 1>>>(1);      // error: kernel call to non-global function 'on_host'
    kernel<<<1>>>(nullptr);    // error: no matching execution configuration
}
