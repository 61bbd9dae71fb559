//! The time from an edit to its diagnostics, in `kernc lsp` and in clangd.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::compilers::Compilers;
use super::median;
use super::rows::Ratio;
use crate::editing::server::Server;
use crate::tools::{on_path, variable};

const LINES: usize = 2000;
/// Each run makes an error and mends it.
const RUNS: usize = 10;

const START: &str = "#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>
";

const PART: &str = r#"
struct Sample@ {
  float value, weight;
  int bucket;
};

__global__ void weigh@(const Sample@ *in, float *out, int n) {
  __shared__ float tile[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? in[i].value * in[i].weight : 0.0f;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) tile[t] += tile[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = tile[0] * @.5f;
}

float run@(const std::vector<float> &values, std::map<std::string, float> &results) {
  const int n = values.size(), blocks = (n + 255) / 256;
  Sample@ *samples;
  float *partial;
  cudaMallocManaged(&samples, n * sizeof(Sample@));
  cudaMallocManaged(&partial, blocks * sizeof(float));
  for (int i = 0; i < n; i++) samples[i] = {values[i], 1.0f / (i + 1), i % 7};
  weigh@<<<blocks, 256>>>(samples, partial, n);
  if (cudaDeviceSynchronize() != cudaSuccess) std::cerr << "weigh@ failed\n";
  std::vector<float> sums(partial, partial + blocks);
  std::sort(sums.begin(), sums.end());
  float total = std::accumulate(sums.begin(), sums.end(), 0.0f) * @.25f;
  results["part " + std::to_string(@)] = total;
  std::cout << "part @: " << total << std::endl;
  cudaFree(samples);
  cudaFree(partial);
  return total;
}
"#;

fn program(parts: usize) -> String {
    let copies = |text: &str| (0..parts).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    let locals = "std::vector<float> values(1000, 1.0f);\n  std::map<std::string, float> results;";
    format!(
        "{START}{}\nint main() {{\n  {locals}\n{}}}\n",
        copies(PART),
        copies("  run@(values, results);\n")
    )
}

/// The median over edits at the end of a line, which each make or mend an error.
fn latency(server: &mut Server, line: usize, length: usize) -> Result<Duration> {
    let edit = |count: usize| {
        let (is_wrong, start) = (count.is_multiple_of(2), json!({"line": line, "character": length}));
        let text =
            if is_wrong { format!(" missing{count};") } else { format!(" int edited{count} = {count};") };
        let change = json!({"range": {"start": start, "end": {"line": line + 1, "character": 0}}, "text": text + "\n"});
        std::thread::sleep(Duration::from_millis(50));
        let start = Instant::now();
        server.change(&[change])?;
        ensure!(server.errors()?.len() == usize::from(is_wrong), "an edit has the wrong diagnostics");
        Ok(start.elapsed())
    };
    Ok(median((0..2 * RUNS).map(edit).collect::<Result<_>>()?))
}

pub fn compare(compilers: &Compilers, scratch: &Path) -> Result<Vec<(&'static str, Ratio)>> {
    let clangd = variable("CLANGD").or_else(|| on_path("clangd-22")).or_else(|| on_path("clangd"));
    let clangd = clangd.context("clangd is not found")?;
    let parts = LINES.div_ceil(PART.lines().count() + 1);
    let (folder, text) = (scratch.join("editor"), program(parts));
    let path = folder.join("program.cu");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(&path, &text)?;
    std::fs::write(folder.join("compile_flags.txt"), compilers.clang_cuda_flags().join("\n"))?;

    let places = [("in a kernel", "= tile[0]"), ("in a host function", "float total =")];
    let measure = |command: &mut Command| {
        let mut server = Server::start(command.stderr(Stdio::null()), &path, &text)?;
        // Once it has checked the file, it has built what it keeps of the headers.
        let errors = server.errors()?;
        ensure!(errors.is_empty(), "{}", errors[0]["message"]);
        let at_place = |(_, piece): &(&str, &str)| {
            let (number, line) = text
                .lines()
                .enumerate()
                .filter(|(_, line)| line.contains(piece))
                .nth(parts / 2)
                .context("no such line")?;
            latency(&mut server, number, line.len())
        };
        places.iter().map(at_place).collect::<Result<Vec<_>>>()
    };
    let own = measure(Command::new(&compilers.kernc).arg("lsp")).context("kernc")?;
    let peer = measure(Command::new(clangd).args([
        "--background-index=0",
        "--clang-tidy=0",
        "--pch-storage=memory",
    ]))
    .context("clangd")?;
    Ok((0..places.len()).map(|index| (places[index].0, Ratio::of_times(peer[index], own[index]))).collect())
}
