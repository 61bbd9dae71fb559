// The vector structs and `dim3`: layout, construction, and passing.
#include "../check.h"

static_assert(sizeof(char3) == 3 && alignof(char3) == 1 && alignof(uchar4) == 4 && alignof(short2) == 4, "");
static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float2) == 8 && alignof(float4) == 16, "");
static_assert(alignof(int4) == 16 && alignof(double2) == 16 && sizeof(longlong2) == 16 && sizeof(dim3) == 12, "");

inline __host__ __device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
inline __host__ __device__ float3 operator*(float s, const float3 &v) { return {s * v.x, s * v.y, s * v.z}; }
inline __host__ __device__ void operator+=(float3 &a, float3 b) { a = a + b; }

__global__ void move(float4 *bodies, float3 velocity, double2 limits, uchar4 colour, dim3 shape, int2 pair) {
    EXPECT(limits.x == -1 && limits.y == 1e100 && colour.x == 1 && colour.w == 255 && pair.x - pair.y == 9);
    EXPECT(shape.x == 4 && shape.y == 5 && shape.z == 1);
    uint3 thread = threadIdx;
    dim3 block = blockDim;
    EXPECT(thread.x == threadIdx.x && thread.z == 0 && block.x == 16 && block.y == 1);

    float4 body = bodies[thread.x];
    float3 position = make_float3(body.x, body.y, body.z);
    position += body.w * velocity;
    bodies[thread.x] = make_float4(position.x, position.y, position.z, body.w);
}

__global__ void widen(const int *in, int *out) {
    int4 four = reinterpret_cast<const int4 *>(in)[threadIdx.x];
    ((int4 *)out)[threadIdx.x] = make_int4(four.w, four.z, four.y, four.x);
}

int main() {
    dim3 none, one = 7, three(1, 2, 3), braced{8, 9}, converted = make_uint3(4, 5, 6);
    uint3 plain = three;
    CHECK(none.x == 1 && none.y == 1 && none.z == 1 && one.x == 7 && one.z == 1);
    CHECK(braced.y == 9 && braced.z == 1 && converted.z == 6 && plain.y == 2);

    float4 *bodies;
    int *numbers;
    CUDA(cudaMallocManaged(&bodies, 16 * sizeof(float4)));
    CUDA(cudaMallocManaged(&numbers, 64 * sizeof(int)));
    for (int i = 0; i < 16; i++) bodies[i] = make_float4(i, 0, -i, 2);
    for (int i = 0; i < 32; i++) numbers[i] = i;
    move<<<1, 16>>>(bodies, make_float3(1, 2, 3), make_double2(-1, 1e100), make_uchar4(1, 2, 3, 255), dim3(4, 5), {4, -5});
    widen<<<1, 8>>>(numbers, numbers + 32);
    FINISH();
    for (int i = 0; i < 16; i++) CHECK(bodies[i].x == i + 2 && bodies[i].y == 4 && bodies[i].z == 6 - i && bodies[i].w == 2);
    for (int i = 0; i < 32; i++) CHECK(numbers[32 + i] == (i ^ 3));
}
