//! How threads get at the one context: the first opens it, and each call holds its lock.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::Context;
use crate::device::Cuda;
use crate::error::{Error, Result};

/// `None` before the first call.
type Slot = Option<Result<Context>>;

static CONTEXT: Mutex<Slot> = Mutex::new(None);

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether the thread holds the lock, or the holder may be waiting for it.
    static IS_BARRED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `action`, whose calls of the runtime fail instead of waiting for ever.
pub(super) fn barred<T>(action: impl FnOnce() -> T) -> T {
    let was_barred = IS_BARRED.replace(true);
    let result = action();
    IS_BARRED.set(was_barred);
    result
}

fn locked<T>(action: impl FnOnce(&mut Slot) -> Result<T>) -> Result<T> {
    Error::NotPermitted.unless(!IS_BARRED.get())?;
    let check_open = || Error::CudartUnloading.unless(!IS_CLOSED.load(Ordering::Relaxed));
    check_open()?;
    barred(|| {
        let mut slot = CONTEXT.lock().unwrap();
        check_open().and_then(|()| action(&mut slot))
    })
}

/// Runs `action` on the context, which the first call opens, even if an error has stuck.
pub fn with_any<T>(action: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
    locked(|slot| {
        // The program may free some and try again.
        slot.take_if(|opened| matches!(opened, Err(Error::MemoryAllocation)));
        let context = slot.get_or_insert_with(Context::open).as_mut().map_err(|error| *error)?;
        if let Err(error) = context.on_cuda(Cuda::enter) {
            context.state.sticky.get_or_insert(error);
        }
        action(context)
    })
}

/// Runs `action` on the context, unless an error has stuck.
pub fn with<T>(action: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
    with_any(|context| {
        context.state.sticky.map_or_else(|| action(context), Err).map_err(|error| {
            // NVIDIA's driver reports a kernel's fault from whichever call comes next.
            if error.is_fault() { context.fail(error) } else { error }
        })
    })
}

pub fn sticky_error() -> Option<Error> {
    let sticky = |slot: &Slot| slot.as_ref()?.as_ref().ok()?.state.sticky;
    locked(|slot| Ok(sticky(slot))).ok()?
}

/// Turns every later call away, so that `exit` gets the lock.
pub(super) fn refuse_calls() {
    IS_CLOSED.store(true, Ordering::Relaxed);
}

/// Runs `action` if the context is open, and the lock is free within `patience`.
pub(super) fn try_with(patience: Duration, action: impl FnOnce(&mut Context) -> Result) {
    let start = Instant::now();
    while !IS_BARRED.get() {
        if let Ok(mut slot) = CONTEXT.try_lock() {
            if let Some(Ok(context)) = &mut *slot {
                let _ = barred(|| context.on_cuda(Cuda::enter).and_then(|()| action(context)));
            }
            return;
        } else if start.elapsed() >= patience {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}
