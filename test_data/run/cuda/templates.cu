// References, overloads, classes and templates in device code.
#include "../check.h"

template <typename T> __host__ __device__ void exchange(T &a, T &b) {
    T saved = a;
    a = b;
    b = saved;
}

__device__ int kind(int) { return 1; }
__device__ int kind(float) { return 2; }
__device__ int kind(const float *, int extra = 0) { return 3 + extra; }
__device__ int &larger(int &a, int &b) { return a > b ? a : b; }

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 0;
#endif
}

struct Counted {
    int &alive;
    __device__ explicit Counted(int &alive) : alive(alive) { alive++; }
    __device__ Counted(const Counted &other) : alive(other.alive) { alive++; }
    __device__ ~Counted() { alive--; }
};

__device__ Counted pass_on(Counted counted) { return counted; }

__global__ void language() {
    __shared__ int shared;
    int own = 1;
    shared = 2;
    exchange(own, shared);
    larger(own, shared) += 10;
    EXPECT(own == 12 && shared == 1 && side() == 1);
    float real = 0;
    EXPECT(kind('a') == 1 && kind(real) == 2 && kind(&real) == 3 && kind(&real, 4) == 7);

    int alive = 0;
    {
        Counted first(alive);
        Counted second = pass_on(first);
        EXPECT(alive == 2);
    }
    EXPECT(alive == 0);
}

struct Plus {
    template <typename T> __device__ T operator()(T a, T b) const { return a + b; }
};

struct Larger {
    template <typename T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};

template <int Threads, typename T, typename Combine> __global__ void fold(const T *in, T *out, Combine combine) {
    __shared__ T partial[Threads];
    partial[threadIdx.x] = in[threadIdx.x];
    for (int half = Threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) *out = partial[0];
}

template <typename T, int N, typename Combine> T fold_counting(Combine combine) {
    T *data;
    CUDA(cudaMallocManaged(&data, (N + 1) * sizeof(T)));
    for (int i = 0; i < N; i++) data[i] = T(i) / 2;
    fold<N><<<1, N>>>(data, data + N, combine);
    FINISH();
    T result = data[N];
    CUDA(cudaFree(data));
    return result;
}

__global__ void overloaded(int n) { EXPECT(n == 1); }
__global__ void overloaded(double x) { EXPECT(x == 0.5); }

namespace tools {
template <bool Flag> __global__ void flagged(int n) { EXPECT(n == (Flag ? 1 : 2)); }
}

int main() {
    CHECK(side() == 0);
    language<<<1, 1>>>();
    overloaded<<<1, 1>>>(1);
    overloaded<<<1, 1>>>(0.5);
    tools::flagged<true><<<1, 1>>>(1);
    tools::flagged<false><<<1, 1>>>(2);
    FINISH();
    CHECK(fold_counting<int, 8>(Plus()) == 12);
    CHECK(fold_counting<double, 64>(Plus()) == 1008);
    CHECK(fold_counting<float, 32>(Larger()) == 15.5f);
}
