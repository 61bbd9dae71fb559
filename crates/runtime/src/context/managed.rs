//! `__managed__` variables. The host's is the object, and the device's variable is a pointer to it.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::Mutex;

use super::Context;
use crate::error::{Error, Result};

/// The size of each, by address.
static VARIABLES: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

pub fn register_managed(start: *mut u8, size: usize) {
    VARIABLES.lock().unwrap().insert(start.expose_provenance(), size);
}

/// The start and the size of the one that `address` is in.
pub fn find(address: usize) -> Option<(usize, usize)> {
    let (&start, &size) = VARIABLES.lock().unwrap().range(..=address).next_back()?;
    (address - start < size).then_some((start, size))
}

impl Context {
    /// Points the device's `variable` at the host's `object`.
    pub(super) fn connect_managed(&mut self, variable: *mut u8, object: usize) -> Result {
        if !self.description().reaches_host_memory {
            return Err(
                Error::NotSupported.because("__managed__ variables need a device that can use host memory")
            );
        }
        // SAFETY: the variable is a pointer.
        unsafe { self.copy_now(variable, ptr::from_ref(&object).cast(), size_of::<usize>()) }
    }
}
