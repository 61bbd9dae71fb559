//! Keeps a grid going whose blocks spin until later ones have run.
//!
//! A block that spins while no other ends starts one more thread, which takes the next blocks.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::grid::{Grid, Scratch};
use super::pool::start_worker;
use crate::abi;

const STALLS_BETWEEN_CHECKS: u32 = 16;
const PATIENCE: Duration = Duration::from_millis(1);
/// More blocks than a GPU holds at once.
const MAX_EXTRA_THREADS: u64 = 4096;

/// A block, with what its thread knows about it.
#[repr(C)]
pub struct Running<'g> {
    block: abi::Block,
    grid: &'g Arc<Grid>,
    stalls: Cell<u32>,
    /// How many blocks were done, and since when.
    progress: Cell<Option<(u64, Instant)>>,
    has_called_help: Cell<bool>,
}

impl<'g> Running<'g> {
    pub fn new(block: abi::Block, grid: &'g Arc<Grid>) -> Self {
        Running {
            block,
            grid,
            stalls: Cell::new(0),
            progress: Cell::new(None),
            has_called_help: Cell::new(false),
        }
    }

    /// Gives the address for the kernel, which [`stall`] may be called with.
    pub fn start(&mut self, index: [u32; 3]) -> *const abi::Block {
        self.block.block_idx = index;
        self.has_called_help.set(false);
        ptr::from_ref(self).cast()
    }

    fn is_stuck(&self) -> bool {
        let done = self.grid.blocks_done();
        let (_, since) =
            self.progress.get().filter(|&(seen, _)| seen == done).unwrap_or((done, Instant::now()));
        self.progress.set(Some((done, since)));
        since.elapsed() > PATIENCE
    }
}

/// # Safety
/// `block` came from [`Running::start`] on this thread.
pub unsafe extern "C" fn stall(block: *const abi::Block) {
    // SAFETY: the caller's promise.
    let running = unsafe { &*block.cast::<Running>() };
    running.stalls.set((running.stalls.get() + 1) % STALLS_BETWEEN_CHECKS);
    if running.stalls.get() != 0 {
        return;
    }
    let grid = running.grid;
    if grid.has_blocks_to_take()
        && running.is_stuck()
        && !running.has_called_help.replace(true)
        && grid.extra_threads.fetch_add(1, Ordering::Relaxed) < MAX_EXTRA_THREADS
    {
        let grid = grid.clone();
        start_worker(move || grid.help(&mut Scratch::default()));
    }
    thread::yield_now();
}
