//! What a long watch hands to the process that replaces it. That compiles once in silence, while the user
//! reads or types.

use std::hash::BuildHasher;

use kernc_source::Database;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::renewal;

/// The environment variable that holds the [`Snapshot`] for the new process.
pub const RENEWED: &str = "KERNC_WATCH_RENEWED";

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
        renewal::replace_process(RENEWED, &hashes.join(" "));
    }

    /// What the process before this one passed on.
    pub fn inherit() -> Option<Self> {
        let hashes = std::env::var(RENEWED).ok()?;
        renewal::keep_name();
        Some(Self(hashes.split(' ').filter_map(|hash| u64::from_str_radix(hash, 16).ok()).collect()))
    }
}
