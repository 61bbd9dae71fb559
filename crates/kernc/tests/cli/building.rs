//! Single builds: their outputs and exit statuses.

use crate::project::{KERNC, Project};

const KERNEL: &str = "kernel void fill(global int* out) { *out = 1; }\n";
const SPIRV_MAGIC: &[u8] = &0x0723_0203_u32.to_le_bytes();

#[test]
fn help_version_and_devices_print() {
    let project = Project::new(&[]);
    assert!(project.succeeds("--help").stdout.contains("kernc watch"));
    assert!(project.succeeds("--version").stdout.starts_with("kernc "));
    assert!(
        project
            .succeeds("devices")
            .stdout
            .lines()
            .any(|line| line.starts_with("cpu") && line.ends_with("(default)"))
    );
}

#[test]
fn the_status_tells_bad_input_from_wrong_usage() {
    let unresolved = "int absent(void);\nint main(void) { return absent(); }\n";
    let project = Project::new(&[("good.cl", KERNEL), ("bad.cl", "int f( {"), ("unresolved.c", unresolved)]);
    for (args, status, text) in [
        ("check good.cl", 0, ""),
        ("check bad.cl", 1, "bad.cl"),
        ("absent.cl", 1, "cannot read 'absent.cl'"),
        ("absent.o", 1, "cannot read 'absent.o'"),
        ("unresolved.c", 1, "absent"),
        ("good.cl -o absent/out.spv", 1, "cannot write 'absent/out.spv'"),
        ("unresolved.c -lcublas -lcurand", 1, "'-lcublas' belongs to cuBLAS"),
        ("unresolved.c -ccbin absent-g++", 1, "cannot find the host compiler 'absent-g++'"),
        ("good.cl --frobnicate", 2, "--frobnicate"),
        ("good.cl -o ./good.cl", 2, "is also an input"),
    ] {
        let outcome = project.kernc(args);
        assert!(outcome.status == status && outcome.stderr.contains(text), "{args}: {outcome:?}");
    }
    assert_eq!(project.names(), ["bad.cl", "good.cl", "unresolved.c"]);
}

#[test]
fn outputs_go_to_files_pipes_and_devices() {
    let project =
        Project::new(&[("src/a.cl", KERNEL), ("b.cu", "__global__ void fill(int* out) { *out = N; }\n")]);
    project.succeeds("src/a.cl");
    project.succeeds("--emit=spirv -D N=1 b.cu");
    assert!(project.read("a.spv").starts_with(SPIRV_MAGIC) && project.read("b.spv").starts_with(SPIRV_MAGIC));
    project.succeeds("-c -DN=1 b.cu -o /dev/null");
    assert!(project.succeeds("-E -DN=42 b.cu").stdout.contains("42"));
    assert!(project.succeeds("--emit=ir src/a.cl -o /dev/stdout").stdout.contains("function @fill"));
    assert!(project.succeeds("--emit=clif -DN=1 b.cu").stdout.contains("fillPi.device"));
    assert_eq!(project.names(), ["a.spv", "b.cu", "b.spv", "src"]);
}

#[test]
fn run_gives_the_programs_output_and_status_and_leaves_nothing() {
    let main = "#include <stdio.h>\nint main(int argc, char** argv) { puts(argv[2]); return argc + 40; }\n";
    let project = Project::new(&[("main.c", main)]);
    let outcome = project.kernc("run main.c -- -o 'two words'");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (43, "two words\n"));
    assert_eq!(project.names(), ["main.c"]);
    let output = project.command(KERNC, "run main.c").env("TMPDIR", "absent").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write 'absent'"), "{output:?}");
}

#[test]
fn sources_objects_and_libraries_link_together() {
    let launcher = |name: &str, value: u32| {
        format!(
            "static __device__ int state = {value};
             static __global__ void get(int* out) {{ *out = state; }}
             extern \"C\" int {name}() {{
                 int* out;
                 cudaMallocManaged(&out, sizeof(int));
                 get<<<1, 1>>>(out);
                 cudaDeviceSynchronize();
                 return *out;
             }}\n"
        )
    };
    let main = "int one(void), two(void), four(void), eight(void);\nint main(void) { return one() + two() + four() + eight(); }\n";
    let project = Project::new(&[
        ("main.c", main),
        ("one.cu", &launcher("one", 1)),
        ("two.cu", &launcher("two", 2)),
        ("four.cpp", "extern \"C\" int four() { return 4; }\n"),
        ("eight.c", "int eight(void) { return 8; }\n"),
    ]);
    project.succeeds("-c one.cu four.cpp");
    project.succeeds("-shared -fPIC eight.c -o libeight.so");
    project.succeeds("main.c one.o two.cu four.o -L. -leight -lcudart -lm -Wl,-rpath,$ORIGIN -o app");
    assert_eq!(project.execute("app").status, 15);
}

#[test]
fn constructors_can_launch_and_destructors_run() {
    let source = "#include <stdio.h>
        __global__ void set(int* out) { *out = 7; }
        int* value;
        __attribute__((constructor)) void before() { cudaMallocManaged(&value, 4); set<<<1, 1>>>(value); }
        __attribute__((destructor)) void after() { puts(\"after\"); }
        int main() { cudaDeviceSynchronize(); printf(\"%d\\n\", *value); }\n";
    assert_eq!(Project::new(&[("a.cu", source)]).succeeds("run a.cu").stdout, "7\nafter\n");
}

#[test]
fn what_spirv_cannot_express_still_runs_on_the_cpu() {
    let source = "__global__ void narrow(short* n) { __atomic_fetch_add(n, 15, __ATOMIC_RELAXED); }
        int main() {
            short* n;
            cudaMallocManaged(&n, sizeof(short));
            *n = 6;
            narrow<<<1, 1>>>(n);
            cudaDeviceSynchronize();
            return *n;
        }\n";
    let project = Project::new(&[("a.cu", source)]);
    assert_eq!(project.kernc("run a.cu").status, 21);
    assert!(project.kernc("--emit=spirv a.cu").stderr.contains("cannot compile 'narrow'"));
}

#[test]
fn an_undefined_device_function_is_an_error_at_its_use() {
    let source = "__device__ int elsewhere(int);\n__device__ int inner() {\n  return elsewhere(1);\n}\n\
        __global__ void outer(int* out) { *out = inner(); }\n";
    let outcome = Project::new(&[("a.cu", source)]).kernc("-c --message-format=short a.cu");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("a.cu:3:") && outcome.stderr.contains("'elsewhere'"), "{outcome:?}");
}

#[test]
fn depfiles_list_what_was_read() {
    let main =
        "#include <stddef.h>\n#include <stdio.h>\n#include \"my $x.h\"\nint main(void) { return X; }\n";
    let project = Project::new(&[("main.c", main), ("my $x.h", "#define X 0\n")]);
    project.succeeds("-c -MMD -MP main.c");
    assert_eq!(project.text("main.d"), "main.o: main.c \\\n  my\\ $$x.h\nmy\\ $$x.h:\n");
    project.succeeds("-c -MD -MT target -MF deps main.c -o out.o");
    let rule = project.text("deps");
    assert!(
        rule.starts_with("target: main.c") && rule.contains("/stdio.h") && !rule.contains("<kernc>"),
        "{rule}"
    );
    assert_eq!(project.succeeds("-MM main.c").stdout, "main.o: main.c \\\n  my\\ $$x.h\n");
}

#[test]
fn timings_are_a_table_or_a_trace() {
    let project = Project::new(&[("a.cl", KERNEL)]);
    assert!(project.succeeds("--timings a.cl").stderr.contains("kernel_spirv"));
    project.succeeds("--timings=trace.json a.cl");
    let trace: serde_json::Value = serde_json::from_slice(&project.read("trace.json")).unwrap();
    assert!(trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "kernel_spirv"));
}
