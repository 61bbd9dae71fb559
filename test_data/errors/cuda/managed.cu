__managed__ int count;
constexpr int *fixed = &count; // error: constant

__global__ void kernel() {
    static __managed__ int local; // error: a __managed__ variable in a function is not supported
}
