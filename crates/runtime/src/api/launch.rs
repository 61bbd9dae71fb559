//! Registering and launching kernels, and what programs ask about them.

use std::cell::Cell;
use std::ffi::c_void;

use super::device::{LAST_BANK_CONFIG, LAST_CACHE_CONFIG};
use super::properties::{BLOCKS_PER_PROCESSOR, COMPUTE_CAPABILITY, WARP_SIZE};
use super::{Out, Status, answer, call, status, store};
use crate::abi;
use crate::context::{self, Context, Handle};
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::module::{Kernel, Module};

const MAX_DYNAMIC_SHARED_MEMORY_SIZE: u32 = 8;
const PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;

#[repr(C)]
#[derive(Clone, Copy)]
struct Dim3([u32; 3]);

/// What stands between `<<<` and `>>>`.
struct Configuration {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
    /// That of the launch whose arguments are being evaluated, if this launch is in one of them.
    outer: *mut Configuration,
}

thread_local! {
    /// A stack of boxes. It has no destructor, so a static object's destructor can still launch.
    static CONFIGURATION: Cell<*mut Configuration> = const { Cell::new(std::ptr::null_mut()) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __kernc_register_module(module: &'static abi::Module) {
    // SAFETY: the compiler emitted it.
    context::register(unsafe { Module::new(module) });
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
) -> u32 {
    let outer = CONFIGURATION.get();
    CONFIGURATION.set(Box::into_raw(Box::new(Configuration { grid, block, shared_bytes, stream, outer })));
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __kernc_launch(stub: *const c_void, args: *const *const u8) {
    let pushed = CONFIGURATION.get();
    if pushed.is_null() {
        status(Err(Error::MissingConfiguration.because("a kernel was called without <<<...>>>")));
        return;
    }
    // SAFETY: it was boxed by the push, and leaves the stack here.
    let Configuration { grid, block, shared_bytes, stream, outer } = *unsafe { Box::from_raw(pushed) };
    CONFIGURATION.set(outer);
    // SAFETY: the stub passes its own arguments.
    unsafe { cudaLaunchKernel(stub, grid, block, args, shared_bytes, stream) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchKernel(
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    args: *const *const u8,
    dynamic_shared_bytes: usize,
    stream: Handle,
) -> Status {
    call(|context| {
        let kernel = kernel_to_launch(context, stub, stream)?;
        // SAFETY: the caller's promise.
        unsafe {
            context.launch(&Launch { kernel, grid: grid.0, block: block.0, dynamic_shared_bytes, args })
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchCooperativeKernel(
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    args: *const *const u8,
    dynamic_shared_bytes: usize,
    stream: Handle,
) -> Status {
    call(|context| {
        let kernel = kernel_to_launch(context, stub, stream)?;
        let launch = Launch { kernel, grid: grid.0, block: block.0, dynamic_shared_bytes, args };
        let most_blocks = BLOCKS_PER_PROCESSOR as u64 * u64::from(context.description().processors);
        // SAFETY: the caller's promise.
        unsafe { context.launch_cooperatively(&launch, most_blocks) }
    })
}

fn kernel_to_launch(context: &Context, stub: *const c_void, stream: Handle) -> Result<Kernel> {
    let kernel =
        context::kernel(stub).map_err(|error| error.because("cannot launch a function that is no kernel"))?;
    context.check_stream(stream).map_err(|error| {
        error.because(format_args!("cannot launch {}: its stream does not exist", kernel.name()))
    })?;
    Ok(kernel)
}

#[repr(C)]
struct FuncAttributes {
    shared_size_bytes: usize,
    const_size_bytes: usize,
    local_size_bytes: usize,
    max_threads_per_block: i32,
    num_regs: i32,
    ptx_version: i32,
    binary_version: i32,
    cache_mode_ca: i32,
    max_dynamic_shared_size_bytes: i32,
    preferred_shmem_carveout: i32,
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncGetAttributes(attributes: Out<FuncAttributes>, stub: *const c_void) -> Status {
    answer(attributes, |context| {
        let kernel = context::kernel(stub)?;
        let version = COMPUTE_CAPABILITY.0 * 10 + COMPUTE_CAPABILITY.1;
        Ok(FuncAttributes {
            shared_size_bytes: kernel.static_shared_bytes as usize,
            const_size_bytes: 0,
            local_size_bytes: kernel.frame_bytes as usize,
            max_threads_per_block: context.max_block_threads(kernel) as i32,
            // Nominal: programs divide by it.
            num_regs: 32,
            ptx_version: version,
            binary_version: version,
            cache_mode_ca: 0,
            max_dynamic_shared_size_bytes: context.max_dynamic_shared_bytes(kernel) as i32,
            preferred_shmem_carveout: -1,
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetAttribute(stub: *const c_void, attribute: u32, value: i32) -> Status {
    call(|context| {
        let kernel = context::kernel(stub)?;
        match (attribute, value) {
            (MAX_DYNAMIC_SHARED_MEMORY_SIZE, 0..) => {
                context.set_max_dynamic_shared_bytes(kernel, value as usize)
            }
            (PREFERRED_SHARED_MEMORY_CARVEOUT, -1..=100) => Ok(()),
            _ => Err(Error::InvalidValue),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetCacheConfig(stub: *const c_void, config: u32) -> Status {
    call(|_| context::kernel(stub).and(Error::InvalidValue.unless(config <= LAST_CACHE_CONFIG)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetSharedMemConfig(stub: *const c_void, config: u32) -> Status {
    call(|_| context::kernel(stub).and(Error::InvalidValue.unless(config <= LAST_BANK_CONFIG)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<i32>,
    stub: *const c_void,
    threads: i32,
    dynamic_shared_bytes: usize,
) -> Status {
    answer(blocks, |context| {
        let kernel = context::kernel(stub)?;
        Error::InvalidValue.unless(threads > 0)?;
        let fits = threads as u32 <= context.max_block_threads(kernel)
            && dynamic_shared_bytes <= context.max_dynamic_shared_bytes(kernel);
        Ok(if fits { BLOCKS_PER_PROCESSOR } else { 0 })
    })
}

/// Behind the template `cudaOccupancyMaxPotentialBlockSize`. A `thread_limit` of 0 is none.
#[unsafe(no_mangle)]
extern "C" fn __kernc_best_block_size(
    min_blocks: Out<i32>,
    threads: Out<i32>,
    stub: *const c_void,
    dynamic_shared_bytes: usize,
    thread_limit: i32,
) -> Status {
    call(|context| {
        let kernel = context::kernel(stub)?;
        let most = context.max_block_threads(kernel) as i32;
        let most = if thread_limit > 0 { most.min(thread_limit) } else { most };
        let whole_warps = if most < WARP_SIZE { most } else { most - most % WARP_SIZE };
        let fits = i32::from(dynamic_shared_bytes <= context.max_dynamic_shared_bytes(kernel));
        store(min_blocks, fits * BLOCKS_PER_PROCESSOR * context.description().processors as i32)?;
        store(threads, fits * whole_warps)
    })
}
