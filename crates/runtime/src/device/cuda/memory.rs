//! What the driver does with memory beyond the trait: pitched rows, pinning and hints.

use super::Cuda;
use super::ffi::{self, Rectangle, Rows, get};
use crate::error::Result;

impl Cuda {
    /// Counts what other processes and the driver itself hold.
    pub fn free_bytes(&self) -> Result<usize> {
        // SAFETY: it stores two sizes.
        get(|free| unsafe { (self.driver.memory_info)(free, &mut 0) })
    }

    /// Each place comes with its pitch. The driver may refuse a pitch that it did not choose.
    ///
    /// # Safety
    /// As for [`Device::copy`](super::Device::copy), for each row.
    pub unsafe fn copy_rows(
        &mut self,
        to: (*mut u8, usize),
        from: (*mut u8, usize),
        [width, height]: [usize; 2],
    ) -> Result {
        let rectangle = Rectangle { from: Rows::at(from.0, from.1), to: Rows::at(to.0, to.1), width, height };
        // SAFETY: the caller keeps each row valid until it is copied, and the driver reads the description at once.
        unsafe { (self.driver.copy_rows)(&rectangle, self.stream) }.check()
    }

    /// # Safety
    /// As for [`Device::fill`](super::Device::fill), for each row.
    pub unsafe fn fill_rows(
        &mut self,
        to: (*mut u8, usize),
        byte: u8,
        [width, height]: [usize; 2],
    ) -> Result {
        // SAFETY: the caller keeps each row valid until it is filled.
        unsafe { (self.driver.fill_rows)(to.0, to.1, byte, width, height, self.stream) }.check()
    }

    /// Pins the program's own memory, and maps it for kernels.
    pub fn pin(&mut self, start: usize, size: usize) -> Result {
        // SAFETY: the driver checks the range.
        unsafe { (self.driver.register_host)(start as *mut u8, size, ffi::HOST_MEMORY_MAPPED) }.check()
    }

    pub fn unpin(&mut self, start: usize) -> Result {
        // SAFETY: the driver checks the address.
        unsafe { (self.driver.unregister_host)(start as *mut u8) }.check()
    }

    /// Gives a `cudaMemoryAdvise` about managed memory, or without one moves it to the GPU or the host.
    pub fn hint(&mut self, start: usize, size: usize, advice: Option<u32>, is_for_host: bool) -> Result {
        // A GPU that cannot fault pages in takes no hints.
        if self.gpu.attribute(ffi::CONCURRENT_MANAGED_ACCESS)? == 0 {
            return Ok(());
        }
        let (start, place) = (start as *const u8, if is_for_host { -1 } else { self.gpu.ordinal });
        // SAFETY: the driver checks the range.
        let status = unsafe {
            match advice {
                Some(advice) => (self.driver.advise)(start, size, advice, place),
                None => (self.driver.prefetch)(start, size, place, self.stream),
            }
        };
        status.check()
    }
}
