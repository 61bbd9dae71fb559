//! Makes a process use one copy of the runtime, however many of its libraries carry one.
//!
//! Each exported function is a jump through its copy's current table (`forwarding.s`). A note, which no
//! linker hides or drops, says where that choice is kept. When a copy is loaded, it points all at the
//! table of the first: the program's, if that has one. So no linker has to export or bind anything.

use std::ffi::{c_char, c_int, c_void};

use crate::libc::{RTLD_NOW, dlopen};

const PT_LOAD: u32 = 1;
const PT_NOTE: u32 = 4;
const RTLD_NOLOAD: c_int = 4;
const RTLD_NODELETE: c_int = 0x1000;

/// The start of `struct dl_phdr_info`: the program, or a library.
#[repr(C)]
struct Loaded {
    base: usize,
    path: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    file_offset: usize,
    address: usize,
    physical_address: usize,
    file_size: usize,
    size: usize,
    align: usize,
}

#[repr(C)]
struct Note {
    name_size: u32,
    contents_size: u32,
    /// Differs between runtimes whose tables do.
    version: u32,
    name: [u8; 8],
    /// From this field to the pointer to the current table.
    choice: i32,
}

type Visit<'a> = &'a mut dyn FnMut(&Loaded, &[Segment]);

unsafe extern "C" {
    fn dl_iterate_phdr(each: extern "C" fn(&Loaded, usize, *mut c_void) -> c_int, data: *mut c_void)
    -> c_int;
}

/// In the order of loading.
fn for_each_loaded(mut visit: Visit) {
    extern "C" fn each(loaded: &Loaded, _: usize, visit: *mut c_void) -> c_int {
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

/// Keeps `dlclose` from unloading the library that holds `address`.
pub fn keep_loaded<T>(address: *const T) {
    let mut path = None;
    for_each_loaded(&mut |loaded, segments| {
        let holds = |it: &Segment| address.addr().wrapping_sub(loaded.base + it.address) < it.size;
        if segments.iter().any(|segment| segment.kind == PT_LOAD && holds(segment)) {
            path = Some(loaded.path);
        }
    });
    // SAFETY: the path is a C string while its library is loaded. The program's is empty.
    unsafe {
        path.filter(|&path| *path != 0).map(|path| dlopen(path, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE))
    };
}

/// Each copy's first constructor.
#[unsafe(no_mangle)]
extern "C" fn kernc_choose_copy(own: &Note) {
    let mut first = None;
    for_each_loaded(&mut |loaded, segments| {
        for segment in segments.iter().filter(|segment| segment.kind == PT_NOTE) {
            let offsets = (size_of::<Note>()..=segment.size).step_by(4).map(|end| end - size_of::<Note>());
            // SAFETY: the segment is loaded, notes are aligned to 4, and any bytes are a `Note`.
            let notes = offsets.map(|at| unsafe { &*((loaded.base + segment.address + at) as *const Note) });
            for note in notes.filter(|note| (note.name_size, note.name) == (own.name_size, own.name)) {
                if note.version != own.version {
                    eprintln!("kernc: this process has code from two versions of kernc; build all with one");
                    continue;
                }
                let choice = (&raw const note.choice).addr().wrapping_add_signed(note.choice as isize);
                let choice = choice as *mut *const c_void;
                // SAFETY: `forwarding.s` puts it there, in writable data. A copy that is in use has this value.
                unsafe {
                    let table = *first.get_or_insert(*choice);
                    if *choice != table {
                        *choice = table;
                    }
                }
            }
        }
    });
    first.into_iter().for_each(keep_loaded);
}
