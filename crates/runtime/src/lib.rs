//! The CUDA runtime that kernc links into programs.
//!
//! The source is compiled twice. `build.rs` compiles it with `--cfg archive` into [`ARCHIVE`],
//! whose `api` module exports the C functions. Cargo compiles it without those, for the compiler,
//! which needs the archive's bytes, the layouts in [`abi`] and the list of [`devices`].

pub mod abi;
mod buffer;
pub mod device;
pub mod error;
mod libc;
pub mod module;
mod stack;

#[cfg(any(archive, test))]
mod api;
#[cfg(any(archive, test))]
mod context;
#[cfg(any(archive, test))]
mod loader;
#[cfg(any(archive, test))]
mod single_copy;
#[cfg(any(archive, test))]
mod spare_memory;

pub use device::{DeviceInfo, devices};

/// A static library. It needs only libc and libgcc's unwinder.
#[cfg(not(archive))]
pub static ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libkernc_runtime.a"));
