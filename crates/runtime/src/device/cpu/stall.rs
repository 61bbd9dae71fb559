//! Keeps a grid going whose blocks spin until later ones have run.
//!
//! A block that spins while no other ends starts one more thread, which takes the next blocks. If the system
//! keeps refusing that, or a thread has failed, the block is abandoned.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::grid::{Grid, Scratch};
use super::recovery;
use crate::error::{Error, Result};
use crate::{abi, stack};

const STALLS_BETWEEN_CHECKS: u32 = 16;
const PATIENCE: Duration = Duration::from_millis(1);
/// How long nothing may end, while threads are refused, before the launch fails.
const PATIENCE_WITHOUT_THREADS: Duration = Duration::from_secs(3);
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

    /// The time since a block has ended, as far as this thread has seen.
    fn stuck_for(&self) -> Duration {
        let done = self.grid.blocks_done();
        let (_, since) =
            self.progress.get().filter(|&(seen, _)| seen == done).unwrap_or((done, Instant::now()));
        self.progress.set(Some((done, since)));
        since.elapsed()
    }

    /// Starts a thread for the blocks that this one may be waiting for, or fails if it should give up.
    fn seek_help(&self) -> Result {
        let grid = self.grid;
        grid.fault.get().copied().map_or(Ok(()), Err)?;
        if !grid.has_blocks_to_take() || self.has_called_help.get() || self.stuck_for() <= PATIENCE {
            return Ok(());
        }
        if grid.extra_threads.load(Ordering::Relaxed) < MAX_EXTRA_THREADS {
            let (grid, mut scratch) = (grid.clone(), Scratch::default());
            let has_started = grid.reserve(&mut scratch)
                && stack::start_thread(grid.stack_bytes, move || grid.help(&mut scratch)).is_some();
            if !has_started {
                thread::sleep(PATIENCE);
                return Error::LaunchOutOfResources.unless(self.stuck_for() < PATIENCE_WITHOUT_THREADS);
            }
            self.grid.extra_threads.fetch_add(1, Ordering::Relaxed);
        }
        self.has_called_help.set(true);
        Ok(())
    }
}

/// # Safety
/// `block` came from [`Running::start`] on this thread, whose kernel is running it.
pub unsafe extern "C" fn stall(block: *const abi::Block) {
    // SAFETY: `start` gave the address of the whole `Running`, whose first field the block is.
    let running = unsafe { &*block.cast::<Running>() };
    running.stalls.set((running.stalls.get() + 1) % STALLS_BETWEEN_CHECKS);
    if running.stalls.get() != 0 {
        return;
    }
    // SAFETY: this thread is running a block.
    let is_whole = !unsafe { running.grid.has_lost_a_thread() };
    if let Err(error) = Error::Assert.unless(is_whole).and_then(|()| running.seek_help()) {
        // SAFETY: a kernel runs inside `attempt`, and this frame holds only a reference.
        unsafe { recovery::abandon(error) }
    }
    thread::yield_now();
}
