//! Checks a launch against CUDA's limits and the device's, and starts it.

use std::fmt::Arguments;

use super::Context;
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::module::Kernel;

pub const MAX_GRID_DIM: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const MAX_BLOCK_DIM: [u32; 3] = [1024, 1024, 64];

/// The shared memory that a block may use unless the program asks for more.
pub const DEFAULT_SHARED_BYTES: usize = 48 << 10;

/// A `cudaFuncAttribute`.
pub const MAX_DYNAMIC_SHARED_MEMORY_SIZE: u32 = 8;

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

    /// # Safety
    /// `launch.args` is null, or has an address for each parameter.
    pub(super) unsafe fn check_launch(&self, launch: &Launch) -> Result {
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
        // SAFETY: the caller vouches for that many addresses, if there are any.
        let is_given = |index| !launch.args.is_null() && !unsafe { *launch.args.add(index) }.is_null();
        Error::InvalidValue.unless((0..kernel.params().len()).all(is_given))
    }

    /// All blocks of a cooperative launch run at once.
    fn check_cooperative_grid(&mut self, launch: &Launch) -> Result {
        let threads = launch.block_threads() as i32;
        let each = self.blocks_per_processor(launch.kernel, threads, launch.dynamic_shared_bytes)?;
        let most_blocks = each as u64 * u64::from(self.description().processors);
        if launch.blocks() > most_blocks {
            let (name, blocks) = (launch.kernel.name(), launch.blocks());
            let reason = format_args!(
                "cannot launch {name}: it has {blocks} blocks, and {most_blocks} can run at once"
            );
            return Err(Error::CooperativeLaunchTooLarge.because(reason));
        }
        Ok(())
    }

    /// # Safety
    /// Each argument that is not null is a value of its parameter's type.
    pub unsafe fn launch(&mut self, launch: &Launch) -> Result {
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.launch_alone(launch) }?;
        self.run_children(launch.kernel.module)
    }

    /// Leaves what the kernel launches in the queue.
    ///
    /// # Safety
    /// As for [`Context::launch`].
    pub(super) unsafe fn launch_alone(&mut self, launch: &Launch) -> Result {
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.check_launch(launch) }?;
        let start = |context: &mut Context| {
            context.load(launch.kernel.module)?;
            let services = context.services_for(launch)?;
            if let Some(log) = &mut context.state.log {
                log.may_have_records = true;
            }
            // SAFETY: the module is loaded, the services are provided, the shape is checked, and no argument is null.
            unsafe {
                if launch.kernel.is_sanitized() {
                    context.launch_sanitized(launch, services)
                } else {
                    context.device.launch(launch, services)
                }
            }
        };
        if launch.is_cooperative {
            self.check_cooperative_grid(launch)?;
            self.cooperatively(start)?;
        } else {
            start(self)?;
        }
        self.finish_before_exit()
    }
}
