//! Checks a launch against CUDA's limits and the device's, and starts it.

use std::fmt::Arguments;

use super::{CONTEXT, Context};
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::module::Kernel;

pub const MAX_GRID_DIM: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const MAX_BLOCK_DIM: [u32; 3] = [1024, 1024, 64];

/// The shared memory that a block may use unless the program asks for more.
pub const DEFAULT_SHARED_BYTES: usize = 48 << 10;

/// A `cudaFuncAttribute`.
pub const MAX_DYNAMIC_SHARED_MEMORY_SIZE: u32 = 8;

/// Waits for the device when a thread that has launched ends. An OpenCL driver may still be compiling the
/// kernel, with objects that `exit` destroys before it calls the runtime's own handler; it destroys
/// thread-local values before either.
struct FinishOnExit;

impl Drop for FinishOnExit {
    fn drop(&mut self) {
        if let Ok(mut guard) = CONTEXT.try_lock()
            && let Some(Ok(context)) = &mut *guard
        {
            let _ = context.finish();
        }
    }
}

thread_local! {
    static FINISH_ON_EXIT: FinishOnExit = const { FinishOnExit };
}

impl Context {
    pub fn max_block_threads(&self, kernel: Kernel) -> u32 {
        let limit = self.description().max_block_threads;
        if kernel.max_threads == 0 { limit } else { kernel.max_threads.min(limit.into()) as u32 }
    }

    pub fn max_dynamic_shared_bytes(&self, kernel: Kernel) -> usize {
        let total = DEFAULT_SHARED_BYTES.min(self.description().max_shared_bytes);
        let default = total.saturating_sub(kernel.static_shared_bytes as usize);
        self.state.dynamic_shared_limits.get(&kernel.id()).copied().unwrap_or(default)
    }

    pub fn set_max_dynamic_shared_bytes(&mut self, kernel: Kernel, bytes: usize) -> Result {
        let total = bytes.saturating_add(kernel.static_shared_bytes as usize);
        Error::InvalidValue.unless(total <= self.description().max_shared_bytes)?;
        self.on_cuda(|cuda| cuda.set_kernel_attribute(kernel, MAX_DYNAMIC_SHARED_MEMORY_SIZE, bytes as i32))?;
        self.state.dynamic_shared_limits.insert(kernel.id(), bytes);
        Ok(())
    }

    pub(super) fn check_launch(&self, launch: &Launch) -> Result {
        let Launch { kernel, grid, block, dynamic_shared_bytes: dynamic, .. } = *launch;
        let refuse = |error: Error, why: Arguments| {
            Err(error.because(format_args!("cannot launch {}: {why}", kernel.name())))
        };
        for (what, sizes, limits) in [("grid", grid, MAX_GRID_DIM), ("block", block, MAX_BLOCK_DIM)] {
            if sizes.iter().zip(limits).any(|(size, limit)| !(1..=limit).contains(size)) {
                let why = format_args!("its {what} is {sizes:?}, outside [1, 1, 1] to {limits:?}");
                return refuse(Error::InvalidConfiguration, why);
            }
        }
        let threads = launch.block_threads();
        for (error, whose, limit) in [
            (Error::InvalidConfiguration, "the device allows", self.description().max_block_threads),
            (Error::InvalidValue, "its __launch_bounds__ allow", self.max_block_threads(kernel)),
        ] {
            if threads > limit as usize {
                return refuse(error, format_args!("its block has {threads} threads, and {whose} {limit}"));
            }
        }
        for (what, bytes, limit) in [
            ("static", kernel.static_shared_bytes as usize, self.description().max_shared_bytes),
            ("dynamic", dynamic, self.max_dynamic_shared_bytes(kernel)),
        ] {
            if bytes > limit {
                let why =
                    format_args!("it needs {bytes} bytes of {what} shared memory, and may have {limit}");
                return refuse(Error::InvalidValue, why);
            }
        }
        Error::InvalidValue.unless(!launch.args.is_null() || kernel.params().is_empty())
    }

    /// # Safety
    /// The arguments suit the kernel.
    pub unsafe fn launch(&mut self, launch: &Launch) -> Result {
        // SAFETY: the caller's promise.
        unsafe {
            if launch.is_cooperative { self.launch_cooperatively(launch) } else { self.launch_alone(launch) }
        }?;
        self.run_children(launch.kernel.module)
    }

    /// Leaves what the kernel launches in the queue.
    ///
    /// # Safety
    /// The arguments suit the kernel.
    pub(super) unsafe fn launch_alone(&mut self, launch: &Launch) -> Result {
        self.check_launch(launch)?;
        self.load(launch.kernel.module)?;
        let services = self.services_for(launch)?;
        if let Some(log) = &mut self.state.log {
            log.may_have_records = true;
        }
        // SAFETY: the module is loaded, the shape is checked, and the rest is the caller's promise.
        unsafe {
            if launch.kernel.is_sanitized() {
                self.launch_sanitized(launch, services)
            } else {
                self.device.launch(launch, services)
            }
        }?;
        if self.cuda().is_some() {
            return Ok(());
        }
        FINISH_ON_EXIT.try_with(|_| ()).or_else(|_| self.finish())
    }
}
