//! Bounds the memory of a long watch or editing session, by replacing the process with a new one.
//!
//! Nothing less frees interned names and types, the results for what edits have removed, and what the
//! linker keeps.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::memory;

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

/// Starts this program again in this process, with one more environment variable. Returns only if it cannot.
pub fn replace_process(variable: &str, value: &str) {
    let mut args = std::env::args_os();
    // This path leads to the same program even if its file has been replaced.
    let mut command = Command::new("/proc/self/exe");
    _ = command.arg0(args.next().unwrap_or_default()).args(args).env(variable, value).exec();
}

/// Otherwise `ps` would show the new process as `exe`.
pub fn keep_name() {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    _ = std::fs::write("/proc/self/comm", program.file_name().unwrap_or_default().as_bytes());
}
