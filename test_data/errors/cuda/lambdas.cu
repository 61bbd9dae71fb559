// A lambda takes the sides of the function around it, unless it states its own.
int on_host();
__device__ int on_device();
template <class F> __global__ void apply(F f) { f(); } // error: reference to __host__ function

__global__ void kernel() {
    [] { return on_device(); }();
    [] { return on_host(); }(); // error: reference to __host__ function 'on_host'
    [] __host__ {}(); // error: reference to __host__ function
}

int main() {
    auto device_only = [] __device__ { return on_device(); };
    auto either = [] __host__ __device__ { return on_host(); }; // error: reference to __host__ function 'on_host'
    apply<<<1, 1>>>(device_only);
    apply<<<1, 1>>>(either);
    apply<<<1, 1>>>([] __host__ {});
    device_only(); // error: reference to __device__ function
}
