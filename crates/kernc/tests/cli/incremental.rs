//! An edit redoes one function, and gives what a clean build would.

use crate::project::Project;

const KERNELS: usize = 50;

fn cuda_source() -> String {
    let mut text = String::from(
        "#include <assert.h>\n#include <stdio.h>\n\n__constant__ float bias = 1;\n\n\
         __device__ float twice(float x) { return x + x; }\n\n",
    );
    for index in 0..KERNELS {
        text += &format!(
            "__global__ void step{index}(float* data, int n) {{
    __shared__ float tile[64];
    assert(n > 0);
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = twice(tile[63 - threadIdx.x]) * bias + {index}.25f;
}}\n\n"
        );
    }
    text += "void report(int line) { assert(line > 0); printf(\"%d %d\\n\", line, __LINE__); }\n\n";
    text += "int main() {\n    float* data;\n    int count = 64;\n    cudaMalloc(&data, count * sizeof(float));\n";
    text.extend((0..KERNELS).map(|index| format!("    step{index}<<<1, 64>>>(data, count);\n")));
    text + "    assert(cudaDeviceSynchronize() == cudaSuccess);\n    report(__LINE__);\n    return 0;\n}\n"
}

fn opencl_source() -> String {
    let mut text = String::from("constant float bias = 1;\n\nfloat twice(float x) { return x + x; }\n\n");
    for index in 0..KERNELS {
        text += &format!(
            "kernel void step{index}(global float* data, global int* line) {{
    local float tile[64];
    size_t i = get_local_id(0);
    tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = twice(tile[63 - i]) * bias + {index}.25f;
    *line = __LINE__;
}}\n\n"
        );
    }
    text
}

/// Makes each edit under `watch`, and expects these counts of the four main queries.
fn check_edits(name: &str, source: &str, flags: &str, edits: &[(&str, &str, [u64; 4])]) {
    let project = Project::new(&[(name, source)]);
    let args = format!("{flags} {name}");
    let watch = project.watch(&format!("{args} -o watched"));
    assert_eq!(watch.good_build().counts()[2], KERNELS as u64);
    for &(old, new, counts) in edits {
        project.edit(name, old, new);
        let build = watch.good_build();
        assert_eq!(build.counts(), counts, "{old} -> {new}: {:#?}", build.executed);
        project.assert_as_clean_build(&args, "watched");
    }
}

const CUDA_EDITS: &[(&str, &str, [u64; 4])] = &[
    ("+ 17.25f;", "- 3.5f * n;", [1, 1, 1, 0]),
    ("+ 2.25f;", "+ 2.25f;\n    data[64] = 0;", [1, 1, 1, 0]),
    ("int count = 64;", "int count = 128;\n    count += 1;", [1, 1, 0, 1]),
    ("__constant__", "// A new line.\n__constant__", [0, 0, 0, 0]),
    ("+ 30.25f;", "// Another.\n        + 30.25f;", [0, 0, 0, 0]),
];

#[test]
fn cuda_edits_redo_one_function() {
    check_edits("steps.cu", &cuda_source(), "-c", CUDA_EDITS);
}

#[test]
fn cuda_edits_redo_one_function_when_optimized_and_linked() {
    check_edits("steps.cu", &cuda_source(), "-O3", CUDA_EDITS);
}

#[test]
fn opencl_edits_redo_one_function() {
    let edits = [
        ("+ 17.25f;", "- 3.5f * i;", [1, 1, 1, 0]),
        ("+ 2.25f;", "+ 2.25f;\n    data[64] = 0;", [1, 1, 1, 0]),
        ("constant float", "// A new line.\nconstant float", [0, 0, 0, 0]),
        ("x + x", "x * x", [1, 1, KERNELS as u64, 0]),
    ];
    check_edits("steps.cl", &opencl_source(), "", &edits);
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let project = Project::new(&[("a.cu", &cuda_source()), ("b.cl", &opencl_source())]);
    for args in ["-O2 a.cu", "b.cl"] {
        project.succeeds(&format!("-j 1 {args} -o serial"));
        project.assert_as_clean_build(&format!("-j 4 {args}"), "serial");
    }
}
