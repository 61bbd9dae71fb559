//! The few parts of the C library that std does not offer. The archive is built without cargo, so
//! it can use no crate.

use std::ffi::{c_char, c_int, c_long, c_void};

pub const RTLD_NOW: c_int = 2;
pub const SC_PAGESIZE: c_int = 30;
pub const SC_PHYS_PAGES: c_int = 85;

unsafe extern "C" {
    pub safe fn calloc(count: usize, size: usize) -> *mut u8;
    pub fn free(memory: *mut u8);
    pub safe fn sysconf(name: c_int) -> c_long;
    pub fn setenv(name: *const c_char, value: *const c_char, overwrite: c_int) -> c_int;
    pub fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    pub fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

#[cfg(any(archive, test))]
pub const MFD_CLOEXEC: u32 = 1;

#[cfg(any(archive, test))]
unsafe extern "C" {
    pub fn memfd_create(name: *const c_char, flags: u32) -> c_int;
    pub static mut stdout: *mut c_void;
    pub static mut stderr: *mut c_void;
    pub safe fn atexit(handler: extern "C" fn()) -> c_int;
    pub fn fwrite(bytes: *const u8, size: usize, count: usize, file: *mut c_void) -> usize;
    pub fn snprintf(buffer: *mut u8, size: usize, format: *const c_char, ...) -> c_int;
}
