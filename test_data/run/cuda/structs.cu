// Structs cross a launch by value, pointers and all, and pointers stored on the device stay good.
#include "../check.h"

struct Span {
    int *data;
    int length;

    __host__ __device__ int &operator[](int i) const { return data[i]; }
};

struct Job {
    char tag;
    Span spans[2];
    union {
        float real;
        unsigned bits;
    };
    unsigned small : 3;
    int negative : 7;
    double weights[20];
};

struct Empty {};

struct Link {
    Link *next;
    int value;
};

__device__ Job heavier(Job job) {
    job.weights[threadIdx.x] += 100;
    return job;
}

__global__ void run(char before, Job job, Empty, short after) {
    int me = threadIdx.x;
    EXPECT(before == 1 && after == 2 && job.tag == 'j' && job.bits == 0x3f800000 && job.small == 5 && job.negative == -9);
    // Each thread has its own copy.
    job.weights[0] += me;
    __syncthreads();
    EXPECT(job.weights[0] == me);
    EXPECT(heavier(job).weights[me] == 100 + me && job.weights[me] == me);
    if (me < job.spans[0].length) job.spans[1][me] = 2 * job.spans[0][me];
}

__global__ void chain(Link *links) {
    int me = threadIdx.x;
    links[me] = Link{me + 1 < blockDim.x ? &links[me + 1] : nullptr, me};
}

__global__ void walk(const Link *link, int **sum) {
    for (**sum = 0; link; link = link->next) **sum += link->value;
}

int main() {
    int *numbers, **indirect;
    CUDA(cudaMallocManaged(&numbers, 21 * sizeof(int)));
    for (int i = 0; i < 10; i++) numbers[i] = i;
    Job job = {'j', {{numbers, 10}, {numbers + 10, 10}}, {1.0f}, 5, -9};
    for (int i = 0; i < 20; i++) job.weights[i] = i;
    run<<<1, 20>>>(1, job, Empty(), 2);

    Link *links;
    int *sum = numbers + 20;
    CUDA(cudaMalloc(&links, 10 * sizeof(Link)));
    CUDA(cudaMalloc(&indirect, sizeof sum));
    CUDA(cudaMemcpy(indirect, &sum, sizeof sum, cudaMemcpyHostToDevice));
    chain<<<1, 10>>>(links);
    walk<<<1, 1>>>(links + 2, indirect);
    FINISH();
    for (int i = 0; i < 10; i++) CHECK(job.spans[1][i] == 2 * i);
    CHECK(*sum == 44);
}
