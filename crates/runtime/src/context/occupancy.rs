//! How many of a kernel's blocks run at once, and which size of block fills the device best.

use super::Context;
use crate::error::Result;
use crate::module::Kernel;

pub const WARP_SIZE: i32 = 32;

/// Only NVIDIA's GPUs promise that more blocks run at the same time, and some kernels rely on that number.
pub const BLOCKS_PER_PROCESSOR: i32 = 1;

impl Context {
    pub fn blocks_per_processor(&mut self, kernel: Kernel, threads: i32, shared_bytes: usize) -> Result<i32> {
        let fits = threads as u32 <= self.max_block_threads(kernel)
            && shared_bytes <= self.max_dynamic_shared_bytes(kernel);
        match self.device.as_cuda() {
            _ if !fits => Ok(0),
            Some(cuda) => cuda.blocks_per_processor(kernel, threads, shared_bytes),
            None => Ok(BLOCKS_PER_PROCESSOR),
        }
    }

    /// The sizes of block that are worth trying, the largest first. A `thread_limit` of 0 is none.
    pub fn block_sizes(&self, kernel: Kernel, thread_limit: i32) -> impl Iterator<Item = i32> + use<> {
        let most = self.max_block_threads(kernel) as i32;
        let most = if thread_limit > 0 { most.min(thread_limit) } else { most };
        (1..=(most / WARP_SIZE).max(1)).rev().map(move |warps| most.min(warps * WARP_SIZE))
    }

    /// The largest of those that give the most threads, and how many such blocks fill the device.
    pub fn best_block(
        &mut self,
        kernel: Kernel,
        shared_bytes: usize,
        thread_limit: i32,
    ) -> Result<(i32, i32)> {
        let mut best = (0, 0);
        for threads in self.block_sizes(kernel, thread_limit) {
            let blocks = self.blocks_per_processor(kernel, threads, shared_bytes)?;
            if threads * blocks > best.0 * best.1 {
                best = (threads, blocks);
            }
        }
        Ok((best.0, best.1 * self.description().processors as i32))
    }
}
