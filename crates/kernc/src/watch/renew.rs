//! Bounds the memory of a long watch, by replacing the process with a new one between builds.
//!
//! Nothing less frees interned names and types, the results for what edits have removed, and what the
//! linker keeps. The new process compiles once in silence, while the user reads or types.

use std::hash::BuildHasher;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use kernc_source::Database;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::memory;

/// The environment variable that holds the [`Snapshot`] for the new process.
pub const RENEWED: &str = "KERNC_WATCH_RENEWED";

/// The first builds show how much memory the project needs.
const SETTLING_BUILDS: usize = 10;

#[derive(Default)]
pub struct Budget {
    builds: usize,
    settled_bytes: usize,
}

impl Budget {
    /// Counts a build.
    pub fn is_spent(&mut self) -> bool {
        let resident = memory::resident_bytes();
        self.builds += 1;
        if self.builds <= SETTLING_BUILDS {
            self.settled_bytes = self.settled_bytes.max(resident);
        }
        resident > self.settled_bytes / 3 * 5
    }
}

/// A hash of each file that the outputs were built from.
pub struct Snapshot(FxHashSet<u64>);

impl Snapshot {
    pub fn of(db: &Database) -> Self {
        let files = db.files().into_iter();
        Self(files.map(|file| FxBuildHasher.hash_one((file.path(db), file.contents(db)))).collect())
    }

    /// Whether no file that `db` has read was saved since.
    pub fn covers(&self, db: &Database) -> bool {
        Self::of(db).0.is_subset(&self.0)
    }

    /// Starts this program again in this process. Returns only if it cannot.
    pub fn pass_on(&self) {
        let hashes: Vec<_> = self.0.iter().map(|hash| format!("{hash:x}")).collect();
        let mut args = std::env::args_os();
        // This path leads to the same program even if its file has been replaced.
        let mut command = Command::new("/proc/self/exe");
        _ = command.arg0(args.next().unwrap_or_default()).args(args).env(RENEWED, hashes.join(" ")).exec();
    }

    /// What the process before this one passed on.
    pub fn inherit() -> Option<Self> {
        let hashes = std::env::var(RENEWED).ok()?;
        // Otherwise `ps` would show it as `exe`.
        let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        _ = std::fs::write("/proc/self/comm", program.file_name().unwrap_or_default().as_bytes());
        Some(Self(hashes.split(' ').filter_map(|hash| u64::from_str_radix(hash, 16).ok()).collect()))
    }
}
