//! `__managed__` variables. The host's is the object, and the device's variable is a pointer to it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::Context;
use crate::device::Cuda;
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

/// Lets a GPU reach them all, since a kernel may be given the address of another unit's.
pub fn pin_all(cuda: &mut Cuda) {
    for (&start, &size) in VARIABLES.lock().unwrap().iter() {
        // A module that uses the variable tries again, and reports a failure.
        let _ = cuda.pin(start, size);
    }
}

impl Context {
    /// Points the device's `variable` at the host's `object`.
    pub(super) fn connect_managed(&mut self, variable: *mut u8, (object, size): (usize, usize)) -> Result {
        if !self.description().reaches_host_memory {
            return Err(
                Error::NotSupported.because("__managed__ variables need a device that can use host memory")
            );
        }
        self.on_cuda(|cuda| match cuda.pin(object, size) {
            Ok(()) | Err(Error::HostMemoryAlreadyRegistered) => Ok(()),
            Err(error) => Err(error.because("cannot map a __managed__ variable for the GPU")),
        })?;
        self.store_address(variable, object)
    }
}
