//! Libraries, and device code that is linked across files.

use crate::project::Project;

const MAIN: &str = "__device__ int scaled(int);
    __global__ void compute(int* out) { *out = scaled(6); }
    int* out;
    __attribute__((constructor)) void early() { cudaMallocManaged(&out, 4); compute<<<1, 1>>>(out); }
    int main() { cudaDeviceSynchronize(); return *out; }\n";
const SCALED: &str = "extern __device__ int factor;\n__device__ int scaled(int x) { return x * factor; }\n";
const FACTOR: &str = "__device__ int factor = 7;\n";

fn separate_objects() -> Project {
    let unwanted = "__device__ int absent();\n__global__ void unwanted() { absent(); }\n";
    let project = Project::new(&[
        ("main.cu", MAIN),
        ("scaled.cu", SCALED),
        ("factor.cu", FACTOR),
        ("unwanted.cu", unwanted),
        ("twice.cu", FACTOR),
        ("other_type.cu", "__device__ double scaled(int) { return 0; }\n"),
    ]);
    project.succeeds("-dc main.cu scaled.cu factor.cu unwanted.cu twice.cu other_type.cu");
    project
}

#[test]
fn device_symbols_take_what_they_need_from_archives() {
    let project = separate_objects();
    project.succeeds("-lib factor.o unwanted.o scaled.o -o libparts.a");
    project.succeeds("main.o -L. -lparts -lcudadevrt -o app");
    assert_eq!(project.execute("app").status, 42);
    project.succeeds("main.o -Wl,--start-group,libparts.a,--end-group -o passed");
    assert_eq!(project.execute("passed").status, 42);
    let whole = project.kernc("main.o -Wl,--whole-archive libparts.a -Wl,--no-whole-archive");
    assert!(whole.stderr.contains("'unwanted()' in libparts.a(unwanted.o)"), "{whole:?}");
}

#[test]
fn members_of_an_archive_keep_their_names() {
    let project = Project::new(&[("first(1).c", "int first;\n"), ("second(1).c", "int second;\n")]);
    project.succeeds("-lib first(1).c -o part.a");
    project.succeeds("-lib part.a second(1).c -o whole.a");
    let names = b"first(1).c.o/\nsecond(1).c.o/\n";
    assert!(project.read("whole.a").windows(names.len()).any(|bytes| bytes == names));
}

#[test]
fn device_code_can_be_linked_first() {
    let project = separate_objects();
    project.succeeds("-lib factor.o scaled.o -o parts.a");
    project.succeeds("-shared -dlink main.o parts.a -o device.o");
    project.rename("main.o", "main.cu_o");
    project.succeeds("main.cu_o device.o parts.a -o app");
    assert_eq!(project.execute("app").status, 42);
}

#[test]
fn a_device_link_names_what_is_wrong() {
    let project = separate_objects();
    for (args, expected) in [
        (
            "main.o",
            "undefined reference to device symbol 'scaled(int)', which 'compute(int*)' in main.o needs",
        ),
        ("main.o scaled.o factor.o twice.o", "'factor' is defined in both factor.o and twice.o"),
        ("main.o other_type.o", "'scaled(int)' has one type in main.o and another in other_type.o"),
    ] {
        let outcome = project.kernc(args);
        assert!(outcome.status == 1 && outcome.stderr.contains(expected), "{args}: {outcome:?}");
    }
}

#[test]
fn a_device_link_redoes_only_the_kernels_that_change() {
    let other = "__global__ void other(int* out) { *out = 1; }\n";
    let project =
        Project::new(&[("main.cu", MAIN), ("scaled.cu", SCALED), ("factor.cu", &format!("{FACTOR}{other}"))]);
    let args = "-rdc=true main.cu scaled.cu factor.cu";
    let watch = project.watch(&format!("{args} -o app"));
    watch.good_build();
    project.edit("scaled.cu", "x * factor", "x + factor");
    assert_eq!(watch.good_build().counts(), [1, 1, 1, 0]);
    assert_eq!(project.execute("app").status, 13);
    project.assert_as_clean_build(args, "app");
}

#[test]
fn a_process_has_one_runtime() {
    let library = |name: &str| {
        format!(
            "static __global__ void add(int* n) {{ *n += 20; }}
             extern \"C\" int {name}(int* n) {{ add<<<1, 1>>>(n); return cudaMemset(n + 1, 0, 4) + cudaSetDevice(9); }}\n"
        )
    };
    let main = "#include <cuda_runtime.h>
        #include <dlfcn.h>
        int linked(int*);
        int main(void) {
            int* n;
            cudaMallocManaged((void**)&n, 8, cudaMemAttachGlobal);
            *n = 2;
            void* plugin = dlopen(\"./plugin.so\", RTLD_NOW);
            int (*loaded)(int*) = (int (*)(int*))dlsym(plugin, \"loaded\");
            if (loaded(n) != cudaErrorInvalidDevice || cudaGetLastError() != cudaErrorInvalidDevice) return 1;
            dlclose(plugin);
        #ifdef LINKED
            if (linked(n) != cudaErrorInvalidDevice || cudaGetLastError() != cudaErrorInvalidDevice) return 2;
        #endif
            cudaDeviceSynchronize();
            return *n;
        }\n";
    let project = Project::new(&[
        ("main.c", main),
        ("linked.cu", &library("linked")),
        ("plugin.cu", &library("loaded")),
    ]);
    project.succeeds("--shared -Xcompiler -fPIC linked.cu -o liblinked.so");
    project.succeeds("-shared -rdc=true plugin.cu -o plugin.so");
    for (flags, status) in [("-no-pie", 22), ("-DLINKED -L. -llinked -Xlinker -rpath=.", 42)] {
        project.succeeds(&format!("main.c {flags} -lcudart -o app"));
        assert_eq!(project.execute("app").status, status, "{flags}");
    }

    let without_cuda = "#include <dlfcn.h>
        int main(void) {
            int (*set_device)(int) = (int (*)(int))dlsym(dlopen(\"./plugin.so\", RTLD_LAZY), \"cudaSetDevice\");
            int (*last_error)(void) = (int (*)(void))dlsym(dlopen(\"./last.so\", RTLD_LAZY), \"last_error\");
            int error = set_device(9);
            return error == 0 || last_error() != error;
        }\n";
    project.write("host.c", without_cuda);
    project.write("last.cu", "extern \"C\" int last_error() { return cudaGetLastError(); }\n");
    project.succeeds("-shared last.cu -o last.so");
    project.succeeds("run host.c");
}

#[test]
fn a_toolkits_headers_come_after_kerncs() {
    let project = Project::new(&[
        ("cuda/include/crt/host_config.h", ""),
        ("cuda/include/cuda.h", "#error NVIDIA's\n"),
        ("cuda/include/CL/cl.h", ""),
        ("quoted/own.h", ""),
        ("a.cpp", "#include <cuda.h>\n#include <cuda_runtime.h>\n#include <CL/cl.h>\n#include \"own.h\"\n"),
    ]);
    project.succeeds("-c -Iabsent,cuda/include -iquote quoted a.cpp -odir quoted");
    assert!(project.path("quoted/a.o").exists());
}

#[test]
fn a_program_loads_a_module() {
    let source = include_str!("module.cu");
    let project = Project::new(&[("module.cu", source), ("managed.cu", "__managed__ int shared;\n")]);
    project.succeeds("-fatbin module.cu");
    project.succeeds("module.cu -lcuda -o app");
    let outcome = project.execute("app");
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert!(outcome.stderr.contains("PTX and NVIDIA's binaries cannot be loaded"), "{outcome:?}");
    assert!(project.kernc("-fatbin managed.cu").stderr.contains("__managed__ variable, such as 'shared'"));
}

#[test]
fn one_name_cannot_be_in_two_memories() {
    let source = "namespace other { extern \"C\" __device__ int name[2]; }
        extern \"C\" { __shared__ int name; }
        __global__ void copy() { other::name[1] = name; }\n";
    let outcome = Project::new(&[("a.cu", source)]).kernc("-c a.cu");
    assert!(
        outcome.stderr.contains("'name' is also declared in another kind of memory"),
        "{}",
        outcome.stderr
    );
}
