//! The few parts of the C library that std does not offer. The archive is built without cargo, so
//! it can use no crate.

use std::ffi::{c_char, c_int, c_long, c_void};

use crate::error::{Error, Result};

pub const RTLD_NOW: c_int = 2;
pub const MADV_HUGEPAGE: c_int = 14;
pub const SC_PAGESIZE: c_int = 30;
pub const SC_PHYS_PAGES: c_int = 85;

// SAFETY: these are glibc's signatures. Those marked `safe` take only numbers, of which any are allowed.
unsafe extern "C" {
    safe fn calloc(count: usize, size: usize) -> *mut u8;
    pub fn free(memory: *mut u8);
    pub fn madvise(start: *mut u8, size: usize, advice: c_int) -> c_int;
    pub safe fn sysconf(name: c_int) -> c_long;
    pub fn setenv(name: *const c_char, value: *const c_char, overwrite: c_int) -> c_int;
    pub fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    pub fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

#[cfg(any(archive, test))]
pub const MFD_CLOEXEC: u32 = 1;

// SAFETY: these are glibc's signatures. Those marked `safe` read and write through no pointer: `msync` only
// looks its address up, and `atexit` takes a function that is safe to call.
#[cfg(any(archive, test))]
unsafe extern "C" {
    pub fn memfd_create(name: *const c_char, flags: u32) -> c_int;
    pub static mut stdout: *mut c_void;
    pub static mut stderr: *mut c_void;
    pub safe fn atexit(handler: extern "C" fn()) -> c_int;
    pub fn fwrite(bytes: *const u8, size: usize, count: usize, file: *mut c_void) -> usize;
    pub fn fflush(file: *mut c_void) -> c_int;
    pub safe fn gettid() -> u32;
    pub safe fn _exit(status: c_int) -> !;
    pub fn snprintf(buffer: *mut u8, size: usize, format: *const c_char, ...) -> c_int;
    safe fn msync(page: usize, size: usize, flags: c_int) -> c_int;
}

/// Zeroed memory, for [`free`].
pub fn allocate(size: usize) -> Result<*mut u8> {
    Some(calloc(1, size)).filter(|start| !start.is_null()).ok_or(Error::MemoryAllocation)
}

/// Whether the process has memory at every address of `range`.
#[cfg(any(archive, test))]
pub fn is_mapped(range: std::ops::Range<usize>) -> bool {
    const PAGE_BYTES: usize = 4096;
    /// With it Linux writes nothing, and only looks for holes.
    const MS_ASYNC: c_int = 1;
    let page = range.start - range.start % PAGE_BYTES;
    // The system rounds the size up, which must not wrap around.
    range.end <= isize::MAX as usize && msync(page, range.end - page, MS_ASYNC) == 0
}

/// Declares `Functions`, a table of a shared library's, and `functions`, which loads it at the first call.
macro_rules! library {
    ($file:literal: $($field:ident = $symbol:literal ($($param:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Functions {
            $(pub $field: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
        }

        /// `None` if the library is not installed, or lacks a function.
        pub fn functions() -> Option<&'static Functions> {
            static FUNCTIONS: std::sync::OnceLock<Option<Functions>> = std::sync::OnceLock::new();
            FUNCTIONS.get_or_init(load).as_ref()
        }

        fn load() -> Option<Functions> {
            // SAFETY: the name is a C string, and a driver may be loaded at any time. It is never unloaded.
            let library = unsafe { $crate::libc::dlopen($file.as_ptr(), $crate::libc::RTLD_NOW) };
            if library.is_null() {
                return None;
            }
            Some(Functions {
                // SAFETY: the library's specification gives the function this signature, and null is `None`.
                $($field: unsafe {
                    std::mem::transmute::<*mut std::ffi::c_void, Option<unsafe extern "C" fn($($param),*) $(-> $result)?>>(
                        $crate::libc::dlsym(library, $symbol.as_ptr()),
                    )?
                },)*
            })
        }
    };
}
pub(crate) use library;

/// A driver's string, up to its terminator.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)).trim().into()
}
