//! Libraries of other compilers and toolkits that kernc does not have, so that a program which needs one is told which.

/// A library's name, its headers, and what follows `-l` for it. A `*` ends the start of a name.
const MISSING: &[(&str, &str, &str)] = &[
    ("cuBLAS", "cublas* nvblas.h", "cublas* nvblas"),
    ("cuSPARSE", "cusparse*", "cusparse*"),
    ("cuFFT", "cufft* cudalibxt.h", "cufft*"),
    ("cuSOLVER", "cusolver*", "cusolver*"),
    ("cuRAND", "curand*", "curand*"),
    ("cuDNN", "cudnn*", "cudnn*"),
    ("cuTENSOR", "cutensor*", "cutensor*"),
    ("cuDSS", "cudss*", "cudss*"),
    ("cuFile", "cufile.h", "cufile*"),
    ("cuDLA", "cudla.h", "cudla"),
    ("CUPTI", "cupti*", "cupti*"),
    ("NPP", "npp.h nppcore.h nppdefs.h nppi* npps*", "nppc nppc_static nppi* npps*"),
    ("nvJPEG", "nvjpeg*", "nvjpeg*"),
    ("NVRTC", "nvrtc.h", "nvrtc*"),
    ("nvJitLink", "nvJitLink.h", "nvJitLink*"),
    ("libNVVM", "nvvm.h", "nvvm"),
    ("the PTX compiler library", "nvPTXCompiler.h", "nvptxcompiler*"),
    ("NVTX", "nvToolsExt* nvtx3/*", "nvToolsExt nvtx3*"),
    ("NVML", "nvml.h", "nvidia-ml"),
    ("NCCL", "nccl.h", "nccl nccl_static"),
    ("NVSHMEM", "nvshmem*", "nvshmem*"),
    ("NvSci", "nvscibuf.h nvscisync.h", "nvscibuf nvscisync"),
    ("OptiX", "optix*", "optix*"),
    ("TensorRT", "NvInfer*", "nvinfer*"),
    ("CUB", "cub/*", ""),
    ("Thrust", "thrust/*", ""),
    ("CUTLASS", "cutlass/* cute/*", ""),
    (
        "libcu++",
        "cuda/std/* cuda/atomic cuda/barrier cuda/latch cuda/semaphore cuda/pipeline cuda/annotated_ptr \
         cuda/functional cuda/memory_resource cuda/stream_ref cuda/ptx cuda/cmath nv/target nvfunctional",
        "",
    ),
    ("the tensor core API (wmma)", "mma.h", ""),
    ("CUDA's graphics interoperability", "cuda_gl_interop.h cudaGL.h cuda_egl_interop.h cudaEGL.h", ""),
    (
        "the x86 intrinsics",
        "immintrin.h x86intrin.h mmintrin.h xmmintrin.h emmintrin.h pmmintrin.h tmmintrin.h smmintrin.h \
         nmmintrin.h wmmintrin.h",
        "",
    ),
    ("C's atomic types", "stdatomic.h", ""),
];

pub(crate) fn lists(patterns: &str, name: &str) -> bool {
    let fits = |pattern: &str| pattern.strip_suffix('*').map_or(name == pattern, |it| name.starts_with(it));
    patterns.split_whitespace().any(fits)
}

/// The library that `#include <name>` asks for.
pub fn of_header(name: &str) -> Option<&'static str> {
    MISSING.iter().find(|(_, headers, _)| lists(headers, name)).map(|library| library.0)
}

/// The library that `-lname` asks for.
pub fn of_link_name(name: &str) -> Option<&'static str> {
    MISSING.iter().find(|(_, _, link_names)| lists(link_names, name)).map(|library| library.0)
}
