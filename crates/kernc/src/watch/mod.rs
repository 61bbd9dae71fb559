//! `kernc watch`: builds again whenever a file that was read changes.

mod changes;
mod tracker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use kernc_source::Db;

use self::changes::Changes;
use self::tracker::Tracker;
use crate::args::{Input, Invocation};
use crate::driver::{self, Driver};
use crate::exit::Status;
use crate::program::Running;
use crate::{memory, report};

/// Beyond twice the memory of a first build and this much, the next build starts from nothing.
const SPARE_BYTES: usize = 128 << 20;

/// Returns only if files cannot be watched.
pub fn watch(invocation: &'static Invocation) -> Status {
    let Err(error) = try_watch(invocation);
    report::plain_error(&format!("cannot watch the files: {error}"));
    Status::Failure
}

fn try_watch(invocation: &'static Invocation) -> Result<std::convert::Infallible, String> {
    let mut start = Instant::now();
    let (mut changes, watcher) = Changes::new().map_err(|error| error.to_string())?;
    let standard_dirs =
        invocation.sources().flat_map(|source| driver::standard_dirs(invocation, source.language)).flatten();
    let tracker =
        Arc::new(Tracker::new(watcher, standard_dirs.collect()).map_err(|error| error.to_string())?);
    // A file is watched before it is read, so that no save can fall between the two.
    let loader_tracker = tracker.clone();
    let loader = move |path: &Path| {
        loader_tracker.track(path);
        driver::load(path)
    };
    let loader = Arc::new(loader);
    let new_driver = || {
        let driver = Driver::new(invocation, loader.clone());
        linker_files(invocation).iter().for_each(|path| _ = driver.db.file(path, false));
        driver
    };
    let (mut driver, mut program, mut memory_limit) = (new_driver(), None, None);
    loop {
        let ok = driver.build();
        let time = start.elapsed();
        tracker.take_error().map_or(Ok(()), Err)?;
        let restarts = ok && invocation.restarts;
        if restarts {
            drop(program.take());
        }
        driver.reporter.built(ok, time, driver.db.take_executed());
        if restarts {
            let started = Running::start(invocation);
            program = started
                .map_err(|error| {
                    driver.reporter.error(&driver.db, format!("cannot run the program: {error}"))
                })
                .ok();
        }
        let resident = memory::resident_bytes();
        let is_bloated = resident > *memory_limit.get_or_insert(2 * resident + SPARE_BYTES);
        let mut changed = false;
        while !changed {
            let paths = changes.wait(&tracker)?;
            start = Instant::now();
            for path in paths {
                let file = driver.db.file(&path, false);
                changed |= driver.db.reload(file);
            }
        }
        // Nothing else frees the results for functions and types that edits have renamed or removed.
        if is_bloated {
            (driver, memory_limit) = (new_driver(), None);
            memory::release_free_pages();
        }
    }
}

/// The user's files that the linker may read.
fn linker_files(invocation: &Invocation) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for input in invocation.inputs.iter().filter(|_| invocation.emit.is_none()) {
        match input {
            Input::Binary(path) => files.push(path.clone()),
            Input::Library(name) => {
                let candidates =
                    |dir: &PathBuf| ["so", "a"].map(|kind| dir.join(format!("lib{name}.{kind}")));
                files.extend(invocation.library_dirs.iter().flat_map(candidates));
            }
            Input::Source(_) | Input::LinkerOption(_) => {}
        }
    }
    files
}
