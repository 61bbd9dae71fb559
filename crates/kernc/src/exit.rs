//! The ways that the process ends: a status, a panic or a signal. None leaves a file or a process behind.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::Write;
use std::mem::MaybeUninit;
use std::ptr;

use crate::report::{progress, terminal};
use crate::{descendants, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// Errors in the input.
    Failure = 1,
    Usage = 2,
    Bug = 70,
}

/// Ends the process without running any destructor.
pub fn exit(status: Status) -> ! {
    _ = std::io::stdout().flush();
    exit_now(status)
}

fn clean_up() {
    output::stop();
    descendants::end_all();
    terminal::erase_status();
}

fn exit_now(status: Status) -> ! {
    clean_up();
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status as i32) }
}

/// It cannot clean up as the others do, which takes memory.
#[cold]
pub fn out_of_memory() -> ! {
    const MESSAGE: &str = "kernc: error: out of memory\n";
    // SAFETY: the pointer and the length are those of a constant, and `_exit` has no preconditions.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(Status::Failure as i32)
    }
}

/// Makes a panic in any thread end the process with [`Status::Bug`].
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let words: Vec<_> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let mut text = format!("kernc: internal error: {}\n", panic.payload_as_str().unwrap_or("a panic"));
        text.extend(panic.location().map(|location| format!("  at {location}\n")));
        text.extend(kernc_compile::current_work().map(|work| format!("  while compiling '{work}'\n")));
        text += &format!("  in: kernc {}\n", words.join(" "));
        text += "This is a bug in kernc. RUST_BACKTRACE=1 shows more.\n";
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            text.extend(salsa::Backtrace::capture().map(|queries| queries.to_string()));
            text += &backtrace.to_string();
        }
        terminal::write(&text);
        exit_now(Status::Bug)
    }));
}

/// The signals that ask the process to end.
pub struct Signals(libc::sigset_t);

impl Signals {
    /// Holds them back from this thread and from all that it starts, except those that are ignored.
    pub fn block() -> Self {
        let mut set = empty_set();
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
            let mut action = MaybeUninit::<libc::sigaction>::zeroed();
            // SAFETY: the pointers are to locals, and all zeros is a valid `sigaction`.
            unsafe {
                libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
                if action.assume_init().sa_sigaction != libc::SIG_IGN {
                    libc::sigaddset(&mut set, signal);
                }
            }
        }
        let mut blocked = set;
        // SAFETY: the set is an initialized local. Without this signal, a write past `ulimit -f` just fails.
        unsafe { libc::sigaddset(&mut blocked, libc::SIGXFSZ) };
        set_mask(libc::SIG_BLOCK, &blocked);
        Self(set)
    }

    /// Lets every signal reach this thread, for a program that is about to replace it.
    pub fn unblock() {
        set_mask(libc::SIG_SETMASK, &empty_set());
    }

    /// Draws progress until one comes. Then cleans up, and dies of it, so that a shell sees what happened.
    pub fn wait(self) -> ! {
        let interval = libc::timespec { tv_sec: 0, tv_nsec: progress::INTERVAL.subsec_nanos().into() };
        let signal = loop {
            // SAFETY: the pointers are to initialized locals, and no details are asked for.
            match unsafe { libc::sigtimedwait(&self.0, ptr::null_mut(), &interval) } {
                -1 => progress::draw(),
                signal => break signal,
            }
        };
        clean_up();
        Self::unblock();
        // SAFETY: neither call has preconditions. The first process of a container outlives its own signal.
        unsafe {
            libc::raise(signal);
            libc::_exit(128 + signal)
        }
    }
}

fn empty_set() -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: the set is zeroed, and `sigemptyset` makes it a valid one.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        set.assume_init()
    }
}

fn set_mask(how: i32, set: &libc::sigset_t) {
    // SAFETY: `set` is initialized, and the old mask is not asked for.
    unsafe { libc::pthread_sigmask(how, set, ptr::null_mut()) };
}
