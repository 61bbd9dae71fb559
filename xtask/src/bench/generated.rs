//! Generated CUDA programs, to show how costs grow with size.

/// What a program has many of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Kernels,
    Functions,
    Instances,
    /// In one kernel, and in `main`.
    Statements,
}

const KERNEL: &str = "
__global__ void smooth@_(const float *in, float *out, int n) {
  __shared__ float tile[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i] * @.5f : 0.0f;
  __syncthreads();
  float sum = 0.0f;
  for (int k = -4; k <= 4; k++)
    if (t + k >= 0 && t + k < 256) sum += tile[t + k] / (abs(k) + @ + 1);
  if (i < n) out[i] = sqrtf(fabsf(sum)) + @;
}
";

const FUNCTION: &str = "
float sum@(const float *in, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; i++) sum += in[i] > @ ? in[i] : @.5f;
  return sum;
}
";

const TEMPLATES: &str = "
template <class T, int N> struct Scaled {
  T value;
  __device__ T get() const { return value * N + 1; }
};

template <class T, int N> __global__ void scale(const T *in, T *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = Scaled<T, N>{in[i]}.get();
}
";

const STATEMENT: &str = "  if (in[@] > first) first += in[@ + n] * @.5f; else out[@] = first;\n";

const MAIN: &str = r#"
int main() {
  const int n = 1 << 16;
  float *in, *out, first = 0.0f;
  cudaMallocManaged(&in, 2 * n * sizeof(float));
  cudaMallocManaged(&out, n * sizeof(float));
@  cudaDeviceSynchronize();
  printf("%f\n", first + out[0]);
}
"#;

impl Shape {
    /// A count at which the headers are a small part of the work.
    pub fn base(self) -> usize {
        match self {
            Shape::Kernels => 200,
            Shape::Instances | Shape::Statements => 500,
            Shape::Functions => 1000,
        }
    }

    pub fn text(self, count: usize) -> String {
        let copies = |text: &str| (0..count).map(|n| text.replace('@', &n.to_string())).collect::<String>();
        let (definitions, uses) = match self {
            Shape::Kernels => (copies(KERNEL), copies("  smooth@_<<<n / 256, 256>>>(in, out, n);\n")),
            Shape::Functions => (copies(FUNCTION), String::new()),
            Shape::Instances => {
                (TEMPLATES.into(), copies("  scale<float, @><<<n / 256, 256>>>(in, out, n);\n"))
            }
            Shape::Statements => {
                let head = "__global__ void all(const float *in, float *out, int n, float first)";
                (format!("{head} {{\n{}}}\n", copies(STATEMENT)), copies(STATEMENT))
            }
        };
        format!("#include <stdio.h>\n{definitions}{}", MAIN.replace('@', &uses))
    }
}

/// A program of [`Shape::Kernels`], with a first kernel whose name and body depend on `count`.
pub fn with_kernel_replaced(text: &str, count: usize) -> String {
    text.replace("smooth0_", &format!("edited{count}")).replace("* 0.5f", &format!("* {count}.25f"))
}
