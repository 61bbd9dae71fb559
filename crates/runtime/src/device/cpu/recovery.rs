//! Abandons a kernel that cannot go on, so that it ends with an error and the process lives.
//!
//! A wild access raises a signal, whose handler jumps back to where the thread entered the kernel.

use std::arch::asm;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;

use crate::error::{Error, Result};

const SIGBUS: c_int = 7;
const SIGSEGV: c_int = 11;
const SA_SIGINFO: c_int = 4;
/// The handler does not return, so its signal must not stay blocked.
const SA_NODEFER: c_int = 0x4000_0000;

/// `struct sigaction`. Its default is the signal's.
#[repr(C)]
#[derive(Default)]
struct Action {
    handler: usize,
    mask: [u64; 16],
    flags: c_int,
    restorer: usize,
}

/// The start of `siginfo_t`.
#[repr(C)]
struct Cause {
    signal: c_int,
    errno: c_int,
    /// Above 0 if the thread itself has caused it.
    code: c_int,
}

// SAFETY: these are glibc's signatures, and any signal may be raised.
unsafe extern "C" {
    fn sigaction(signal: c_int, new: Option<&Action>, old: Option<&mut Action>) -> c_int;
    safe fn raise(signal: c_int) -> c_int;
}

/// `rsp`, `rbx`, `rbp`, the address to go on from, and `mxcsr`, which a signal resets.
type Landing = [usize; 5];

thread_local! {
    /// Null unless the thread is inside [`attempt`].
    static LANDING: Cell<*const Landing> = const { Cell::new(ptr::null()) };
}

/// A program that handles these signals itself keeps them.
pub fn catch_faults() {
    let ours = Action {
        handler: on_fault as *const () as usize,
        flags: SA_SIGINFO | SA_NODEFER,
        ..Action::default()
    };
    for signal in [SIGSEGV, SIGBUS] {
        let mut old = Action::default();
        // SAFETY: `on_fault` has the signature that the flags announce, and the runtime is never unloaded.
        unsafe {
            if sigaction(signal, None, Some(&mut old)) == 0 && old.handler == 0 {
                sigaction(signal, Some(&ours), None);
            }
        }
    }
}

extern "C" fn on_fault(signal: c_int, cause: &Cause, _: *mut c_void) {
    let is_own = cause.code > 0;
    if is_own && !LANDING.get().is_null() {
        // SAFETY: the thread is inside `attempt`, and this frame owns nothing.
        unsafe { abandon(Error::IllegalAddress) }
    }
    // SAFETY: the default action names no handler.
    unsafe { sigaction(signal, Some(&Action::default()), None) };
    // A faulting instruction runs again instead, so that a core dump shows it.
    if !is_own {
        raise(signal);
    }
}

/// Runs `work`, or gives the error with which it was abandoned.
///
/// # Safety
/// Wherever `work` can fault or call [`abandon`], none of its frames owns anything.
pub unsafe fn attempt<F: FnMut()>(mut work: F) -> Result {
    extern "C" fn call<F: FnMut()>(work: &mut F) {
        work()
    }
    let mut landing = Landing::default();
    let landing = &raw mut landing;
    let code: u32;
    LANDING.set(landing);
    // SAFETY: this is a call by the C ABI. If `abandon` jumps to the label, it has restored the registers that
    // are saved here, and all others are declared as lost.
    unsafe {
        asm!(
            "mov [rsi], rsp",
            "mov [rsi + 8], rbx",
            "mov [rsi + 16], rbp",
            "lea rax, [rip + 2f]",
            "mov [rsi + 24], rax",
            "stmxcsr [rsi + 32]",
            "call {call}",
            "xor eax, eax",
            "2:",
            call = sym call::<F>,
            in("rdi") &raw mut work,
            in("rsi") landing,
            out("eax") code,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
            clobber_abi("C"),
        );
    }
    LANDING.set(ptr::null());
    if code == 0 { Ok(()) } else { Err(Error::from_code(code)) }
}

/// Makes [`attempt`] give `error`.
///
/// # Safety
/// The thread is inside `attempt`, and no frame since owns anything.
pub unsafe fn abandon(error: Error) -> ! {
    // SAFETY: `attempt` is still running, so its landing is filled in and its frame is whole.
    unsafe {
        asm!(
            "ldmxcsr [rsi + 32]",
            "mov rbx, [rsi + 8]",
            "mov rbp, [rsi + 16]",
            "mov rcx, [rsi + 24]",
            "mov rsp, [rsi]",
            "jmp rcx",
            in("rsi") LANDING.get(),
            in("eax") error as u32,
            options(noreturn),
        )
    }
}
