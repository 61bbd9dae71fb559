// Both a module, when built with -fatbin, and the program that loads it. Fails with a line's number.
#include <cuda.h>
#include <stdio.h>

#define CHECK(condition) if (!(condition)) return __LINE__
#define OK(call) CHECK((call) == CUDA_SUCCESS)

struct Terms { char small; double large; };
__device__ int base = 5;

extern "C" __global__ void sum(char first, Terms terms, short last, int *out) {
  out[threadIdx.x] = base++ + first + terms.small + terms.large + last;
}

extern "C" __global__ void sample(cudaTextureObject_t image, int *out) { *out = tex2D<float>(image, 1, 1) * 10; }

static char image[1 << 20];

int main() {
  CUcontext context;
  CUctxCreateParams none = {};
  OK(cuInit(0));
  OK(cuCtxCreate(&context, &none, 0, 0));
  size_t size = fread(image, 1, sizeof image, fopen("module.fatbin", "rb"));
  FILE *cut = fopen("cut.fatbin", "wb");
  fwrite(image, 1, size / 2, cut);
  fclose(cut);

  CUmodule module, again;
  CHECK(cuModuleLoad(&module, "cut.fatbin") == CUDA_ERROR_INVALID_IMAGE);
  CHECK(cuModuleLoad(&module, "absent") == CUDA_ERROR_FILE_NOT_FOUND);
  CHECK(cuModuleLoadData(&module, ".version 8.0") == CUDA_ERROR_INVALID_IMAGE);
  OK(cuModuleLoad(&module, "module.fatbin"));
  OK(cuModuleLoadData(&again, image));

  CUfunction function;
  CUdeviceptr out, variable;
  int result, blocks, threads;
  CHECK(cuModuleGetFunction(&function, module, "main") == CUDA_ERROR_NOT_FOUND);
  OK(cuModuleGetFunction(&function, module, "sum"));
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, [](int n) { return size_t(n) * 500; }, 0, 0));
  CHECK(threads == 96 || threads == 64);  // An OpenCL device may have only 32 KB.
  OK(cuMemAlloc(&out, 4));
  struct { char first; Terms terms; short last; CUdeviceptr out; } packed = {10, {20, 300}, 4000, out};
  void *args[] = {&packed.first, &packed.terms, &packed.last, &out};
  size = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, args, 0));
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, 0, extra));
  OK(cuMemcpyDtoH(&result, out, 4));
  CHECK(result == 4336);
  size--;
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, 0, extra) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, 0, args, 0) == CUDA_ERROR_INVALID_VALUE);
  OK(cuModuleUnload(module));
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, args, 0) == CUDA_ERROR_INVALID_HANDLE);

  // Each load has its own variables.
  OK(cuModuleGetGlobal(&variable, &size, again, "base"));
  OK(cuMemcpyDtoH(&result, variable, size));
  CHECK(size == 4 && result == 5);

  CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  CUDA_TEXTURE_DESC sampler = {{}, CU_TR_FILTER_MODE_LINEAR};
  OK(cuArrayCreate(&resource.res.array.hArray, &shape));
  unsigned char texels[2][3] = {{9, 0, 255}, {9, 255, 255}};
  CUDA_MEMCPY2D copy = {1, 0, CU_MEMORYTYPE_HOST, texels, 0, 0, 3, 0, 0, CU_MEMORYTYPE_ARRAY, 0, 0, resource.res.array.hArray, 0, 2, 2};
  OK(cuMemcpy2D(&copy));
  CUtexObject object;
  OK(cuTexObjectCreate(&object, &resource, &sampler, 0));
  OK(cuModuleGetFunction(&function, again, "sample"));
  void *sampled[] = {&object, &out};
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, sampled, 0));
  OK(cuMemcpyDtoH(&result, out, 4));
  CHECK(result == 7);
}
