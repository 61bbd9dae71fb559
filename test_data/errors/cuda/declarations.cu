// What CUDA asks of attributes, kernels and variables in device memory.
__host__ int misplaced; // warning: only applies to functions
__global__ __device__ void both(); // error: 'global' and 'device' attributes are not compatible
__shared__ __constant__ int twice; // error: not compatible
__launch_bounds__(1L << 32) __global__ void huge(); // error: must fit a 32-bit
template <class T> __launch_bounds__(T) __global__ void typed(); // error: requires an integer constant
template <int... N> __launch_bounds__(N) __global__ void bounded(); // error: not expanded
struct __declspec(align(32)) Wide { char byte; };
static_assert(alignof(Wide) == 32);

struct Twin { ~Twin(); __device__ ~Twin(); }; // error: cannot be redeclared
__global__ auto deduced() { return 1; } // error: must have void return type
template <class T> __global__ T generic();
__device__ void step();
template <void (*F)()> __global__ void runs() { F(); }
template <int... N> void launches() { runs<step><<<N, 1>>>(); } // error: not expanded

struct Empty { int n; __device__ Empty() {} __device__ Empty(int) {} __device__ ~Empty() {} };
struct HoldsEmpty : Empty { Empty more[2]; };
struct Counted { Empty empty; int n = 1; };
struct Sets { int n; __device__ Sets() { n = 1; } };
struct HoldsSets { Sets sets; };
struct Clears { int n; __device__ ~Clears() { n = 0; } };
__device__ HoldsEmpty allowed;
__shared__ HoldsEmpty tile;
__constant__ Counted counted;
__device__ Empty with_argument(1); // error: dynamic initialization
__constant__ HoldsSets indirect; // error: dynamic initialization
__device__ Clears cleared; // error: destructor is not empty
__shared__ Counted unset; // error: dynamic initialization

__device__ void on_device() {
    __constant__ int automatic; // error: not allowed on non-static local variables
    __shared__ Sets sets; // warning: no constructor or destructor runs
    void (*address)() = runs<step>;
    runs<step>(); // error: not configured
}

void on_host(int (*returns)()) {
    runs<step><<<1, 1>>>();
    generic<int><<<1, 1>>>(); // error: must have void return type
    returns<<<1, 1>>>(); // error: must have void return type
}

struct Befriends { friend void befriended(Befriends); };
__global__ void befriended(Befriends) {}  // error: cannot overload or redeclare another kind of function
void befriended(Befriends) {}
