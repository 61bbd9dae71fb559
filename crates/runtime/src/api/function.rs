//! What programs ask about a kernel, and the settings that they give it.

use std::ffi::c_void;

use super::device::{LAST_BANK_CONFIG, LAST_CACHE_CONFIG};
use super::properties::COMPUTE_CAPABILITY;
use super::{Out, Status, answer, call, store};
use crate::context::{self, Context, MAX_DYNAMIC_SHARED_MEMORY_SIZE};
use crate::error::{Error, Result};

const PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;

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
