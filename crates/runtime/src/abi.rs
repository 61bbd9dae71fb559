//! What a compiled object tells the runtime. The compiler emits these as data, and a constructor
//! in the object passes its [`Module`] to `__kernc_register_module`.

use std::ffi::{CStr, c_char, c_void};

/// The name under which the library that `-fatbin` makes exports its [`Module`], instead of registering it.
pub const MODULE_SYMBOL: &CStr = c"__kernc_loadable_module";

/// The device code of one unit.
#[repr(C)]
pub struct Module {
    pub spirv: *const u32,
    pub spirv_words: u64,
    pub kernels: *const Kernel,
    pub kernel_count: u64,
    pub variables: *const Variable,
    pub variable_count: u64,
    /// The text of the variables and of the kernels that share them, or null if there are none.
    pub ptx: *const c_char,
}

/// In SPIR-V a kernel takes its own parameters, then a `local` pointer for dynamic shared memory,
/// then `blockDim` as three `uint`s, then its [`Services`]. Its work-group is the block, flattened to one
/// dimension. In PTX it takes its own parameters alone.
#[repr(C)]
pub struct Kernel {
    /// The host function that stands for it in `cudaLaunchKernel`.
    pub stub: *const c_void,
    /// Its entry point in SPIR-V.
    pub name: *const c_char,
    /// Null, or why the SPIR-V lacks it.
    pub spirv_refusal: *const c_char,
    /// Runs one block on the CPU device. It holds nothing that must be released, so it can be abandoned.
    pub run_block: unsafe extern "C" fn(*const Block),
    pub params: *const Param,
    pub param_count: u64,
    pub static_shared_bytes: u64,
    /// What each thread keeps across barriers on the CPU device.
    pub frame_bytes: u64,
    /// From `__launch_bounds__`, or 0.
    pub max_threads: u64,
    /// The sum of `NEEDS_` constants.
    pub needs: u64,
    /// A SPIR-V module of its own. Without one, it is in its unit's.
    pub spirv: *const u32,
    pub spirv_words: u64,
    /// A PTX module of its own. If this is null, it is in its unit's.
    pub ptx: *const c_char,
    /// Its entry point in PTX.
    pub ptx_name: *const c_char,
    /// Null, or why the PTX lacks it.
    pub ptx_refusal: *const c_char,
    /// Null, or why the CPU device cannot run it. Then `run_block` does nothing.
    pub cpu_refusal: *const c_char,
    /// Does what `run_block` does with [`LANES`] threads at a time, on an x86-64-v3 processor.
    pub run_lanes: Option<unsafe extern "C" fn(*const Block)>,
    /// Its `frame_bytes`.
    pub lane_frame_bytes: u64,
    /// The most that its local variables and its callees' take of the host's stack on the CPU device.
    pub stack_bytes: u64,
}

/// The variable in which a PTX module that needs the [`Services`] is given their address.
pub const SERVICES_POINTER: &CStr = c"__kernc_services_pointer";

/// The kernel, if a PTX module has it, that gives its variables the pointers that no initializer can.
pub const CYCLES_KERNEL: &CStr = c"__kernc_close_cycles";

pub const NEEDS_SERVICES: u64 = 1;
pub const NEEDS_STACKS: u64 = 2;
/// A block may spin until another has run.
pub const NEEDS_OTHER_BLOCKS: u64 = 4;
/// `run_lanes` is only for blocks whose width is a multiple of [`LANES`].
pub const NEEDS_WHOLE_GROUPS: u64 = 8;
/// It was built with `--sanitize`.
pub const NEEDS_SANITIZER: u64 = 16;

pub const LANES: u32 = 8;

/// What the sanitizer is told of an access.
pub const ACCESS_READS: u32 = 1;
pub const ACCESS_WRITES: u32 = 2;
/// It is atomic or volatile.
pub const ACCESS_IS_SIGNAL: u32 = 4;

/// What kernels share besides variables, in device memory. `kernc/cuda_services.h` declares it too.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Services {
    /// 0, or the `cudaError_t` of the first thread that could not go on.
    pub failure: u32,
    pub stack_count: u32,
    pub stack_bytes: u64,
    /// The address of the call stacks, each aligned to 128 bytes.
    pub stacks: u64,
    /// That of a `u32` for each, which is 1 while a thread has it.
    pub stacks_taken: u64,
    /// The clock of a device that has no other.
    pub ticks: u64,
    pub is_cooperative: u32,
    /// How often a block of the cooperative launch has come to the grid's barrier.
    pub arrived: u32,
    /// The address of the heap, which is counted in [`HEAP_UNIT`]s.
    pub heap: u64,
    /// That of a bit for each unit.
    pub heap_taken: u64,
    pub heap_units: u64,
    pub heap_used: u64,
    /// Where the next search for free units starts.
    pub heap_next: u64,
}

pub const HEAP_UNIT: usize = 16;

#[repr(C)]
pub struct Param {
    pub size: u32,
    pub is_pointer: u32,
    pub align: u32,
}

/// A `__device__`, `__constant__` or `__managed__` variable. In SPIR-V, the kernel named
/// [`ADDRESS_KERNEL`] stores the address of each, in this order, in the `ulong` array that it takes.
#[repr(C)]
pub struct Variable {
    /// The host's stand-in, whose address names it in `cudaMemcpyToSymbol`; null if it has none.
    pub shadow: *const c_void,
    pub name: *const c_char,
    /// The CPU device's copy.
    pub on_cpu: *mut u8,
    pub size: u64,
    /// Its name in its unit's PTX.
    pub ptx_name: *const c_char,
}

pub const ADDRESS_KERNEL: &str = "__kernc_variable_addresses";

/// One block of a launch on the CPU device. Its three buffers are aligned to 128 bytes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Block {
    /// The address of each argument.
    pub args: *const *const u8,
    pub static_shared: *mut u8,
    pub dynamic_shared: *mut u8,
    /// `Kernel::frame_bytes` for each thread.
    pub frames: *mut u8,
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    pub block_idx: [u32; 3],
    /// The [`Services`], or null if the kernel needs none.
    pub services: *mut u8,
    /// Gives nanoseconds.
    pub clock: extern "C" fn(*const Block) -> u64,
    /// Says that the block's threads can do nothing but spin.
    pub stall: unsafe extern "C" fn(*const Block),
}
