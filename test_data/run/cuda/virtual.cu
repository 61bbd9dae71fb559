// Each side has vtables of its own.
#include "../check.h"

struct Shape {
  __host__ __device__ virtual ~Shape() {}
  __host__ __device__ virtual int area() const = 0;
  __device__ virtual int lane() const { return -1; }
  virtual int on_host() const { return 1; }
};
struct Counter {
  int *count;
  __device__ virtual void bump() { ++*count; }
  __host__ __device__ ~Counter() { *count += 1000; }
};
struct Square : virtual Shape {
  int side;
  __host__ __device__ Square(int side) : side(side) {}
  __host__ __device__ int area() const override { return side * side; }
};
struct Strip : Counter, Square {
  __device__ Strip(int side, int *to) : Square(side) { count = to; }
  __host__ __device__ int area() const override { return side; }
  __device__ int lane() const override { return threadIdx.x; }
  __device__ void bump() override { *count += 50; }
};

struct Scale {
  __device__ virtual int of(int x) const { return 2 * x; }
};
__device__ Scale scale;
__device__ Scale *chosen = &scale;
constexpr Scale copied_from_host{};

__global__ void measure(int *out) {
  int i = threadIdx.x;
  out[i] = 0;
  Square square(i);
  Strip *strip = new Strip(i, out + i);
  Shape *owned = strip, *shape = i % 2 ? owned : &square;
  out[i] += chosen->of(shape->area()) + shape->lane();
  static_cast<Counter *>(strip)->bump();
  EXPECT((i ? chosen : &copied_from_host)->of(1) == 2);
  delete owned;
}

int main() {
  int *device, out[8];
  cudaMalloc(&device, sizeof out);
  measure<<<1, 8>>>(device);
  FINISH();
  CUDA(cudaMemcpy(out, device, sizeof out, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 8; i++) CHECK(out[i] == 1050 + (i % 2 ? 3 * i : 2 * i * i - 1));
  Square square(3);
  Shape &shape = square;
  CHECK(shape.area() == 9 && shape.on_host() == 1);
}
