//! Generated files with many kernels, to show how times grow with size.

use std::path::{Path, PathBuf};

use anyhow::Result;

const CUDA_KERNEL: &str = "
__global__ void smooth@(const float *in, float *out, int n) {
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

const CUDA_MAIN: &str = r#"
int main() {
  const int n = 1 << 16;
  float *in, *out, first;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
@  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  printf("%f\n", first);
}
"#;

const OPENCL_KERNEL: &str = "
kernel void smooth@(global const float *in, global float *out, int n) {
  local float tile[256];
  int t = get_local_id(0), i = get_global_id(0);
  tile[t] = i < n ? in[i] * @.5f : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = -4; k <= 4; k++)
    if (t + k >= 0 && t + k < 256) sum += tile[t + k] / (abs(k) + @ + 1);
  if (i < n) out[i] = sqrt(fabs(sum)) + @;
}
";

pub fn write(dir: &Path) -> Result<Vec<PathBuf>> {
    let files = [
        ("generated_50_kernels.cu", cuda(50)),
        ("generated_500_kernels.cu", cuda(500)),
        ("generated_5_kernels.cl", repeat(OPENCL_KERNEL, 5)),
        ("generated_50_kernels.cl", repeat(OPENCL_KERNEL, 50)),
    ];
    for (name, text) in &files {
        std::fs::write(dir.join(name), text)?;
    }
    Ok(files.iter().map(|(name, _)| dir.join(name)).collect())
}

fn cuda(kernels: usize) -> String {
    let launches = repeat("  smooth@<<<n / 256, 256>>>(in, out, n);\n", kernels);
    format!("#include <stdio.h>\n{}{}", repeat(CUDA_KERNEL, kernels), CUDA_MAIN.replace('@', &launches))
}

/// Copies of `template`, each with its number for `@`.
fn repeat(template: &str, count: usize) -> String {
    (0..count).map(|number| template.replace('@', &number.to_string())).collect()
}
