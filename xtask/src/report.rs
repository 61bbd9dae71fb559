//! Runs tests side by side, and counts how they end.

use std::fmt;
use std::sync::Mutex;

use anyhow::Result;

use crate::judges::Missing;
use crate::tools;

/// One job for each processor that this process may use.
pub fn in_parallel<T>(jobs: impl Iterator<Item = T> + Send, run: impl Fn(T) + Sync) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().expect("no test panics").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| std::iter::from_fn(next).for_each(&run));
        }
    });
}

#[derive(Default)]
pub struct Report(Mutex<Counts>);

#[derive(Default)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// What failed, and why tests were skipped.
    pub remarks: Vec<String>,
}

impl Report {
    pub fn counts(&self) -> std::sync::MutexGuard<'_, Counts> {
        self.0.lock().expect("no test panics")
    }

    /// Counts one test. [`Missing`] is a skip.
    pub fn record(&self, name: impl fmt::Display, result: Result<()>) {
        let mut counts = self.counts();
        match result {
            Ok(()) => counts.passed += 1,
            Err(error) if error.is::<Missing>() => {
                counts.skipped += 1;
                counts.remarks.push(format!("SKIPPED the tests that need {error}"));
            }
            Err(error) => {
                counts.failed += 1;
                counts.remarks.push(format!("FAILED {name}"));
                println!("---- {name}\n{}\n", format!("{error:#}").trim_end());
            }
        }
    }

    /// Prints the summary, and returns whether the run is a success.
    pub fn finish(&self) -> bool {
        let mut counts = self.counts();
        counts.remarks.sort();
        counts.remarks.dedup();
        counts.remarks.iter().for_each(|remark| println!("{remark}"));
        let Counts { passed, failed, skipped, .. } = *counts;
        let forbidden_skip = skipped > 0 && tools::variable("CI").is_some();
        if forbidden_skip {
            println!("CI is set, so a skip is a failure");
        }
        println!("{passed} passed, {failed} failed, {skipped} skipped");
        passed > 0 && failed == 0 && !forbidden_skip
    }
}
