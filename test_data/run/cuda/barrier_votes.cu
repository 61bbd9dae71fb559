// The barriers that also count a predicate.
#include "../check.h"

__global__ void vote() {
    int me = threadIdx.y * blockDim.x + threadIdx.x;
    EXPECT(__syncthreads_count(me % 3 == 0) == 32);
    EXPECT(__syncthreads_count(me) == 95);
    EXPECT(__syncthreads_count(0) == 0);
    EXPECT(__syncthreads_and(me + 1));
    EXPECT(!__syncthreads_and(me != 50));
    EXPECT(__syncthreads_or(me == 95));
    EXPECT(!__syncthreads_or(me > 95));

    int left = (me + blockIdx.x) % 7, rounds = 0;
    while (__syncthreads_or(left > 0)) left--, rounds++;
    EXPECT(rounds == 6);

    __shared__ int values[96];
    values[me] = me;
    __syncthreads_and(1);
    EXPECT(values[95 - me] == 95 - me);
}

int main() {
    vote<<<3, dim3(32, 3)>>>();
    FINISH();
}
