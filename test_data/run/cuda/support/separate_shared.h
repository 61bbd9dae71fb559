struct Pair { int low; double high; };

extern __device__ int counter;
extern __constant__ int weights[4];
extern __device__ int *counter_address;

__device__ int block_sum(int value);
__device__ Pair widen(Pair pair);
__device__ int part_secret();
__global__ void bump(int by);
int part_private_kernel();

// Both files define these, and must share one of each.
template <int N> __global__ void add_constant(int *out) { *out += N; }
inline __device__ int next_ticket() {
    static int tickets;
    return ++tickets;
}
__device__ int part_ticket();
void part_adds_constant(int *out);
