//! Registering and launching kernels, and what programs ask about them.

use std::cell::Cell;
use std::ffi::c_void;

use super::device::{LAST_BANK_CONFIG, LAST_CACHE_CONFIG};
use super::properties::COMPUTE_CAPABILITY;
use super::{Out, Status, answer, call, items, status, store};
use crate::abi;
use crate::context::{self, Context, Handle, MAX_DYNAMIC_SHARED_MEMORY_SIZE};
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::module::Module;

const PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;
const COOPERATIVE: u32 = 2;
const CLUSTER_DIMENSION: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dim3(pub [u32; 3]);

/// What stands between `<<<` and `>>>`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Configuration {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
}

struct Pushed {
    configuration: Configuration,
    /// That of the launch whose arguments are being evaluated, if this launch is in one of them.
    outer: *mut Pushed,
}

thread_local! {
    /// A stack of boxes. It has no destructor, so a static object's destructor can still launch.
    static CONFIGURATION: Cell<*mut Pushed> = const { Cell::new(std::ptr::null_mut()) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __kernc_register_module(module: &'static abi::Module) {
    crate::single_copy::keep_loaded(module);
    // SAFETY: the compiler emitted it.
    context::register(unsafe { Module::new(module) });
}

#[unsafe(no_mangle)]
extern "C" fn __kernc_register_managed(start: *mut u8, end: *mut u8) {
    context::register_managed(start, end.addr() - start.addr());
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
) -> u32 {
    let outer = CONFIGURATION.get();
    let configuration = Configuration { grid, block, shared_bytes, stream };
    CONFIGURATION.set(Box::into_raw(Box::new(Pushed { configuration, outer })));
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
    let Pushed { configuration, outer } = *unsafe { Box::from_raw(pushed) };
    CONFIGURATION.set(outer);
    // SAFETY: the stub passes its own arguments.
    unsafe { launch(stub, configuration, args, false) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cudaLaunchKernel(
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    args: *const *const u8,
    shared_bytes: usize,
    stream: Handle,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { launch(stub, Configuration { grid, block, shared_bytes, stream }, args, false) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cudaLaunchCooperativeKernel(
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    args: *const *const u8,
    shared_bytes: usize,
    stream: Handle,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { launch(stub, Configuration { grid, block, shared_bytes, stream }, args, true) }
}

/// # Safety
/// The arguments suit the kernel.
unsafe fn launch(
    stub: *const c_void,
    configuration: Configuration,
    args: *const *const u8,
    is_cooperative: bool,
) -> Status {
    let Configuration { grid: Dim3(grid), block: Dim3(block), shared_bytes, stream } = configuration;
    call(|context| {
        let kernel = context::kernel(stub)
            .map_err(|error| error.because("cannot launch a function that is no kernel"))?;
        let is_captured = context.is_capturing(stream).map_err(|error| {
            error.because(format_args!("cannot launch {}: its stream takes no work", kernel.name()))
        })?;
        let launch = Launch { kernel, grid, block, dynamic_shared_bytes: shared_bytes, args, is_cooperative };
        // SAFETY: the caller's promise.
        unsafe {
            match is_captured {
                true => context.capture(stream, context.save_launch(&launch)?),
                false => context.choose_stream(stream).and_then(|()| context.launch(&launch)),
            }
        }
    })
}

#[repr(C)]
struct LaunchConfiguration {
    shape: Configuration,
    attributes: *const LaunchAttribute,
    attribute_count: u32,
}

#[repr(C)]
struct LaunchAttribute {
    id: u32,
    padding: u32,
    value: [u32; 16],
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchKernelExC(
    configuration: Option<&LaunchConfiguration>,
    stub: *const c_void,
    args: *const *const u8,
) -> Status {
    // SAFETY: the caller's promise.
    let attributes =
        configuration.and_then(|it| unsafe { items(it.attributes, it.attribute_count as usize) }.ok());
    let Some((configuration, attributes)) = configuration.zip(attributes) else {
        return status(Err(Error::InvalidValue));
    };
    let is_cooperative = attributes.iter().any(|it| it.id == COOPERATIVE && it.value[0] != 0);
    // The other attributes are hints, or allow an overlap that need not happen.
    if attributes.iter().any(|it| it.id == CLUSTER_DIMENSION && it.value[..3] != [1; 3]) {
        return status(Err(Error::InvalidClusterSize.because("thread block clusters are not supported")));
    }
    // SAFETY: the caller's promise.
    unsafe { launch(stub, configuration.shape, args, is_cooperative) }
}

#[repr(C)]
pub struct FuncAttributes {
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
        let mut get = |attribute| kernel_attribute(context, stub, attribute);
        Ok(FuncAttributes {
            max_threads_per_block: get(0)?,
            shared_size_bytes: get(1)? as usize,
            const_size_bytes: get(2)? as usize,
            local_size_bytes: get(3)? as usize,
            num_regs: get(4)?,
            ptx_version: get(5)?,
            binary_version: get(6)?,
            cache_mode_ca: get(7)?,
            max_dynamic_shared_size_bytes: get(8)?,
            preferred_shmem_carveout: get(9)?,
        })
    })
}

/// By `CUfunction_attribute`.
pub fn kernel_attribute(context: &mut Context, stub: *const c_void, attribute: u32) -> Result<i32> {
    let kernel = context::kernel(stub)?;
    if let Some(cuda) = context.cuda() {
        return cuda.kernel_attribute(kernel, attribute);
    }
    Ok(match attribute {
        0 => context.max_block_threads(kernel) as i32,
        1 => kernel.static_shared_bytes as i32,
        2 | 7 => 0,
        3 => kernel.frame_bytes as i32,
        // A nominal count of registers: programs divide by it.
        4 => 32,
        5 | 6 => COMPUTE_CAPABILITY.0 * 10 + COMPUTE_CAPABILITY.1,
        MAX_DYNAMIC_SHARED_MEMORY_SIZE => context.max_dynamic_shared_bytes(kernel) as i32,
        PREFERRED_SHARED_MEMORY_CARVEOUT => -1,
        _ => return Err(Error::InvalidValue),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaFuncSetAttribute(stub: *const c_void, attribute: u32, value: i32) -> Status {
    call(|context| {
        let kernel = context::kernel(stub)?;
        match (attribute, value) {
            (MAX_DYNAMIC_SHARED_MEMORY_SIZE, 0..) => {
                context.set_max_dynamic_shared_bytes(kernel, value as usize)
            }
            (PREFERRED_SHARED_MEMORY_CARVEOUT, -1..=100) => {
                context.on_cuda(|cuda| cuda.set_kernel_attribute(kernel, attribute, value))
            }
            _ => Err(Error::InvalidValue),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaFuncSetCacheConfig(stub: *const c_void, config: u32) -> Status {
    call(|context| {
        let kernel = context::kernel(stub)?;
        Error::InvalidValue.unless(config <= LAST_CACHE_CONFIG)?;
        context.on_cuda(|cuda| cuda.set_cache_config(kernel, config))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetSharedMemConfig(stub: *const c_void, config: u32) -> Status {
    call(|_| context::kernel(stub).and(Error::InvalidValue.unless(config <= LAST_BANK_CONFIG)))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<i32>,
    stub: *const c_void,
    threads: i32,
    dynamic_shared_bytes: usize,
) -> Status {
    answer(blocks, |context| {
        let kernel = context::kernel(stub)?;
        Error::InvalidValue.unless(threads > 0)?;
        context.blocks_per_processor(kernel, threads, dynamic_shared_bytes)
    })
}

/// Behind the template `cudaOccupancyMaxPotentialBlockSize`. A `thread_limit` of 0 is none.
#[unsafe(no_mangle)]
pub extern "C" fn __kernc_best_block_size(
    min_blocks: Out<i32>,
    threads: Out<i32>,
    stub: *const c_void,
    dynamic_shared_bytes: usize,
    thread_limit: i32,
) -> Status {
    call(|context| {
        let best = context.best_block(context::kernel(stub)?, dynamic_shared_bytes, thread_limit)?;
        store(threads, best.0).and(store(min_blocks, best.1))
    })
}
