//! Keeps a thread and its helpers on different processors.
//!
//! Linux often queues a woken thread behind the one that woke it, above all in a virtual machine, and moves it
//! to an idle processor only milliseconds later. A rebuild is over by then.

use std::mem;

use libc::{cpu_set_t, pid_t};

/// A thread of this process.
#[derive(Clone, Copy)]
pub(super) struct Thread(pid_t);

impl Thread {
    pub fn current() -> Self {
        // SAFETY: the call has no preconditions.
        Self(unsafe { libc::gettid() })
    }

    /// This only affects speed, so a refusal is no error.
    fn confine_to(self, processors: &cpu_set_t) {
        // SAFETY: the pointer and the size are the set's.
        unsafe { libc::sched_setaffinity(self.0, size_of::<cpu_set_t>(), processors) };
    }
}

/// While it lasts, this thread stays on its processor.
pub(super) struct Pinned {
    allowed: cpu_set_t,
}

impl Pinned {
    /// The helpers get all other processors that this thread may use. `None` if there are none.
    pub fn apart_from(helpers: impl Iterator<Item = Thread>) -> Option<Self> {
        // SAFETY: all zeros is an empty set, the pointer and the size are its own, and it has a bit for `current`.
        let (allowed, own, others) = unsafe {
            let (mut allowed, mut own): (cpu_set_t, cpu_set_t) = mem::zeroed();
            libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut allowed);
            let current @ 0..libc::CPU_SETSIZE = libc::sched_getcpu() else { return None };
            let mut others = allowed;
            libc::CPU_SET(current as usize, &mut own);
            libc::CPU_CLR(current as usize, &mut others);
            (libc::CPU_COUNT(&others) > 0).then_some((allowed, own, others))?
        };
        Thread::current().confine_to(&own);
        helpers.for_each(|helper| helper.confine_to(&others));
        Some(Self { allowed })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        Thread::current().confine_to(&self.allowed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_gets_its_processors_back() {
        let allowed = || {
            let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
            status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim().to_owned()
        };
        let before = allowed();
        let pinned = Pinned::apart_from(std::iter::empty());
        assert!(allowed().parse::<u32>().is_ok());
        drop(pinned);
        assert_eq!(allowed(), before);
    }
}
