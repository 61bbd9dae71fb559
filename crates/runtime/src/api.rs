//! The C functions that programs call, as `cuda_runtime_api.h` declares them.
//!
//! They translate arguments and record errors; the rules are in [`crate::context`]. Each asks of its pointers
//! what CUDA's documentation does. Where a reference can say that, it is one, and the function is safe.

/// Defines each copy without a stream as its twin that has one.
macro_rules! blocking_copies {
    ($($name:ident($($arg:ident: $ty:ty),*) = $twin:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $ty),*) -> Status {
            // SAFETY: CUDA asks the same of both functions' pointers.
            unsafe { $twin($($arg,)* crate::context::BLOCKING) }
        }
    )*};
}

mod array;
mod capture;
mod device;
mod driver;
mod event;
mod executable;
mod function;
mod graph;
mod launch;
mod memory;
mod node;
mod pool;
mod properties;
mod stream;
mod texture;
mod transfer;

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use crate::context::{self, Context};
use crate::error::{self, Error, Result};

/// A `cudaError_t`.
type Status = u32;

/// Where a function stores a result.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

const UNKNOWN_CODE: &CStr = c"unrecognized error code";

thread_local! {
    static LAST_ERROR: Cell<Option<Error>> = const { Cell::new(None) };
}

fn status(result: Result) -> Status {
    result.map_or_else(
        |error| {
            LAST_ERROR.set(Some(error));
            error as Status
        },
        |()| 0,
    )
}

fn call(action: impl FnOnce(&mut Context) -> Result) -> Status {
    status(context::with(action))
}

fn store<T>(out: Out<T>, value: T) -> Result {
    out.ok_or(Error::InvalidValue)?.write(value);
    Ok(())
}

/// Stores what `action` gives. It does not run if there is nowhere to store that.
fn answer<T>(out: Out<T>, action: impl FnOnce(&mut Context) -> Result<T>) -> Status {
    call(|context| {
        Error::InvalidValue.unless(out.is_some())?;
        store(out, action(context)?)
    })
}

/// # Safety
/// `start` is null, or points to `count` values that outlive the call.
unsafe fn items<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    Error::InvalidValue.unless(count == 0 || !start.is_null())?;
    // SAFETY: `start` is not null, so the caller vouches for `count` values.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } })
}

/// Unfinished work is an answer, which `cudaGetLastError` does not keep.
fn query_status(result: Result) -> Status {
    if result == Err(Error::NotReady) { Error::NotReady as Status } else { status(result) }
}

/// A program sees one device, the one that `KERNC_DEVICE` picks.
fn check_device(device: i32) -> Result {
    Error::InvalidDevice.unless(device == 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaPeekAtLastError() -> Status {
    context::sticky_error().or(LAST_ERROR.get()).map_or(0, |error| error as Status)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetLastError() -> Status {
    let status = cudaPeekAtLastError();
    LAST_ERROR.set(None);
    status
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorName(status: Status) -> *const c_char {
    error::describe(status).map_or(UNKNOWN_CODE, |(name, _)| name).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorString(status: Status) -> *const c_char {
    error::describe(status).map_or(UNKNOWN_CODE, |(_, description)| description).as_ptr()
}
