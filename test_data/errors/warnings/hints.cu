#include <string>
namespace geometry {
struct Shape { float height; };
struct Circle : Shape { float radius; };
enum class Corner { rounded };
}
using geometry::Circle;

__global__ void kernel(float *values, Circle circle) {
  int index = threadidx.x;             // error: undeclared identifier 'threadidx'; did you mean 'threadIdx'?
  values[indx] = circle.heigth;        // error: did you mean 'index'? // error: no member named 'heigth' in 'geometry::Circle'; did you mean 'height'?
  __syncthread();                      // error: did you mean '__syncthreads'?
  Cirlce other;                        // error: unknown type name 'Cirlce'; did you mean 'Circle'?
  geometry::Shap shape;                // error: did you mean 'Shape'?
  auto corner = geomtry::Corner::rounded;  // error: did you mean 'geometry'?
  auto round = geometry::Corner::rouned;   // error: did you mean 'rounded'?
  __half narrow;                       // error: did you forget to include <cuda_fp16.h>?
}

void host() {
  string text;             // error: did you mean 'std::string'?
  std::cout << 1;          // error: did you forget to include <iostream>?
  std::vector<int> list;   // error: did you forget to include <vector>?
}
