//! Asks the loader which addresses belong to the program's files, as constants and `__managed__` variables do.

use std::ffi::{c_char, c_int, c_void};
use std::ops::Range;
use std::slice;

const PT_LOAD: u32 = 1;

/// The start of `dl_phdr_info`.
#[repr(C)]
struct File {
    base: usize,
    name: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    offset: usize,
    address: usize,
    physical_address: usize,
    size_in_file: usize,
    size: usize,
    align: usize,
}

unsafe extern "C" {
    fn dl_iterate_phdr(
        visit: unsafe extern "C" fn(&File, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
}

pub fn hold(mut range: Range<usize>) -> bool {
    unsafe extern "C" fn holds(file: &File, _: usize, range: *mut c_void) -> c_int {
        // SAFETY: the loader passes a file with its segments, and the pointer that it was given.
        let (segments, range) = unsafe {
            (slice::from_raw_parts(file.segments, file.segment_count.into()), &*range.cast::<Range<usize>>())
        };
        let mut loaded =
            segments.iter().filter(|it| it.kind == PT_LOAD).map(|it| (file.base + it.address, it.size));
        loaded.any(|(start, size)| start <= range.start && range.end <= start + size).into()
    }
    // SAFETY: `holds` takes the pointer for what it is.
    unsafe { dl_iterate_phdr(holds, (&raw mut range).cast()) != 0 }
}
