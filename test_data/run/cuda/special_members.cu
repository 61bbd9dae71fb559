// Implicit members, allocation functions and template arguments that differ between the sides.
#include "../check.h"

struct Where {
    int side;
    Where() : side(1) {}
    __device__ Where() : side(2) {}
    Where &operator=(const Where &) { side = 3; return *this; }
    __device__ Where &operator=(const Where &) { side = 4; return *this; }
};
struct Holds { Where all[2]; };
struct Lane { int id; __device__ Lane(int id, int step = 1) : id(id + step) {} };
struct Warp : Lane { using Lane::Lane; Holds holds; };

struct Pooled {
    int *freed_on;
    __host__ __device__ static void *operator new(size_t, void *memory) { return memory; }
    static void operator delete(void *memory) { *((Pooled *)memory)->freed_on = 1; }
    __device__ static void operator delete(void *memory, size_t size) { *((Pooled *)memory)->freed_on = size; }
};

__host__ __device__ int exercise() {
    Holds fresh, assigned;
    assigned = fresh;
    int freed_on = 0;
    Pooled storage;
    delete new (&storage) Pooled{&freed_on};
    return fresh.all[1].side * 100 + assigned.all[1].side * 10 + freed_on;
}

__device__ int seven() { return 7; }
template <int (*F)()> __global__ void kernel() {
    EXPECT(exercise() == 248 && F() == 7);
    Warp warp(5);
    EXPECT(warp.id == 6 && warp.holds.all[0].side == 2 && new (&warp) Warp(1, 2) == &warp && warp.id == 3);
    void (*volatile own)() = kernel<F>;
    EXPECT(own != nullptr);
}

int main() {
    CHECK(exercise() == 131);
    kernel<seven><<<1, 1>>>();
    FINISH();
}
