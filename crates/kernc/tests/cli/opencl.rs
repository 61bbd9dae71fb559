//! Linking SPIR-V modules, `-cl-ext`, and the offline compiler.

use std::process::Command;

use crate::project::Project;

const MAIN: &str = "
    struct pair { int a, b; };
    extern constant int table[4];
    constant int *constant second = &table[1];
    int sum(struct pair);
    kernel void fill(global int *out);
    static int own(int x) { return x + 1; }
    kernel void run(global int *out) {
        fill(out);
        out[get_global_id(0)] += sum((struct pair){own(*second), table[2]});
    }";

const LIBRARY: &str = "
    struct pair { int a, b; };
    constant int table[4] = {1, 2, 3, 4};
    static int own(int x) { return x * 2; }
    int sum(struct pair p) { return own(p.a) + abs(p.b); }
    kernel void fill(global int *out) { out[get_global_id(0)] = 100; }";

/// `spirv-val` judges it where `SPIRV_VAL` names one.
#[track_caller]
fn assert_valid(project: &Project, module: &str) {
    assert!(project.read(module).starts_with(&0x0723_0203u32.to_le_bytes()));
    if let Some(validator) = std::env::var_os("SPIRV_VAL") {
        assert!(Command::new(validator).arg(project.path(module)).status().unwrap().success());
    }
}

#[track_caller]
fn assert_fails(project: &Project, args: &str, status: i32, message: &str) {
    let outcome = project.kernc(args);
    assert!(
        outcome.status == status && outcome.stderr.contains(message),
        "{args}: expected {message:?}, got {outcome:?}"
    );
}

#[test]
fn sources_and_modules_link_alike() {
    let project = Project::new(&[("a.cl", MAIN), ("b.cl", LIBRARY)]);
    project.succeeds("-O0 -c a.cl b.cl");
    project.succeeds("-O0 a.cl b.cl -o all.spv");
    assert_valid(&project, "all.spv");
    for files in ["a.cl b.spv", "a.spv b.cl", "a.spv b.spv"] {
        project.succeeds(&format!("-O0 {files} -o same.spv"));
        assert_eq!(project.read("same.spv"), project.read("all.spv"), "{files}");
    }
    // Nothing is left to import.
    project.succeeds("all.spv -o again.spv");
    assert_valid(&project, "again.spv");
}

#[test]
fn a_library_keeps_its_imports_for_a_later_link() {
    let other = "struct pair { int a, b; }; int sum(struct pair); int f(struct pair p) { return sum(p); }";
    let project = Project::new(&[("a.cl", MAIN), ("b.cl", LIBRARY), ("c.cl", other)]);
    assert_fails(&project, "a.cl c.cl -o part.spv", 1, "undefined reference to 'sum' in 'c.cl'");
    project.succeeds("-create-library a.cl c.cl -o part.spv");
    assert_valid(&project, "part.spv");
    project.succeeds("b.cl part.spv -o all.spv");
    assert_valid(&project, "all.spv");
}

#[test]
fn symbols_that_do_not_fit_are_errors() {
    let calls = "int f(int); int g(void) { return f(1); }";
    for (a, b, message) in [
        (calls, "", "undefined reference to 'f' in 'a.cl'"),
        (
            calls,
            "int f(int x) { return x; } int g(void) { return 1; }",
            "'g' is defined in both 'a.cl' and 'b.cl'",
        ),
        ("kernel void k(void) {}", "kernel void k(void) {}", "'k' is defined in both"),
        ("kernel void k(void) {}", "void k(void) {}", "'k' is defined in both"),
        (
            calls,
            "int f(float x) { return x; }",
            "'f' in 'a.cl' does not match the one in 'b.cl': the types of argument 1",
        ),
        (calls, "long f(int x) { return x; }", "the types of their results differ"),
        (calls, "int f(void) { return 1; }", "they take 1 and 0 arguments"),
        (calls, "constant int f = 1;", "one is a function and the other a variable"),
        (calls, "int g(void); int f(int x) { return g(); }", "is recursive"),
        ("extern global int v; int g(void) { return v; }", "constant int v = 1;", "address spaces differ"),
        (
            "struct s { int x[8]; }; int f(struct s); int g(struct s v) { return f(v); }",
            "struct s { int x[9]; }; int f(struct s v) { return v.x[8]; }",
            "the types of argument 1 differ",
        ),
        (
            "extern global void *global q; global void *global p = &q;",
            "extern global void *global p; global void *global q = &p;",
            "leads back to its address",
        ),
    ] {
        let project = Project::new(&[("a.cl", a), ("b.cl", b)]);
        assert_fails(&project, "-cl-std=CL2.0 a.cl b.cl -o all.spv", 1, message);
        assert_eq!(project.names(), ["a.cl", "b.cl"]);
    }
}

#[test]
fn bad_modules_and_bad_usage_are_errors() {
    let project = Project::new(&[("a.cl", MAIN), ("b.cl", LIBRARY), ("text.spv", "not a module")]);
    project.succeeds("b.cl");
    let whole = project.read("b.spv");
    project.write("short.spv", &whole[..whole.len() - 4]);
    project.write("torn.spv", &whole[..24]);
    for (args, status, message) in [
        ("a.cl text.spv -o all.spv", 1, "cannot link 'text.spv': it is not a little-endian SPIR-V module"),
        ("a.cl short.spv -o all.spv", 1, "a function has no end"),
        ("a.cl torn.spv -o all.spv", 1, "cut short"),
        ("a.cl absent.spv -o all.spv", 1, "cannot read 'absent.spv'"),
        ("a.cl b.spv", 2, "needs '-o'"),
        ("a.cl b.spv -o b.spv", 2, "is also an input"),
        ("-c a.cl b.spv", 2, "nothing is linked"),
        ("main.c b.spv", 2, "cannot link 'b.spv'"),
        ("a.cl -cl-ext=cl_khr_fp64", 2, "expected +NAME or -NAME"),
    ] {
        assert_fails(&project, args, status, message);
    }
}

const MACROS: &str = "cl_khr_fp16 cl_khr_fp64 __opencl_c_fp64 __opencl_c_int64 cl_vendor_unknown";

#[test]
fn extensions_that_are_off_have_no_macro() {
    let project = Project::new(&[("a.cl", MACROS)]);
    for (switches, expected) in [
        ("+cl_vendor_unknown", "1 1 1 1 cl_vendor_unknown"),
        ("-cl_khr_fp16", "cl_khr_fp16 1 1 1 cl_vendor_unknown"),
        ("-__opencl_c_fp64", "1 cl_khr_fp64 __opencl_c_fp64 1 cl_vendor_unknown"),
        ("-all", MACROS),
        ("-all,+cl_khr_fp64", "cl_khr_fp16 1 1 __opencl_c_int64 cl_vendor_unknown"),
        ("-cl_khr_fp16 -cl-ext=+all", "1 1 1 1 cl_vendor_unknown"),
    ] {
        let text = project.succeeds(&format!("-E -cl-std=CL3.0 a.cl -cl-ext={switches}")).stdout;
        assert_eq!(text.trim_end().lines().last(), Some(expected), "{switches}");
    }
}

#[test]
fn types_need_their_extensions() {
    let allowed = "kernel void k(global half *h) { vstore_half(vload_half(0, h + 1) * 0.1, 0, h); printf(\"%f\", 0.5); }
        typedef char constants_are_floats[sizeof(0.1) == 4 ? 1 : -1];";
    let project = Project::new(&[("a.cl", allowed)]);
    project.succeeds("-cl-ext=-all a.cl");
    assert_valid(&project, "a.spv");
    for (source, message) in [
        ("void f(global double *p);", "type 'double' requires cl_khr_fp64"),
        ("void f(void) { double4 v; }", "requires cl_khr_fp64"),
        ("float f(float x) { return convert_double(x); }", "a value of type 'double' requires cl_khr_fp64"),
        ("void f(global half2 *p);", "requires cl_khr_fp16"),
        (
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nfloat f(global half *p) { return *p; }",
            "a value of type 'half' requires cl_khr_fp16",
        ),
    ] {
        project.write("a.cl", source);
        project.succeeds("check a.cl");
        assert_fails(&project, "check -cl-ext=-all a.cl", 1, message);
    }
}

#[test]
fn the_offline_compiler_follows_the_device() {
    let source = "#if defined cl_khr_fp16 || !defined cl_khr_fp64 || !defined __opencl_c_int64\n#error\n#endif\n\
        kernel void k(global int *out) { *out = N; }";
    let device = "# A device\nCL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_EXTENSIONS=\"cl_khr_icd cl_khr_fp64\"\n";
    let project = Project::new(&[("k", source), ("info", device), ("narrow", "CL_DEVICE_ADDRESS_BITS=32")]);
    let options = "-- -cl-std=CL3.0 -D N=1";
    project.succeeds(&format!("offline --mode=spir-v --source=k --output=a --cl-device-info=info {options}"));
    project.succeeds(&format!("offline --source k --output b --cl-device-info info --mode spir-v {options}"));
    assert_valid(&project, "a");
    assert_eq!(project.read("a"), project.read("b"));
    assert_fails(&project, "offline --source=k --output=a --mode=binary", 2, "kernc supports spir-v");
    assert_fails(&project, "offline --source=k --output=a --cl-device-info=narrow", 2, "32-bit addresses");
    assert_fails(&project, "offline --source=k", 2, "needs '--source' and '--output'");
}
