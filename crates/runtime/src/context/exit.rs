//! The end of the process, which other threads may spend in the runtime, and the device on their kernels.
//!
//! `exit` first destroys its thread's own values, then runs handlers and static destructors, the latest first. An
//! OpenCL driver's compiler makes static objects as it works, so those go before the runtime's handler can run.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Context, lock};
use crate::error::{Error, Result};
use crate::libc;

/// How long `exit` waits for another thread's call, which may be an endless kernel. A compiler that is destroyed
/// at work crashes, whereas otherwise only what kernels have printed is lost.
const PATIENCE_WITH_COMPILER: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(1);

/// True until a device without one is open.
static MAY_HAVE_COMPILER: AtomicBool = AtomicBool::new(true);
static HAS_MAIN_ENDED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static FINISH_ON_EXIT: FinishOnExit = const { FinishOnExit };
}

/// Lets the compiler finish when a thread ends, since that may be by `exit`. The main thread ends in no other way.
struct FinishOnExit;

impl Drop for FinishOnExit {
    fn drop(&mut self) {
        if MAY_HAVE_COMPILER.load(Ordering::Relaxed) {
            HAS_MAIN_ENDED.fetch_or(is_main_thread(), Ordering::Relaxed);
            let patience = if is_main_thread() { PATIENCE_WITH_COMPILER } else { Duration::ZERO };
            lock::try_with(patience, Context::finish);
        }
    }
}

fn is_main_thread() -> bool {
    libc::gettid() == process::id()
}

/// The main thread may leave all launches to others.
pub fn watch_main_thread() {
    if is_main_thread() {
        let _ = FINISH_ON_EXIT.try_with(|_| ());
    }
}

/// For a context whose driver has loaded, so that [`close`] runs before the driver's own handlers.
pub fn arrange(context: &Context) {
    MAY_HAVE_COMPILER.store(context.description().has_compiler, Ordering::Relaxed);
    libc::atexit(close);
}

/// Prints what kernels have left to print, and keeps later destructors from a driver that is gone.
extern "C" fn close() {
    lock::refuse_calls();
    let patience = if MAY_HAVE_COMPILER.load(Ordering::Relaxed) { PATIENCE_WITH_COMPILER } else { PATIENCE };
    lock::try_with(patience, Context::synchronize);
}

impl Context {
    /// Other threads get no more code compiled while the main one destroys the compiler.
    pub(super) fn check_compiler(&self) -> Result {
        let is_going = self.description().has_compiler && HAS_MAIN_ENDED.load(Ordering::Relaxed);
        Error::CudartUnloading.unless(!is_going || is_main_thread())
    }

    /// Sees to it that the calling thread does not end before the compiler is done with its launch.
    pub(super) fn finish_before_exit(&mut self) -> Result {
        let is_arranged = !self.description().has_compiler || FINISH_ON_EXIT.try_with(|_| ()).is_ok();
        if is_arranged { Ok(()) } else { self.finish() }
    }
}
