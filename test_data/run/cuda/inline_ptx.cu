// Inline PTX, and what only PTX has. Other devices refuse these kernels.
// devices: cuda
#include "../check.h"

__constant__ int constant[2] = {7, 8};
__device__ int global;

template <int By> __device__ unsigned shifted(unsigned x) {
    asm("shl.b32 %0, %0, %1;" : "+r"(x) : "n"(By));
    return x;
}

__device__ __noinline__ unsigned lane() {
    unsigned first, second;
    asm("mov.u32 %0, %%laneid;" : "=r"(first));
    asm volatile("mov.u32 %0, %laneid;" : "=r"(second));
    return first == second ? first : -1;
}

__global__ void operands(int three, float half) {
    EXPECT(lane() == threadIdx.x % 32 && shifted<4>(three) == 48);

    unsigned parts[2], unused;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(parts[1]), "=r"(parts[0]) : "l"(5ull << 32 | three));
    EXPECT(parts[0] == 5 && parts[1] == 3);
    asm("mov.b64 {%0, %1}, %2;" : "=r"(unused), "=r"(parts[0]) : "l"(6ull << 32));
    EXPECT(parts[0] == 6);

    float sum = 1;
    double wide;
    short narrow;
    asm("fma.rn.f32 %0, %3, %3, %0; cvt.f64.f32 %1, %0; cvt.s16.s32 %2, %4;"
        : "+f"(sum), "=d"(wide), "=h"(narrow) : "f"(half), "r"(-three));
    EXPECT(sum == 1.25f && wide == 1.25 && narrow == -3);

    // An input that is tied to an output, and a scope with a register and a label, which unrolling repeats.
    int total = 0;
#pragma unroll
    for (int i = 1; i <= 2; i++)
        asm("{ .reg .pred more; .reg .s32 left;\n"
            "  mov.s32 left, %2;\n"
            "again: add.s32 %0, %0, left; sub.s32 left, left, 1; setp.gt.s32 more, left, 0; @more bra again; }"
            : "=r"(total) : "0"(total), "r"(i * three));
    EXPECT(total == 6 + 21);
}

__global__ void spaces(int *out) {
    __shared__ int shared[2];
    int local = 1;
    EXPECT(__isShared(shared) && __isGlobal(out) && __isGlobal(&global) && __isConstant(constant) && __isLocal(&local));
    EXPECT(!__isGlobal(shared) && !__isShared(out));
    EXPECT(__cvta_shared_to_generic(__cvta_generic_to_shared(shared + 1)) == shared + 1);

    // A clobber of memory ends what the compiler knows of it.
    shared[1] = 2, *out = 3;
    asm("st.shared.u32 [%0+4], 20;" : : "r"((unsigned)__cvta_generic_to_shared(shared)) : "memory");
    int old;
    asm("atom.exch.b32 %0, [%1], 30;" : "=r"(old) : "l"(out) : "memory");
    asm volatile("st.u32 [%0], 10;" : : "l"(&local) : "memory");
    EXPECT(shared[1] == 20 && old == 3 && *out == 30 && local == 10);
}

int main() {
    int *out;
    CUDA(cudaMalloc(&out, sizeof *out));
    operands<<<1, 40>>>(3, 0.5f);
    spaces<<<1, 1>>>(out);
    FINISH();
}
