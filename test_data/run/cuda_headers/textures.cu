// Arrays, texture and surface objects, and texture references, in each shape and mode.
#include "../check.h"

texture<float4> by_index;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> by_place(1, cudaFilterModePoint, cudaAddressModeWrap);

struct Objects { cudaTextureObject_t clamped, mirrored, bordered, linear, halves, volume, layers, cube, levels; };

// In each array of floats, a texel is 100 * z + 10 * y + x.
__global__ void sample(Objects o) {
  EXPECT(tex2D<float>(o.clamped, 1.5f, 2.5f) == 21 && tex2D<float>(o.clamped, -3, 9) == 30);
  EXPECT(tex2D<float>(o.mirrored, 1.125f, -0.375f) == 13 && tex2D<float>(o.mirrored, 0.25f, 0.3125f) == 8);
  EXPECT(tex2D<float>(o.bordered, 4.5f, 1) == 7 && tex2D<float>(o.bordered, 4, 0.5f) == 5);
  float4 four = tex2Dgather<float4>(o.clamped, 1.25f, 2.25f);
  EXPECT(four.x == 20 && four.y == 21 && four.z == 11 && four.w == 10);
  EXPECT(tex3D<float>(o.volume, 1, 2, 1) == 65.5f && tex2DLayered<float>(o.layers, 1, 2, 9) == 221);
  EXPECT(texCubemap<float>(o.cube, 1, 0.9f, -0.9f) == 3 && texCubemap<float>(o.cube, 0.1f, -2, 1.9f) == 302);
  EXPECT(tex2DLod<float>(o.levels, 0.6f, 0.6f, 0.25f) == 19.25f);
  EXPECT(tex2DGrad<float>(o.levels, 0.6f, 0.6f, float2{0.5f, 0}, float2{0, 0}) == 11);

  short2 pair;
  tex1Dfetch(&pair, o.linear, 1);
  EXPECT(pair.x == -2 && pair.y == 0x3c00 && tex1Dfetch<int2>(o.linear, 1).x == -2 && tex1Dfetch<short2>(o.linear, 2).x == 0);
  EXPECT(tex1Dfetch<float>(o.halves, 3) == 1 && tex1Dfetch<float>(o.halves, 0) == 0x1p-24f);
  EXPECT(tex1Dfetch(by_index, 1).y == 6 && tex2D(by_place, 1.75f, -0.25f) == 0.2f);
}

__global__ void edit(cudaSurfaceObject_t surface) {
  surf2Dwrite(surf2Dread<float>(surface, 99 * 4, 1, cudaBoundaryModeClamp), surface, 0, 0);
  surf2Dwrite(surf2Dread<float>(surface, -4, 1, cudaBoundaryModeZero) - 1, surface, 4, 0);
  surf2Dwrite(5.0f, surface, 0, 4, cudaBoundaryModeZero);
}

const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();

cudaArray_t filled(cudaArray_t array) {
  float texels[6][4][4];
  for (int i = 0; i < 96; i++) texels[i / 16][i / 4 % 4][i % 4] = i / 16 * 100 + i / 4 % 4 * 10 + i % 4;
  cudaMemcpy3DParms copy = {};
  CUDA(cudaArrayGetInfo(0, &copy.extent, 0, array));
  copy.extent.depth += !copy.extent.depth, copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
  copy.srcPtr = make_cudaPitchedPtr(texels, 16, 4, 4);
  CUDA(cudaMemcpy3D(&copy));
  return array;
}

cudaResourceDesc array_of(size_t depth, unsigned flags) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  CUDA(cudaMalloc3DArray(&resource.res.array.array, &floats, make_cudaExtent(4, 4, depth), flags));
  filled(resource.res.array.array);
  return resource;
}

cudaTextureObject_t object(cudaResourceDesc resource, cudaTextureAddressMode mode, bool is_linear, bool is_normalized) {
  cudaTextureDesc how = {{mode, mode, mode}, cudaTextureFilterMode(is_linear)};
  how.normalizedCoords = is_normalized, how.borderColor[0] = 7;
  how.mipmapFilterMode = cudaFilterModeLinear, how.maxMipmapLevelClamp = 9;
  cudaTextureObject_t made;
  CUDA(cudaCreateTextureObject(&made, &resource, &how, 0));
  return made;
}

int main() {
  struct { short shorts[4]; unsigned char bytes[8]; float vectors[8]; } *memory,
      values = {{1, 0, -2, 0x3c00}, {0, 0, 0, 0, 0, 51}, {1, 2, 3, 4, 5, 6, 7, 8}};
  CUDA(cudaMalloc(&memory, sizeof values));
  CUDA(cudaMemcpy(memory, &values, sizeof values, cudaMemcpyDefault));
  CUDA(cudaBindTexture(0, by_index, memory->vectors));
  CUDA(cudaBindTexture2D(0, by_place, memory->bytes, 2, 2, 4));

  cudaResourceDesc plane = array_of(0, cudaArraySurfaceLoadStore), linear = {cudaResourceTypeLinear};
  linear.res.linear = {memory, cudaCreateChannelDesc<short2>(), 8};
  cudaResourceDesc halves = linear, levels = {cudaResourceTypeMipmappedArray};
  halves.res.linear.desc = cudaCreateChannelDescHalf();
  CUDA(cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &floats, make_cudaExtent(4, 4, 0), 9));
  cudaArray_t level;
  for (int i = 0; i < 3; i++) CHECK(!cudaGetMipmappedArrayLevel(&level, levels.res.mipmap.mipmap, i) && filled(level));

  cudaTextureAddressMode clamp = cudaAddressModeClamp;
  Objects o = {object(plane, cudaAddressModeWrap, 0, 0), object(plane, cudaAddressModeMirror, 1, 1),
               object(plane, cudaAddressModeBorder, 1, 0), object(linear, clamp, 0, 0), object(halves, clamp, 0, 0),
               object(array_of(2, 0), clamp, 1, 0), object(array_of(3, cudaArrayLayered), clamp, 0, 0),
               object(array_of(6, cudaArrayCubemap), clamp, 0, 1), object(levels, clamp, 0, 1)};
  sample<<<1, 1>>>(o);
  cudaSurfaceObject_t surface;
  CUDA(cudaCreateSurfaceObject(&surface, &plane));
  edit<<<1, 1>>>(surface);
  FINISH();
  float row[3];
  CUDA(cudaMemcpy2DFromArray(row, 12, plane.res.array.array, 0, 0, 12, 1, cudaMemcpyDeviceToHost));
  CHECK(row[0] == 13 && row[1] == -1 && row[2] == 2);

  cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>();
  CHECK(cudaMallocArray(&level, &three, 4) == cudaErrorInvalidChannelDescriptor);
  CHECK(cudaMemcpy2DToArray(plane.res.array.array, 8, 0, row, 12, 12, 1, cudaMemcpyDefault) == cudaErrorInvalidValue);
  CHECK(cudaFreeArray(level) == cudaErrorInvalidValue && !cudaFreeMipmappedArray(levels.res.mipmap.mipmap));
  CHECK(!cudaDestroyTextureObject(o.cube) && cudaDestroyTextureObject(o.cube) && !cudaUnbindTexture(by_index));
}
