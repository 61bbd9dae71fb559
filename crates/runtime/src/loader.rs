//! What the dynamic linker has loaded: the program and its libraries.

use std::ffi::{c_char, c_int, c_void};
use std::ops::Range;

const PT_LOAD: u32 = 1;

/// The start of `struct dl_phdr_info`: the program, or a library.
#[repr(C)]
pub struct Loaded {
    pub base: usize,
    path: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
pub struct Segment {
    pub kind: u32,
    flags: u32,
    file_offset: usize,
    pub address: usize,
    physical_address: usize,
    file_size: usize,
    pub size: usize,
    align: usize,
}

type Visit<'a> = &'a mut dyn FnMut(&Loaded, &[Segment]);

// SAFETY: this is glibc's signature, with a prefix of its struct.
unsafe extern "C" {
    fn dl_iterate_phdr(
        each: unsafe extern "C" fn(&Loaded, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
}

/// In the order of loading.
pub fn for_each_loaded(mut visit: Visit) {
    unsafe extern "C" fn each(loaded: &Loaded, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: `visit` is what is passed below, and the dynamic linker gives this many segments.
        unsafe {
            (*visit.cast::<Visit>())(
                loaded,
                std::slice::from_raw_parts(loaded.segments, loaded.segment_count.into()),
            )
        };
        0
    }
    // SAFETY: `each` has the callback's signature, and `visit` outlives the call.
    unsafe { dl_iterate_phdr(each, (&raw mut visit).cast()) };
}

/// The path of the file whose code or static data holds all of `range`. The program's is empty.
pub fn holder(range: Range<usize>) -> Option<*const c_char> {
    let mut path = None;
    for_each_loaded(&mut |loaded, segments| {
        let holds = |it: &Segment| {
            loaded.base + it.address <= range.start && range.end <= loaded.base + it.address + it.size
        };
        if segments.iter().any(|segment| segment.kind == PT_LOAD && holds(segment)) {
            path = Some(loaded.path);
        }
    });
    path
}
