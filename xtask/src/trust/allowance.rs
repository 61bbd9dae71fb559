//! Has the system end a process that hangs, or that would take the machine's memory.
//!
//! It goes by processor time, which unlike the clock does not depend on the load.

use std::io;
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};

use super::Subject;

/// Twice the time within which kernc promises to meet any of its limits.
const SECONDS_AN_INPUT: u64 = 10;
/// After these, a round takes no further input. Only a test that is slow on purpose needs them.
const SECONDS_A_ROUND: u64 = 3;
pub const MEMORY_BYTES: u64 = 6 << 30;

/// Allows one more input, unless the round has had its time.
pub fn renew(subject: &Subject, process: u32) -> Result<bool> {
    let (mut clock, mut used) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both pointers are to locals.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process as i32, &mut clock) == 0
            && libc::clock_gettime(clock, &mut used) == 0
    };
    ensure!(is_read, "cannot read the time of process {process}");
    limit(process, libc::RLIMIT_CPU, used.tv_sec as u64 + SECONDS_AN_INPUT * subject.patience())?;
    limit(process, libc::RLIMIT_DATA, MEMORY_BYTES)?;
    Ok((used.tv_sec as u64) < SECONDS_A_ROUND)
}

/// Sets the soft limit. Process 0 is this one.
pub fn limit(process: u32, resource: libc::__rlimit_resource_t, most: u64) -> io::Result<()> {
    let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each pointer is null or to a local.
    let is_set = unsafe {
        libc::prlimit(process as i32, resource, null(), &mut limits) == 0 && {
            limits.rlim_cur = most.min(limits.rlim_max);
            libc::prlimit(process as i32, resource, &limits, null_mut()) == 0
        }
    };
    if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
}
