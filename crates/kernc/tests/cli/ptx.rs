//! What flags and source make of PTX.

use crate::project::Project;

const SOURCE: &str = "__constant__ float scale[4];
    struct Views { const float4 *in; float4 *out; };
    __global__ void __launch_bounds__(128, 2) move(Views views) { views.out[threadIdx.x] = views.in[threadIdx.x + 1]; }
    extern \"C\" __global__ void divide(const float *__restrict__ in, float *__restrict__ out, int i) {
        __shared__ float tile[64];
        tile[i] = sqrtf(in[i]) / scale[2];
        __syncthreads();
        atomicAdd(out, __shfl_xor_sync(~0u, tile[3] * in[0] + 1, 1));
    }\n";

fn assert_has(project: &Project, flags: &str, parts: &[&str]) {
    project.succeeds(&format!("-ptx a.cu {flags}"));
    let text = project.text("a.ptx");
    parts.iter().for_each(|part| assert!(text.contains(part), "{flags}: no {part} in\n{text}"));
}

#[test]
fn instructions_name_their_state_spaces() {
    let memory =
        ["ld.global.v4", "st.global.v4", "ld.global.nc.f32", "st.shared.f32", "[scale+8]", "ld.const.f32"];
    let others =
        ["atom.global.add.f32", "shfl.sync.bfly", "mul.wide.s32", ".maxntid 128, 1, 1\n.minnctapersm 2"];
    assert_has(&Project::new(&[("a.cu", SOURCE)]), "", &[&memory[..], &others].concat());
}

#[test]
fn a_kernel_states_its_own_limit_of_registers() {
    let project = Project::new(&[("a.cu", "__global__ void __maxnreg__(48) k(int *p) { *p = 1; }")]);
    assert_has(&project, "-maxrregcount=40", &[".maxnreg 48"]);
    assert_has(&project, "-rdc=true -o a.ptx", &[".maxnreg 48"]);
}

#[test]
fn flags_choose_the_target_and_the_precision() {
    let project = Project::new(&[("a.cu", SOURCE)]);
    assert_has(&project, "", &[".version 6.3\n.target sm_60\n", "div.rn.f32", "sqrt.rn.f32", "fma.rn.f32"]);
    assert_has(&project, "-arch=sm_90a -fmad=false", &[".version 8.0\n.target sm_90a\n", "mul.rn.f32"]);
    assert_has(&project, "-arch=sm_86 -gencode arch=compute_80,code=sm_80", &[".target sm_80\n"]);
    assert_has(&project, "--use_fast_math", &["div.approx.ftz.f32", "sqrt.approx.ftz.f32"]);
    assert_has(&project, "-prec-sqrt=true -ftz=false --use_fast_math", &["div.full.f32", "sqrt.rn.f32"]);
    assert_has(&project, "-lineinfo -maxrregcount=40", &["\t.loc 1 6 ", "a.cu\"\n", ".maxnreg 40"]);
    assert_has(
        &project,
        "-rdc=true -arch=sm_80 -ftz=true -o a.ptx",
        &[".target sm_80\n", "div.rn.ftz.f32", "ld.const"],
    );
    project.write("a.cu", "__global__ void same(int *n) { *n = __match_any_sync(~0u, *n); }");
    assert_has(&project, "", &[".target sm_70\n"]);
}

#[test]
fn sines_of_doubles_share_their_way_for_huge_angles() {
    let source = "__global__ void waves(double *x) { x[0] = sin(x[0]) + sin(x[1]) * sin(x[2]); }";
    let project = Project::new(&[("a.cu", source)]);
    for flags in ["", "-rdc=true -o a.ptx"] {
        project.succeeds(&format!("-ptx a.cu {flags}"));
        let text = project.text("a.ptx");
        assert_eq!([text.matches("call.uni").count(), text.matches("mul.hi.u64").count()], [3, 1], "{text}");
    }
}

#[test]
fn other_devices_refuse_inline_ptx_by_name() {
    let source = "__device__ __noinline__ int one() { int n; asm(\"mov.s32 %0, 1;\" : \"=r\"(n)); return n; }
        __global__ void special(int *n) { *n = one(); }
        __global__ void plain(int *n) { *n = 21; }
        int main() {
            int *n;
            cudaMallocManaged(&n, sizeof *n);
            special<<<1, 1>>>(n);
            if (cudaGetLastError() != cudaErrorNoKernelImageForDevice) return 1;
            plain<<<1, 1>>>(n);
            cudaDeviceSynchronize();
            return *n;
        }\n";
    let project = Project::new(&[("a.cu", source)]);
    for flags in ["", "-rdc=true"] {
        let outcome = project.kernc(&format!("run a.cu {flags}"));
        assert!(outcome.status == 21 && outcome.stderr.contains("special"), "{outcome:?}");
        assert!(outcome.stderr.contains("inline PTX"), "{outcome:?}");
    }
}
