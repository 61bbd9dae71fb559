//! `kernc watch`: builds again whenever a file that was read changes.
//!
//! One thread owns the database and puts each save into it, which cancels a build that is under way.
//! The other builds, with a handle that it holds for that one build.

mod changes;
mod renew;
mod tracker;

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use kernc_source::{Database, Db};
use salsa::Cancelled;

use self::changes::Changes;
pub use self::renew::RENEWED;
use self::renew::Snapshot;
use self::tracker::Tracker;
use crate::args::{Invocation, MessageFormat};
use crate::driver::Driver;
use crate::exit::Status;
use crate::program::Running;
use crate::renewal::Budget;
use crate::{environment, input, report};

/// A state of the files to build and when it was noticed, or why there will be no more.
type Request = Result<(Database, Instant), String>;

/// Returns only if files cannot be watched.
pub fn watch(invocation: &'static Invocation) -> Status {
    let Err(error) = try_watch(invocation);
    report::plain_error(&format!("cannot watch the files: {error}"));
    Status::Failure
}

fn try_watch(invocation: &'static Invocation) -> Result<Infallible, String> {
    let start = Instant::now();
    let (changes, watcher) = Changes::new().map_err(|error| error.to_string())?;
    let standard_dirs = invocation
        .sources()
        .flat_map(|source| environment::standard_dirs(invocation, source.language))
        .flatten();
    let tracker = Arc::new(Tracker::new(watcher, standard_dirs.collect()));
    let (loader_tracker, follower_tracker) = (tracker.clone(), tracker.clone());
    // A file is watched before it is read, so that no save can fall between the two.
    let loader = Arc::new(move |path: &Path| {
        loader_tracker.track(path);
        input::load(path)
    });
    let shows_counts = invocation.messages.format == MessageFormat::Json;
    let db = if shows_counts { Database::counting(loader) } else { Database::new(loader) };
    // The linker reads its files itself, so the database has to be told of them.
    invocation.files().for_each(|path| _ = db.file(path, false));
    invocation.linker_files().flatten().for_each(|path| _ = db.file(&path, false));

    kernc_compile::take_rebuilt();
    let (mut driver, mut program, mut budget) = (Driver::new(invocation), None, Budget::default());
    let mut already_built = Snapshot::inherit();
    if already_built.is_some() && invocation.restarts {
        program = start_program(&driver, &db);
    } else if already_built.is_some() {
        report::terminal::inherit_status();
    }
    let (sender, requests) = mpsc::channel();
    _ = sender.send(Ok((db.clone(), start)));
    let follower = move || follow(db, changes, &follower_tracker, &sender);
    std::thread::Builder::new().spawn(follower).map_err(|error| error.to_string())?;
    loop {
        let (db, start) = requests.recv().map_err(|error| error.to_string())??;
        let build = || {
            if let Some(snapshot) = already_built.take() {
                driver.warm_up(&db);
                if snapshot.covers(&db) {
                    _ = (db.take_executed(), kernc_compile::take_rebuilt());
                    return None;
                }
            }
            driver.reporter.rebuilding();
            Some(driver.build(&db))
        };
        let built = Cancelled::catch(AssertUnwindSafe(build)).inspect_err(|_| driver.reporter.cancelled());
        let time = start.elapsed();
        tracker.take_error().map_or(Ok(()), Err)?;
        let Ok(Some(ok)) = built else { continue };
        let restarts = ok && invocation.restarts;
        if restarts {
            drop(program.take());
        }
        driver.reporter.built(ok, time, db.take_executed(), invocation.restarts);
        // A program would not outlive this process, so the next one starts it.
        if ok && budget.is_spent() {
            Snapshot::of(&db).pass_on();
            budget = Budget::default();
        }
        if restarts {
            program = start_program(&driver, &db);
        }
    }
}

/// Asks for a build after each change.
fn follow(mut db: Database, mut changes: Changes, tracker: &Tracker, requests: &Sender<Request>) {
    loop {
        let paths = match changes.wait(tracker) {
            Ok(paths) => paths,
            Err(error) => return drop(requests.send(Err(error))),
        };
        let (start, mut changed) = (Instant::now(), false);
        for path in paths {
            let file = db.file(&path, false);
            changed |= db.reload(file);
        }
        if changed {
            _ = requests.send(Ok((db.clone(), start)));
        }
    }
}

fn start_program(driver: &Driver, db: &Database) -> Option<Running> {
    let report = |error| driver.reporter.error(db, format!("cannot run the program: {error}"));
    Running::start(driver.invocation).map_err(report).ok()
}
