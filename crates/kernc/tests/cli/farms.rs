//! What compiler caches and build farms rely on. `cargo xtask test --workflows` drives the caches themselves.

use crate::project::Project;

const SIDES: &str = "#include <cassert>
#include <vector>
#if __has_include(\"probed.h\")
#endif
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
#include \"device.h\"
#else
    return 2;
#endif
}
__global__ void fill(int* out) { assert(out); *out = side(); }
int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    fill<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    return *out + std::vector<int>{side()}[0];
}\n";

fn sides() -> Project {
    Project::new(&[("a.cu", SIDES), ("device.h", "return 40;\n"), ("probed.h", "")])
}

#[test]
fn preprocessed_text_has_both_sides_and_compiles_without_the_headers() {
    let project = sides();
    project.succeeds("-cuda -MMD -MF rule a.cu");
    assert_eq!(project.text("rule"), "a.cu.cpp.ii: a.cu \\\n  probed.h \\\n  device.h\n");
    project.write("device.h", "#error only the device sees this\n");
    assert_eq!(project.kernc("-E a.cu").status, 1);
    project.succeeds("-c -fpreprocessed a.cu.cpp.ii -o a.o");
    assert_eq!(project.kernc("run a.o").status, 42);

    // As sccache has it done on another machine.
    project.write("b.cpp", "#include <string>\nint main() { return std::to_string(N).size(); }\n");
    project.succeeds("-x c++ -E -DN=100 b.cpp -o sent");
    project.succeeds("-x c++-cpp-output -c sent -o b.o -fpreprocessed -Dmain=unused");
    assert_eq!(project.kernc("run b.o").status, 3);
}

#[test]
fn preprocessed_text_keeps_contraction_off() {
    let exact = "float exact(float a) {\n#pragma STDC FP_CONTRACT OFF\nreturn a * a + 1; }\nint after;\n";
    let text = Project::new(&[("a.c", exact)]).succeeds("-E -P a.c").stdout;
    let (before, after) = text.split_once("return").unwrap();
    assert!(
        before.ends_with("FP_CONTRACT OFF\n") && after.contains("FP_CONTRACT DEFAULT\nint after"),
        "{text}"
    );
}

#[test]
fn line_markers_can_be_left_out() {
    let project = Project::new(&[("a.c", "#define N 1\n\n\nint a =\nN;\n")]);
    assert_eq!(project.succeeds("-E -P a.c").stdout, "int a =\n1 ;\n");
}

#[test]
fn outputs_do_not_depend_on_the_folder_or_the_threads() {
    let outputs = [1, 4].map(|threads| {
        let project = sides();
        let (source, folder) = (project.path("a.cu"), project.path(""));
        let folder = folder.to_str().unwrap().trim_end_matches('/');
        let flags = format!("-j{threads} -g -lineinfo -ffile-prefix-map={folder}=/src {}", source.display());
        project.succeeds(&format!("{flags} -o app"));
        project.succeeds(&format!("{flags} -dc -o a.o"));
        ["app", "a.o"].map(|name| project.read(name))
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn a_dry_run_shows_a_command_that_does_the_same() {
    let project = Project::new(&[("a.c", "const char* a = A;\n"), ("flags", "-std=c99 -pipe\n")]);
    let args = r#"-Xcompiler -O2,-Wall @flags '-DA="x $y"' -I. -Werror reorder -c a.c"#;
    let shown = project.succeeds(&format!("{args} --dryrun")).stderr;
    let (_, step) = shown.strip_prefix("#$ ").unwrap().split_once(" -").unwrap();
    assert!(step.starts_with("O2 ") && step.contains(" -I . '--Werror=reorder' a.c -c"), "{shown}");
    assert_eq!(project.names(), ["a.c", "flags"]);
    project.succeeds(&format!("-{step}"));
    project.assert_as_clean_build(args, "a.o");
}

#[test]
fn a_toolkit_is_renewed_but_replaces_nothing_else() {
    for name in ["bin/nvcc", "include/vector_types.h", "lib64/libcuda.so"] {
        let project = Project::new(&[(name, "theirs")]);
        assert!(project.kernc("toolkit .").stderr.contains(&format!("{name}' is no part of a toolkit")));
        assert_eq!(project.text(name), "theirs");
    }
    let project = Project::new(&[]);
    project.succeeds("toolkit ours");
    project.succeeds("toolkit ours");
    assert!(
        project.path("ours/targets/x86_64-linux/lib/libcudart.so").is_file()
            && !project.path("ours/include/stddef.h").exists()
    );
}

#[test]
fn a_missing_library_names_its_package() {
    let project = Project::new(&[("a.c", "int main(void) {}\n"), ("b.c", "#include <boost/absent.h>\n")]);
    for args in ["a.c -lboost_absent", "-c b.c"] {
        let outcome = project.kernc(args);
        assert!(outcome.stderr.contains("install libboost-all-dev (Debian, Ubuntu)"), "{outcome:?}");
    }
}
