//! Keeps the runtime's own small allocations from ending a process that has used up its memory.
//!
//! Rust aborts when one fails. So some memory is held back, which such a failure gives up. Until it is had
//! again, whatever would make a lasting object fails with `cudaErrorMemoryAllocation`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::error::{Error, Result};

/// It is never touched, so it takes only addresses.
const LAYOUT: Layout = Layout::new::<[u8; 1 << 20]>();

/// Null, or from [`System`] with [`LAYOUT`].
static SPARE: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

// SAFETY: every block comes from `System` and goes back to it, with the caller's layout.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the trait asks the same of the caller as `System` does.
        let allocate = || unsafe { System.alloc(layout) };
        let start = allocate();
        if !start.is_null() {
            return start;
        }
        replace_spare(ptr::null_mut());
        allocate()
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: `alloc` had the block from `System`.
        unsafe { System.dealloc(start, layout) }
    }
}

fn replace_spare(new: *mut u8) {
    let old = SPARE.swap(new, Ordering::AcqRel);
    if !old.is_null() {
        // SAFETY: `hold` allocated it so, and the swap has made this thread its only owner.
        unsafe { System.dealloc(old, LAYOUT) }
    }
}

/// Fails if there is no memory to spare.
pub fn hold() -> Result {
    if SPARE.load(Ordering::Relaxed).is_null() {
        // SAFETY: the layout's size is not 0.
        let spare = unsafe { System.alloc(LAYOUT) };
        Error::MemoryAllocation.unless(!spare.is_null())?;
        replace_spare(spare);
    }
    Ok(())
}
