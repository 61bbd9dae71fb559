// What a GPU has no one instruction for: the device must get what the host gets.
// SPIR-V has neither 128-bit integers nor atomics on bytes.
// devices: cpu cuda
#include "../check.h"

typedef unsigned __int128 Wide;

struct Hash {
    unsigned long long value = 0;
    template <class T> __host__ __device__ void add(T v) {
        unsigned char bytes[sizeof v];
        memcpy(bytes, &v, sizeof v);
        for (unsigned char byte : bytes) value = (value ^ byte) * 0x100000001b3;
    }
};

template <class T, long long... Divisors> __host__ __device__ void divide(Hash &hash, T a) {
    ((hash.add<T>(a / (T)Divisors), hash.add<T>(a % (T)Divisors)), ...);
}

template <class T> __host__ __device__ __noinline__ T arithmetic(Hash &hash, T a, T b, int count) {
    T c = b == 0 || b == (T)-1 ? 3 : b, ones = (Wide)a + (Wide)b;
    count %= 8 * sizeof(T);
    hash.add(ones), hash.add<T>((Wide)a - b), hash.add<T>((Wide)a * b), hash.add<T>(a / c), hash.add<T>(a % c);
    hash.add<T>((Wide)a << count), hash.add<T>(a >> count), hash.add<T>(~a ^ -(Wide)b), hash.add<T>(a < b ? a : b);
    hash.add((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != c) + (a >> 7 & 1 ? 16 : 32));
    hash.add((float)a), hash.add((double)a), hash.add((T)((double)a * 0.375)), hash.add((T)(float)(b / 4));
    if constexpr (sizeof(T) <= 8) divide<T, 2, 3, 7, 10, 64, 100, -4, -7, -128, 641, 0x7fffffffffffff85>(hash, a);
    switch (a) {
    case 0: case 1: case 5: case 100: return 1;
    case (T)-1: case (T)-2: case 127: return 2;
    }
    return ones;
}

struct __attribute__((packed)) Packed { char tag; short small; int medium; double real; const int *pointer; Wide wide; };
struct Large { int numbers[203]; };
struct Ring { Ring *next; int value; };

__constant__ int constant[3] = {1, 2, 3};
__device__ int global[3] = {4, 5, 6};
__device__ Packed packed[2] = {{1, -2, 3, 0.5, global + 1, (Wide)7 << 100}};
extern __device__ Ring second;
__device__ Ring first = {&second, 1}, second = {&first, 2}, alone = {&alone, 3};

__host__ __device__ unsigned long long all_types(unsigned long long seed) {
    Hash hash;
    for (int round = 0; round < 40; round++) {
        Wide numbers[2];
        for (Wide &number : numbers) {
            seed = seed * 6364136223846793005 + 1442695040888963407;
            number = (__int128)((Wide)seed * seed + ((Wide)seed << 64)) >> (seed >> 57);
        }
        Wide a = numbers[0], b = round % 8 ? numbers[1] : a;
        int count = seed >> 40 & 127;
        hash.add(arithmetic<Wide>(hash, a, b, count)), hash.add(arithmetic<__int128>(hash, a, b, count));
        hash.add(arithmetic<long>(hash, a, b, count)), hash.add(arithmetic<unsigned long>(hash, a, b, count));
        hash.add(arithmetic<int>(hash, a, b, count)), hash.add(arithmetic<unsigned>(hash, a, b, count));
        hash.add(arithmetic<short>(hash, a, b, count)), hash.add(arithmetic<unsigned short>(hash, a, b, count));
        hash.add(arithmetic<signed char>(hash, a, b, count)), hash.add(arithmetic<unsigned char>(hash, a, b, count));
    }
    return hash.value;
}

__global__ void numbers(unsigned long long seed, unsigned long long expected, Wide wide, signed char narrow) {
    EXPECT(all_types(seed) == expected && wide >> 90 == 5 && narrow == -3);
}

__global__ void memory(Large read, Large written, int one) {
    packed[one].wide = packed[0].wide + packed[one - 1].small;
    packed[one].real = *packed[one - 1].pointer * packed[one - 1].real;
    EXPECT(packed[1].wide == ((Wide)7 << 100) - 2 && packed[1].real == 2.5 && packed[1].pointer == nullptr);
    EXPECT(first.next->next == &first && second.next->value == 1 && alone.next->next->value == 3);

    // One pointer that may be in any state space.
    __shared__ int shared[3];
    shared[1] = 8, written.numbers[one] = 9;
    int sum = 0;
    for (int i = 0; i < 4 * one; i++) sum = 10 * sum + (i == 0 ? constant : i == 1 ? global : i == 2 ? shared : written.numbers)[one];
    EXPECT(sum == 2589 && read.numbers[202 * one] == 202 && constant[2 * one] == 3);

    written = read;
    memset(written.numbers + 1, 255, 5 * one);
    EXPECT(written.numbers[one] == -1 && written.numbers[2 * one] == 255 && written.numbers[202 * one] == 202);
}

__device__ __align__(4) unsigned char bytes[4];
__device__ __align__(4) short halves[2];

__global__ void narrow_atomics() {
    __atomic_fetch_add(&bytes[threadIdx.x % 4], 3, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&halves[threadIdx.x % 2], 1, __ATOMIC_SEQ_CST);
    int own = 5;
    EXPECT(__atomic_fetch_add(&own, 2, __ATOMIC_RELAXED) == 5 && own == 7);
    __syncthreads();
    EXPECT(bytes[threadIdx.x % 4] == (unsigned char)300 && halves[threadIdx.x % 2] == -200);
}

int main() {
    Large large;
    for (int i = 0; i < 203; i++) large.numbers[i] = i;
    numbers<<<1, 1>>>(1, all_types(1), (Wide)5 << 90, -3);
    memory<<<1, 1>>>(large, large, 1);
    narrow_atomics<<<1, 400>>>();
    FINISH();
}
