// Names beyond ASCII reach every back end, in UTF-8 or as universal character names.
#include <string.h>

namespace größe {
__device__ int zähler = 2;
__constant__ int 定数 = 3;
struct Ж {
  int é;
};
}

__device__ __noinline__ int café$(int ñ) { return ñ + größe::zähler + größe::定数; }

template <class T> __global__ void füllen(int *ö, T t) {
  __shared__ int ß[2];
  ß[0] = t.\u00e9;
  *ö = caf\U000000E9$(ß[0]);
}

extern "C" __global__ void ядро(int *out) { ++*out; }

const char *\u00fcber() { return __func__; }

int main() {
  int *out, result, zähler;
  cudaMalloc(&out, sizeof(int));
  füllen<<<1, 1>>>(out, größe::Ж{1});
  ядро<<<1, 1>>>(out);
  cudaMemcpy(&result, out, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&zähler, größe::zähler, sizeof(int));
  return result != 7 || zähler != 2 || strcmp(über(), "über") != 0;
}
