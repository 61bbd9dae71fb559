//! The blocks of one launch, and how threads share them out.

use std::mem::offset_of;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, OnceLock};
use std::time::Instant;

use super::recovery;
use super::stall::{Running, stall};
use crate::device::Launch;
use crate::error::Error;
use crate::{abi, stack};

/// Enough chunks for each thread to even out blocks of unequal cost.
const CHUNKS_PER_THREAD: u64 = 16;

/// A narrower block is quicker thread by thread.
const MIN_LANES: u32 = 3;

/// What a kernel may take of the stack besides its variables: spilled registers, and each lane's copy.
const STACK_MARGIN: usize = 512 << 10;

/// Blocks are taken in rising order, so a block that waits for an earlier one makes progress.
pub struct Grid {
    run_block: unsafe extern "C" fn(*const abi::Block),
    args: *const *const u8,
    services: *mut u8,
    /// Null, or the word that a failed assertion sets.
    failure: *mut u32,
    pub stack_bytes: usize,
    grid_dim: [u32; 3],
    block_dim: [u32; 3],
    /// The lines of static shared memory, dynamic shared memory and frames.
    lines: [usize; 3],
    blocks: u64,
    chunk: u64,
    next: AtomicU64,
    /// The blocks that have ended, or that will never start.
    done: AtomicU64,
    /// Where the launcher sleeps until all are done.
    ending: (Mutex<()>, Condvar),
    /// Why the first block was abandoned, after which no other starts.
    pub fault: OnceLock<Error>,
    /// How many threads were started for this grid alone.
    pub extra_threads: AtomicU64,
}

// SAFETY: only blocks use the pointers, while the launcher waits. They read the arguments, and reach the rest
// as threads of a GPU do.
unsafe impl Send for Grid {}
// SAFETY: as for `Send`; every other field is `Sync`.
unsafe impl Sync for Grid {}

#[derive(Clone)]
#[repr(align(128))]
struct Line {
    _bytes: [u8; 128],
}

/// A thread's memory for the block that it is running, kept between launches.
#[derive(Default)]
pub struct Scratch(Vec<Line>);

impl Grid {
    /// # Safety
    /// The arguments and the services suit the kernel, and `failure` is null or a word. All three live until
    /// the grid is done, if any thread works on it.
    pub unsafe fn new(launch: &Launch, services: *mut u8, failure: *mut u32, threads: usize) -> Grid {
        let kernel = launch.kernel;
        let (run_block, frame_bytes) = match kernel.run_lanes.filter(|_| suits_lanes(launch)) {
            Some(run_lanes) => (run_lanes, kernel.lane_frame_bytes),
            None => (kernel.run_block, kernel.frame_bytes),
        };
        let frames = (frame_bytes as usize).saturating_mul(launch.block_threads());
        let bytes = [kernel.static_shared_bytes as usize, launch.dynamic_shared_bytes, frames];
        let blocks = launch.blocks();
        Grid {
            run_block,
            args: launch.args,
            services,
            failure,
            stack_bytes: kernel.stack_bytes as usize + STACK_MARGIN,
            grid_dim: launch.grid,
            block_dim: launch.block,
            lines: bytes.map(|bytes| bytes.div_ceil(size_of::<Line>())),
            blocks,
            // A block that spins must not hold up the rest of its chunk.
            chunk: if kernel.needs & abi::NEEDS_OTHER_BLOCKS != 0 {
                1
            } else {
                (blocks / (threads as u64 * CHUNKS_PER_THREAD)).max(1)
            },
            extra_threads: AtomicU64::new(0),
            next: AtomicU64::new(0),
            done: AtomicU64::new(0),
            ending: Default::default(),
            fault: OnceLock::new(),
        }
    }

    pub fn blocks(&self) -> u64 {
        self.blocks
    }

    pub fn is_done(&self) -> bool {
        self.blocks_done() == self.blocks
    }

    pub fn blocks_done(&self) -> u64 {
        self.done.load(Ordering::Acquire)
    }

    /// Whether a thread has ended with an error, so that those who wait for it would wait for ever.
    ///
    /// # Safety
    /// The caller is running a block.
    pub unsafe fn has_lost_a_thread(&self) -> bool {
        let words = [self.failure, self.services.wrapping_add(offset_of!(abi::Services, failure)).cast()];
        // SAFETY: the grid is not done, so by `new` both words live. Kernels store each of them whole.
        let is_set = |word| unsafe { AtomicU32::from_ptr(word) }.load(Ordering::Relaxed) != 0;
        (!self.failure.is_null() && is_set(words[0])) || (!self.services.is_null() && is_set(words[1]))
    }

    pub fn has_blocks_to_take(&self) -> bool {
        self.next.load(Ordering::Relaxed) < self.blocks
    }

    /// Sleeps until the grid is done.
    pub fn wait(&self) {
        drop(self.ending.1.wait_while(self.ending.0.lock().unwrap(), |()| !self.is_done()));
    }

    /// Works on it from another thread than the launcher, if this one has the memory.
    pub fn help(self: &Arc<Self>, scratch: &mut Scratch) {
        if stack::has_room(self.stack_bytes) && self.reserve(scratch) {
            self.work(scratch);
            if self.is_done() {
                drop(self.ending.0.lock());
                self.ending.1.notify_one();
            }
        }
    }

    /// Whether `scratch` could be grown to hold one block.
    pub fn reserve(&self, scratch: &mut Scratch) -> bool {
        let missing = self.lines.iter().sum::<usize>().saturating_sub(scratch.0.len());
        let fits = scratch.0.try_reserve_exact(missing).is_ok();
        if fits {
            scratch.0.resize(scratch.0.len() + missing, Line { _bytes: [0; 128] });
        }
        fits
    }

    /// Runs blocks until none is left to take. `scratch` has been reserved.
    pub fn work(self: &Arc<Self>, scratch: &mut Scratch) {
        let lines = scratch.0[..self.lines.iter().sum()].as_mut_ptr();
        let block = abi::Block {
            args: self.args,
            static_shared: lines.cast(),
            dynamic_shared: lines.wrapping_add(self.lines[0]).cast(),
            frames: lines.wrapping_add(self.lines[0] + self.lines[1]).cast(),
            grid_dim: self.grid_dim,
            block_dim: self.block_dim,
            block_idx: [0; 3],
            services: self.services,
            clock,
            stall,
        };
        let mut running = Running::new(block, self);
        let [width, height, _] = self.grid_dim.map(u64::from);
        loop {
            let first = self.next.fetch_add(self.chunk, Ordering::Relaxed);
            if first >= self.blocks {
                return;
            }
            let end = self.blocks.min(first + self.chunk);
            let run_chunk = || {
                for index in first..end {
                    let row = index / width;
                    let block =
                        running.start([index % width, row % height, row / height].map(|at| at as u32));
                    // SAFETY: the grid is not done, so by `new` the arguments live. The buffers are this thread's.
                    unsafe { (self.run_block)(block) };
                }
            };
            // SAFETY: neither the loop above, nor a kernel, nor `stall` where it gives up owns anything.
            let dropped =
                unsafe { recovery::attempt(run_chunk) }.map_or_else(|error| self.fail(error), |()| 0);
            self.done.fetch_add(end - first + dropped, Ordering::Release);
        }
    }

    /// Keeps the remaining blocks from starting, and counts them.
    fn fail(&self, error: Error) -> u64 {
        self.fault.get_or_init(|| error);
        self.blocks.saturating_sub(self.next.swap(self.blocks, Ordering::Relaxed))
    }
}

fn suits_lanes(launch: &Launch) -> bool {
    use std::arch::is_x86_feature_detected as has;
    let width = launch.block[0];
    let may_be_partial = launch.kernel.needs & abi::NEEDS_WHOLE_GROUPS == 0 && width >= MIN_LANES;
    (may_be_partial || width.is_multiple_of(abi::LANES))
        && [has!("avx2"), has!("fma"), has!("f16c"), has!("bmi1"), has!("bmi2"), has!("lzcnt")] == [true; 6]
}

extern "C" fn clock(_: *const abi::Block) -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}
