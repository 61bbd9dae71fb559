//! The threads that help a launching thread through its grid.
//!
//! The launcher starts on the blocks at once and waits only for blocks that others have taken, so
//! a short launch never waits for a thread to wake.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{hint, mem};

use super::grid::{Grid, Scratch};
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::stack;

/// Only the pages that a kernel touches take memory.
const STACK_BYTES: usize = 16 << 20;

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

    /// Gives the fault that has ended the kernel, if one has.
    ///
    /// # Safety
    /// The arguments and the services suit the kernel, and `failure` is null or a word.
    pub unsafe fn run(
        &mut self,
        launch: &Launch,
        services: *mut u8,
        failure: *mut u32,
    ) -> Result<Option<Error>> {
        // SAFETY: they outlive this call, which lasts until the grid is done if any thread has been given it.
        let grid = Arc::new(unsafe { Grid::new(launch, services, failure, self.threads) });
        let name = || launch.kernel.name();
        let lacks = |what: &str| {
            Error::LaunchOutOfResources.because(format_args!("cannot launch {}: no {what}", name()))
        };
        if !grid.reserve(&mut self.scratch) {
            return Err(lacks("memory for the local variables of a block"));
        }
        let board = (grid.blocks() > 1 && self.threads > 1)
            .then(|| self.board.get_or_insert_with(|| Board::start(self.threads - 1)).clone());
        let (own, mut scratch) = (grid.clone(), mem::take(&mut self.scratch));
        let lead = move || {
            board.inspect(|board| board.post(&own));
            own.work(&mut scratch);
            scratch
        };
        self.scratch = if stack::has_room(grid.stack_bytes) {
            lead()
        } else {
            let stand_in = stack::start_thread(grid.stack_bytes, lead);
            stand_in.ok_or_else(|| lacks("stack for its local variables"))?.join().expect("a panic aborts")
        };
        if !poll(|| grid.is_done()) {
            grid.wait();
        }
        // What has made a thread fail is the context's to report.
        Ok(grid.fault.get().filter(|&&fault| fault != Error::Assert).map(|&fault| match fault {
            Error::IllegalAddress => fault.because(format_args!(
                "{} has used an address that is not in memory; --sanitize finds the place",
                name()
            )),
            _ => fault.because(format_args!(
                "the blocks of {} wait for each other, and the system allows no more threads",
                name()
            )),
        }))
    }
}

impl Board {
    fn start(workers: usize) -> Arc<Board> {
        let board = Arc::new(Board::default());
        for _ in 0..workers {
            let board = board.clone();
            // Where the system allows no more threads, fewer do the work.
            stack::start_thread(STACK_BYTES, move || board.serve());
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
