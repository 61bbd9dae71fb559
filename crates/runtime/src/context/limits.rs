//! The limits that programs set, and what a change of one resizes.

use super::Context;
use crate::error::{Error, Result};

// The values of `cudaLimit` that have an effect.
pub const STACK: usize = 0;
pub const PRINTF_BUFFER: usize = 1;
pub const HEAP: usize = 2;
pub const PENDING_LAUNCHES: usize = 4;

/// By `cudaLimit`.
pub const DEFAULTS: [usize; 7] = [1024, 8 << 20, 8 << 20, 2, 2048, 64, 0];

/// As in CUDA.
pub const MAX_STACK_BYTES: usize = 512 << 10;

impl Context {
    pub fn set_limit(&mut self, which: usize, value: usize) -> Result {
        let old = *self.state.limits.get(which).ok_or(Error::UnsupportedLimit)?;
        match which {
            STACK => {
                Error::InvalidValue.unless(value <= MAX_STACK_BYTES)?;
                self.size_gpu_stacks(value)?;
            }
            _ if value == old => {}
            PRINTF_BUFFER => self.resize_log(value)?,
            HEAP => {
                Error::MemoryAllocation.unless(value <= self.description().memory_bytes)?;
                self.drop_heap()?;
            }
            PENDING_LAUNCHES => self.resize_queue(value)?,
            _ => {}
        }
        self.state.limits[which] = value;
        Ok(())
    }
}
