// A kernel's variables need not fit on the stack of the thread that launches it.
// devices: cpu pocl cuda
// Intel's driver runs blocks on the stack of a thread that waits.
#include "../check.h"

#include <pthread.h>

__global__ void large(int *out, int step) {
    volatile int values[50000];
    values[step * 4999] = step;
    values[0] = 1;
    atomicAdd(out, values[step * 4999] + values[0]);
}

static void *launch(void *total) {
    large<<<4, 2>>>((int *)total, 10);
    return nullptr;
}

int main() {
    int *total;
    pthread_attr_t attributes;
    pthread_t thread;
    CUDA(cudaMallocManaged(&total, sizeof(int)));
    *total = 0;
    // A driver compiles on the stack of the first launch.
    launch(total);
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 128 << 10));
    CHECK(!pthread_create(&thread, &attributes, launch, total) && !pthread_join(thread, nullptr));
    FINISH();
    CHECK(*total == 2 * 8 * 11);
}
