// `__constant__` and `__device__` variables, from both sides.
#include "../check.h"

struct Settings {
    char mode;
    double scale;
    int steps[3];
};

__constant__ Settings settings = {'x', 1.5, {1, 2, 3}};
__constant__ float weights[8];
__device__ int counter = 40;
__device__ int table[4] = {10, 20};
__device__ int *cursor = &table[1];
__device__ const char *greeting = "hello";
static __device__ float *buffer;
const int host_constant = 7;

namespace inner {
__device__ long counter = -1;
}

__device__ int next_id() {
    static int id = 100;
    static const int steps[] = {1, 10};
    return id += steps[id & 1];
}

__global__ void initial() {
    EXPECT(settings.mode == 'x' && settings.scale == 1.5 && settings.steps[2] == 3 && weights[7] == 0);
    EXPECT(*cursor == 20 && cursor[1] == 0 && greeting[4] == 'o' && inner::counter == -1 && host_constant == 7);
    EXPECT(next_id() == 101 && next_id() == 111);
    counter += 2;
}

__global__ void updated() {
    EXPECT(weights[1] == 0 && weights[2] == 1 && weights[4] == 4 && table[3] == 0x01010101);
    float total = 0;
    for (const float *weight = weights; weight < weights + 8; weight++) total += *weight;
    *buffer = total;
    table[2] = 30;
}

int main() {
    int value;
    initial<<<1, 1>>>();
    FINISH();
    CUDA(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    CHECK(value == 42);

    float some[] = {1, 2, 4}, total, *memory;
    size_t size;
    int *address;
    CUDA(cudaMalloc(&memory, sizeof(float)));
    CUDA(cudaMemcpyToSymbol(buffer, &memory, sizeof memory));
    CUDA(cudaMemcpyToSymbol(weights, some, sizeof some, 2 * sizeof(float), cudaMemcpyHostToDevice));
    CUDA(cudaGetSymbolSize(&size, settings));
    CHECK(size == sizeof(Settings));
    CUDA(cudaGetSymbolAddress((void **)&address, table));
    CUDA(cudaMemset(address + 3, 1, sizeof(int)));
    updated<<<1, 1>>>();
    FINISH();
    CUDA(cudaMemcpy(&total, memory, sizeof total, cudaMemcpyDeviceToHost));
    CUDA(cudaMemcpyFromSymbol(&value, table, sizeof value, 2 * sizeof(int)));
    CHECK(total == 7 && value == 30);
}
