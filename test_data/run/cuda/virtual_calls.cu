// Objects that one kernel makes on the device heap, and another calls and destroys.
#include "../check.h"

__device__ int destroyed;

struct Shape {
    __device__ virtual ~Shape() { atomicAdd(&destroyed, 1); }
    __device__ virtual float area() const = 0;
};
struct Named {
    __device__ virtual char initial() { return '?'; }
};
struct Square : Named, Shape {
    float side;
    __device__ Square(float side) : side(side) {}
    __device__ float area() const override { return side * side; }
    __device__ char initial() override { return 's' + threadIdx.x % 2; }
};
struct alignas(64) Both : Shape {
    Shape *first, *second;
    __device__ Both(Shape *first, Shape *second) : first(first), second(second) {}
    __device__ ~Both() { delete first, delete second; }
    __device__ float area() const override { return first->area() + second->area(); }
};

__global__ void make(Shape **shapes) {
    Shape *shape = new Square(1);
    for (int side = 2; side <= threadIdx.x % 4 + 1; side++) shape = new Both(new Square(side), shape);
    EXPECT(threadIdx.x % 4 == 0 || (size_t)shape % 64 == 0);
    shapes[threadIdx.x] = shape;
}

__global__ void use(Shape **shapes) {
    int me = threadIdx.x, n = me % 4 + 1;
    float (Shape::*measure)() const = &Shape::area;
    EXPECT((shapes[me]->*measure)() == n * (n + 1) * (2 * n + 1) / 6);
    Square local(3);
    Named plain, *named = me < 4 ? &plain : &local;
    EXPECT(named->initial() == (me < 4 ? '?' : 's' + me % 2));
    delete shapes[me];
}

int main() {
    Shape **shapes;
    int count;
    CUDA(cudaMalloc(&shapes, 8 * sizeof *shapes));
    make<<<1, 8>>>(shapes);
    use<<<1, 8>>>(shapes);
    FINISH();
    CUDA(cudaMemcpyFromSymbol(&count, destroyed, sizeof count));
    CHECK(count == 8 + 2 * 16);
}
