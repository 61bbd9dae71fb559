//! The process's kernels and variables, by the addresses under which programs name them.
//!
//! Constructors fill it before `main`, when no device should be opened yet. So it is no part of the context.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;

use super::{exit, sanitizer};
use crate::error::{Error, Result};
use crate::module::{Kernel, Module};

/// By the address of the stub, or by `CUfunction`.
static KERNELS: Mutex<BTreeMap<usize, Kernel>> = Mutex::new(BTreeMap::new());

/// A variable's module and index there, by the address of its shadow.
static VARIABLES: Mutex<BTreeMap<usize, (Module, usize)>> = Mutex::new(BTreeMap::new());

pub fn register(module: Module) {
    exit::watch_main_thread();
    // Units that instantiate the same template share a stub, and any copy of the kernel serves.
    for kernel in module.kernels() {
        KERNELS.lock().unwrap().entry(kernel.stub.addr()).or_insert(kernel);
        sanitizer::notice(kernel);
    }
    for (index, variable) in module.variables().enumerate().filter(|(_, it)| !it.shadow.is_null()) {
        VARIABLES.lock().unwrap().entry(variable.shadow.addr()).or_insert((module, index));
    }
}

/// The kernels of a module that a program loads have no stubs. Each is known by its id, which is its `CUfunction`.
pub fn register_library(module: Module) {
    KERNELS.lock().unwrap().extend(module.kernels().map(|kernel| (kernel.id(), kernel)));
}

pub fn forget_library(module: Module) {
    for kernel in module.kernels() {
        KERNELS.lock().unwrap().remove(&kernel.id());
    }
}

pub fn kernel(stub: *const c_void) -> Result<Kernel> {
    KERNELS.lock().unwrap().get(&stub.addr()).copied().ok_or(Error::InvalidDeviceFunction)
}

pub fn kernels() -> Vec<Kernel> {
    KERNELS.lock().unwrap().values().copied().collect()
}

/// Its module, and its index there.
pub fn variable(shadow: *const c_void) -> Result<(Module, usize)> {
    VARIABLES.lock().unwrap().get(&shadow.addr()).copied().ok_or(Error::InvalidSymbol)
}
