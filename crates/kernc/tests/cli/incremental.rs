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

/// The limits are about half above the counts with libstdc++ 12 to 15.
#[test]
fn the_cxx_library_is_read_on_demand_and_only_once() {
    let source = "#include <iostream>\n#include <vector>\n\
        __global__ void fill(float* data) { data[threadIdx.x] = 1.5f; }\n\
        int main() { std::vector<float> all(64); all.push_back(2); std::cout << all[0] << std::endl; }\n";
    let project = Project::new(&[("a.cu", source), ("b.cu", source)]);
    let watch = project.watch("-O2 -c a.cu");
    let cold = watch.good_build();
    assert!(
        cold.executed["parse_item"] < 700 && cold.total() < 8000,
        "{} {:#?}",
        cold.total(),
        cold.executed
    );
    for (old, new, counts, limit) in [
        ("1.5f", "2.5f", [1, 1, 1, 0], 40),
        ("all(64)", "all(128)", [1, 1, 0, 1], 40),
        ("int main", "// A comment.\nint main", [0; 4], 10),
        ("int main", "int other(int x) { return x; }\nint main", [1, 1, 0, 1], 100),
    ] {
        project.edit("a.cu", old, new);
        let build = watch.good_build();
        assert!(build.counts() == counts && build.total() < limit, "{new}: {:#?}", build.executed);
    }

    let both = project.watch("-O2 -c a.cu b.cu").good_build();
    for shared in ["preprocess_header", "header_index"] {
        assert_eq!(both.executed[shared], cold.executed[shared], "{shared}");
    }
    assert!(both.total() < cold.total() / 4 * 5, "{:#?}", both.executed);
}

#[test]
fn a_drivers_cache_keeps_the_kernels_that_an_edit_leaves_alone() {
    let source = cuda_source().replace("* bias", "").replace("assert(n > 0);", "");
    let project = Project::new(&[("steps.cu", &source)]);
    let watch = project.watch("-c steps.cu");
    assert_eq!(watch.good_build().executed["kernel_module"], KERNELS as u64);
    project.edit("steps.cu", "+ 17.25f;", "- 3.5f * n;");
    let executed = watch.good_build().executed;
    assert_eq!(["kernel_module", "kernel_ptx", "ptx_module"].map(|query| executed[query]), [1; 3]);
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let project = Project::new(&[("a.cu", &cuda_source()), ("b.cl", &opencl_source())]);
    for args in ["-O2 a.cu", "b.cl"] {
        project.succeeds(&format!("-j 1 {args} -o serial"));
        project.assert_as_clean_build(&format!("-j 4 {args}"), "serial");
    }
}

/// How often `query` runs after one edit to a file of fifty functions made from `template`.
fn runs_after_edit(template: &str, query: &str, old: &str, new: &str) -> u64 {
    let source: String = (0..KERNELS).map(|index| template.replace('#', &index.to_string())).collect();
    let project = Project::new(&[("many.cl", &source)]);
    let watch = project.watch("-cl-std=CL2.0 many.cl -o watched");
    assert_eq!(watch.good_build().executed[query], KERNELS as u64);
    project.edit("many.cl", old, new);
    let runs = watch.good_build().executed[query];
    project.assert_as_clean_build("-cl-std=CL2.0 many.cl", "watched");
    runs
}

#[test]
fn an_edit_in_a_block_lays_out_one_function() {
    let template = "kernel void k#(global int* out, int a, int b) { *out = ^{ return a + #00; }(); }\n";
    assert_eq!(runs_after_edit(template, "block_layout", "a + 1700", "a + b"), 1);
}

#[test]
fn an_edited_qualifier_validates_one_function() {
    let template =
        "kernel void k#(read_only image2d_t image#, global int* out) { *out = get_image_width(image#); }\n";
    assert_eq!(
        runs_after_edit(
            template,
            "validate_attributes",
            "read_only image2d_t image17,",
            "write_only image2d_t image17,"
        ),
        1
    );
}

/// Many classes, of which two hold `Cell` or derive from one that does.
fn classes_source() -> String {
    let mut text = String::from(
        "struct Cell { int n; __device__ Cell& operator=(const Cell& from) { n = from.n + 1; return *this; } };\n\
         struct Row { Cell cells[2]; };\nstruct Table : Row {};\n\
         __global__ void copy(Table* tables) { tables[0] = tables[1]; }\n",
    );
    for index in 0..KERNELS {
        text += &format!(
            "struct Part{index} {{ __device__ void operator=(const Part{index}&) {{}} }};
struct Whole{index} {{ Part{index} part; }};
__global__ void step{index}(Whole{index}* all) {{ all[0] = all[1]; }}\n"
        );
    }
    text
}

#[test]
fn a_members_side_redoes_only_the_classes_that_hold_it() {
    let project = Project::new(&[("classes.cu", &classes_source())]);
    let watch = project.watch("-c classes.cu -o watched");
    assert!(watch.good_build().executed["special_members"] > 2 * KERNELS as u64);
    let edit = |old: &str, new: &str| {
        project.edit("classes.cu", old, new);
        let build = watch.build();
        assert!((1..=3).contains(&build.executed["special_members"]), "{:#?}", build.executed);
        // The assignments of `Row` and `Table`, and nothing else.
        assert_eq!(build.executed["synthesized_member"], 2, "{:#?}", build.executed);
        build.ok
    };
    assert!(edit("__device__ Cell&", "__host__ __device__ Cell&"));
    project.assert_as_clean_build("-c classes.cu", "watched");
    assert!(!edit("__host__ __device__ Cell&", "__host__ Cell&"));
    assert!(edit("__host__ Cell&", "__device__ Cell&"));
    project.assert_as_clean_build("-c classes.cu", "watched");
}

#[test]
fn a_templates_body_rechecks_only_its_instantiations() {
    let templates = "template <class T> T scale(T x) { return x * 2; }
template <class T> struct Box { T held; T get() { return held + 1; } T other() { return held; } };
double use(Box<int> a, Box<char> b) { return scale(1) + scale(2.0) + scale(3L) + a.get() + b.get() + a.other(); }\n";
    let edits = [("x * 2", "x * 3 + 1", [1, 3, 0, 3]), ("held + 1", "held - 2", [1, 2, 0, 2])];
    check_edits("steps.cu", &(cuda_source() + templates), "-c -O0", &edits);
}
