//! Makes a process use one copy of the runtime, however many of its libraries carry one.
//!
//! Each exported function is a jump through its copy's current table (`forwarding.s`). A note, which no
//! linker hides or drops, says where that choice is kept. When a copy is loaded, it points all at the
//! table of the first: the program's, if that has one. So no linker has to export or bind anything.

use std::ffi::{c_int, c_void};

use crate::libc::{RTLD_NOW, dlopen};
use crate::loader::{self, for_each_loaded};

const PT_NOTE: u32 = 4;
const RTLD_NOLOAD: c_int = 4;
const RTLD_NODELETE: c_int = 0x1000;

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

/// Keeps `dlclose` from unloading the library that holds `address`.
pub fn keep_loaded<T>(address: *const T) {
    let path = loader::holder(address.addr()..address.addr() + 1);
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
                // SAFETY: `forwarding.s` puts the pointer there, in writable data. A copy that other threads
                // may be using has this value already, so only one that is being loaded is written.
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
