//! The threads that help a launching thread through its grid.
//!
//! The launcher starts on the blocks at once and waits only for blocks that others have taken, so
//! a short launch never waits for a thread to wake.

use std::hint;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::grid::{Grid, Scratch};
use crate::device::Launch;
use crate::error::{Error, Result};

/// Only the pages that a kernel touches take memory.
const STACK_BYTES: usize = 64 << 20;

/// How long a thread polls before it sleeps: about the cost of sleeping and being woken.
const POLL_TIME: Duration = Duration::from_micros(50);

pub struct Pool {
    threads: usize,
    /// Empty until a launch has several blocks.
    board: Option<Arc<Board>>,
    scratch: Scratch,
}

#[derive(Default)]
struct Board {
    posting: Mutex<Posting>,
    posted: Condvar,
    /// How many launches were posted. It changes under the lock, and is polled without it.
    launches: AtomicU64,
}

#[derive(Default)]
struct Posting {
    /// The latest grid.
    job: Option<Arc<Grid>>,
    sleepers: usize,
}

impl Pool {
    pub fn new(threads: usize) -> Pool {
        Pool { threads, board: None, scratch: Scratch::default() }
    }

    /// # Safety
    /// The arguments suit the kernel.
    pub unsafe fn run(&mut self, launch: &Launch, services: *mut u8) -> Result {
        let grid = Arc::new(Grid::new(launch, services, self.threads));
        if !grid.reserve(&mut self.scratch) {
            let name = launch.kernel.name();
            let reason = format_args!("cannot launch {name}: no memory for the local variables of a block");
            return Err(Error::LaunchOutOfResources.because(reason));
        }
        if grid.blocks() > 1 && self.threads > 1 {
            self.board.get_or_insert_with(|| Board::start(self.threads - 1)).post(&grid);
        }
        // SAFETY: the scratch is reserved, and this call lasts until the grid is done.
        unsafe { grid.work(&mut self.scratch) };
        while !poll(|| grid.is_done()) {
            thread::park();
        }
        Ok(())
    }
}

impl Board {
    fn start(workers: usize) -> Arc<Board> {
        let board = Arc::new(Board::default());
        for _ in 0..workers {
            let board = board.clone();
            start_worker(move || board.serve());
        }
        board
    }

    fn post(&self, grid: &Arc<Grid>) {
        let mut posting = self.posting.lock().unwrap();
        posting.job = Some(grid.clone());
        self.launches.fetch_add(1, Ordering::Relaxed);
        let has_sleepers = posting.sleepers > 0;
        drop(posting);
        if has_sleepers {
            self.posted.notify_all();
        }
    }

    fn serve(&self) {
        let mut scratch = Scratch::default();
        let mut seen = 0;
        loop {
            let is_news = || self.launches.load(Ordering::Relaxed) != seen;
            poll(is_news);
            let mut posting = self.posting.lock().unwrap();
            posting.sleepers += 1;
            posting = self.posted.wait_while(posting, |_| !is_news()).unwrap();
            posting.sleepers -= 1;
            seen = self.launches.load(Ordering::Relaxed);
            let job = posting.job.clone();
            drop(posting);

            job.inspect(|grid| grid.help(&mut scratch));
        }
    }
}

/// Where the system allows no more threads, fewer do the work.
pub fn start_worker(work: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().name("kernc-device".into()).stack_size(STACK_BYTES).spawn(work);
}

/// Whether `condition` came to hold within [`POLL_TIME`].
fn poll(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > POLL_TIME {
            return false;
        }
        hint::spin_loop();
    }
    true
}
