//! The allocator, and the pages that it holds or is about to use.

use std::alloc::{GlobalAlloc, Layout};
use std::ops::Range;

use kernc_source::Language;
use libmimalloc_sys::mi_option_t;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Makes a lack of memory an error, where Rust would abort.
struct Allocator;

#[inline(always)]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { crate::exit::out_of_memory() } else { memory }
}

/// The allocator gives each class of sizes a run of pages, of up to 512 KiB. With fewer classes a small compile
/// touches half as many huge pages, and the kernel's zeroing of those is its largest cost.
#[inline(always)]
fn rounded_size(size: usize) -> usize {
    if (1 << 10..64 << 10).contains(&size) { size.next_power_of_two() } else { size }
}

#[inline(always)]
fn rounded(layout: Layout) -> Layout {
    // SAFETY: the alignment is a layout's, and only a small size changes.
    unsafe { Layout::from_size_align_unchecked(rounded_size(layout.size()), layout.align()) }
}

// SAFETY: it gives what `MiMalloc` does, with each size rounded up in the same way, or ends the process.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { MiMalloc.alloc(rounded(layout)) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { MiMalloc.alloc_zeroed(rounded(layout)) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { MiMalloc.realloc(memory, rounded(layout), rounded_size(size)) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller makes the same promises.
        unsafe { MiMalloc.dealloc(memory, rounded(layout)) }
    }
}

const HUGE_PAGE: usize = 2 << 20;

/// The addresses that this thread is about to use, for another processor to [`fault_in`].
///
/// The kernel's zeroing of fresh pages is a sixth of preprocessing, which runs on one thread. The
/// allocator fills a thread's region upwards. If that guess is wrong, only the head start is lost.
pub fn next_pages(language: Language) -> Range<usize> {
    // About what a small file takes, with the headers that it gets unasked.
    let count = match language {
        Language::OpenCl => 1,
        Language::C | Language::Cxx => 3,
        Language::Cuda => 6,
    };
    let newest = Box::new(0u8);
    let first = (&raw const *newest).addr().next_multiple_of(HUGE_PAGE);
    first..first + count * HUGE_PAGE
}

pub fn fault_in(pages: Range<usize>) {
    // One call for each page, since `mmap` in other threads waits for the call to end.
    for page in pages.step_by(HUGE_PAGE) {
        // SAFETY: this advice changes no byte, and fails harmlessly where nothing is mapped.
        unsafe { libc::madvise(page as *mut _, HUGE_PAGE, libc::MADV_POPULATE_WRITE) };
    }
}

/// It follows that option in `mimalloc.h`, but the bindings have no name for it.
const PURGE_DELAY: mi_option_t = libmimalloc_sys::mi_option_eager_commit_delay + 1;

/// The allocator would give pages back between two builds, and each build would wait for fresh ones.
/// To be called before any thread is started.
pub fn keep_freed_pages() {
    // SAFETY: the caller is the only thread so far. A negative delay means never.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, -1) }
}

/// The memory that the process has in use, or 0 if the system does not say.
pub fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmRSS:").nth(1);
    kilobytes.and_then(|count| count.parse().ok()).unwrap_or(0) << 10
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_option_is_the_one_whose_default_is_ten_milliseconds() {
        // SAFETY: no test sets an option.
        assert_eq!(unsafe { libmimalloc_sys::mi_option_get(super::PURGE_DELAY) }, 10);
    }
}
