//! Spreads work over threads, once it has proved long enough to pay for starting them.

mod placement;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use kernc_source::Database;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::placement::{Pinned, Thread};

/// The stack of every thread that runs queries. The limits on nesting assume it.
pub const STACK_BYTES: usize = 256 << 20;

/// Without `-j`. More take longer to start than most compiles last.
const MAX_DEFAULT_THREADS: usize = 8;
/// How long the calling thread works alone before it starts others: in a first build, and in one that
/// mostly reuses results. Once they exist they are woken at once, since it does not wait for them to begin.
const COLD_PATIENCE: Duration = Duration::from_micros(400);
const WARM_PATIENCE: Duration = Duration::from_millis(1);

pub struct Workers {
    threads: Option<usize>,
    is_warm: bool,
    /// `None` if there is only one thread, or no more can be started.
    pool: OnceLock<Option<Pool>>,
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads, is_warm: false, pool: OnceLock::new() }
    }

    /// From now on, most queries have a result to reuse.
    pub fn expect_little_work(&mut self) {
        self.is_warm = true;
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.is_warm
    }

    /// Like `map`, for items that each take long unless they are reused.
    pub fn map_large<T: Sync, R: Send>(
        &self,
        db: &Database,
        items: &[T],
        f: impl Fn(&Database, &T) -> R + Sync,
    ) -> Vec<R> {
        self.map_after(if self.is_warm { WARM_PATIENCE } else { Duration::ZERO }, db, items, f)
    }

    /// The results in the items' order. It must not be called from a query.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        db: &Database,
        items: &[T],
        f: impl Fn(&Database, &T) -> R + Sync,
    ) -> Vec<R> {
        self.map_after(if self.is_warm { WARM_PATIENCE } else { COLD_PATIENCE }, db, items, f)
    }

    fn map_after<T: Sync, R: Send>(
        &self,
        patience: Duration,
        db: &Database,
        items: &[T],
        f: impl Fn(&Database, &T) -> R + Sync,
    ) -> Vec<R> {
        let start = Instant::now();
        let mut results = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            if index + 1 < items.len()
                && (self.pool.get().is_some() || start.elapsed() >= patience)
                && let Some(pool) = self.pool()
            {
                // A first build is long enough for the system to place its threads.
                let _pinned = self.is_warm.then(|| pool.keep_apart());
                results.extend(pool.share(db, &items[index..], &f));
                break;
            }
            results.push(f(db, item));
        }
        results
    }

    fn pool(&self) -> Option<&Pool> {
        let start = || {
            let available = || {
                std::thread::available_parallelism().map_or(1, |count| count.get().min(MAX_DEFAULT_THREADS))
            };
            Pool::start(Some(self.threads.unwrap_or_else(available)).filter(|&threads| threads > 1)?)
        };
        self.pool.get_or_init(start).as_ref()
    }
}

/// The thread that started a pool is one of its own, which saves a thread and the pages of its heap.
const STARTER: Option<usize> = Some(0);

struct Pool {
    threads: ThreadPool,
    /// Each but the starter, once it runs.
    helpers: Arc<[OnceLock<Thread>]>,
}

impl Pool {
    fn start(count: usize) -> Option<Self> {
        let helpers: Arc<[_]> = (0..count).map(|_| OnceLock::new()).collect();
        let started = helpers.clone();
        let builder =
            ThreadPoolBuilder::new().use_current_thread().num_threads(count).stack_size(STACK_BYTES);
        let threads = builder.start_handler(move |index| _ = started[index].set(Thread::current()));
        Some(Self { threads: threads.build().ok()?, helpers })
    }

    /// Each thread takes the next item that none has begun, so all stay busy however the items' costs differ.
    fn share<T: Sync, R: Send>(
        &self,
        db: &Database,
        items: &[T],
        f: &(impl Fn(&Database, &T) -> R + Sync),
    ) -> impl Iterator<Item = R> {
        let next = AtomicUsize::new(0);
        let work = |db: Database| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.map_while(|index| Some((index, f(&db, items.get(index)?)))).collect::<Vec<_>>()
        };
        let handles = vec![db.clone(); self.threads.current_num_threads().min(items.len())];
        let mut results: Vec<_> =
            self.threads.install(|| handles.into_par_iter().with_max_len(1).flat_map_iter(work).collect());
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result)
    }

    fn keep_apart(&self) -> Option<Pinned> {
        let helpers = self.helpers.iter().filter_map(OnceLock::get).copied();
        (self.threads.current_thread_index() == STARTER).then(|| Pinned::apart_from(helpers))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_in_nested_fan_outs() {
        let db = Database::new(Arc::new(|_: &std::path::Path| Err(std::io::ErrorKind::NotFound)));
        let items: Vec<usize> = (0..40).collect();
        for workers in [1, 3].map(|threads| Workers::new(Some(threads))) {
            let rows = workers.map_large(&db, &items, |db, row| {
                workers.map_large(db, &items, |_, column| row * 40 + column)
            });
            assert_eq!(rows.concat(), (0..1600).collect::<Vec<_>>());
        }
    }
}
