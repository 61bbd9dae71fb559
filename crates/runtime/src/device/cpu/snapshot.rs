//! The first values of a module's variables, which a reset puts back.

use std::collections::BTreeMap;
use std::{ptr, slice};

use crate::module::Module;

const PIECE_BYTES: usize = 4096;
static ZEROS: [u8; PIECE_BYTES] = [0; PIECE_BYTES];

/// The pieces of a module's variables that are not all zero, by address.
pub struct Snapshot(BTreeMap<usize, Box<[u8]>>);

impl Snapshot {
    pub fn take(module: Module) -> Snapshot {
        let pieces = pieces(module).filter_map(|(start, size)| {
            // SAFETY: it is part of a variable, and no kernel is running.
            let bytes = unsafe { slice::from_raw_parts(start, size) };
            (*bytes != ZEROS[..size]).then(|| (start.addr(), bytes.into()))
        });
        Snapshot(pieces.collect())
    }

    pub fn restore(&self, module: Module) {
        for (start, size) in pieces(module) {
            let first = self.0.get(&start.addr()).map_or(&ZEROS[..size], |bytes| bytes);
            // SAFETY: it is part of a variable, no kernel is running, and what has changed is writable.
            unsafe {
                if slice::from_raw_parts(start, size) != first {
                    ptr::copy_nonoverlapping(first.as_ptr(), start, size);
                }
            }
        }
    }
}

fn pieces(module: Module) -> impl Iterator<Item = (*mut u8, usize)> {
    module.variables().flat_map(|variable| {
        let size = variable.size as usize;
        let piece = move |offset| (variable.on_cpu.wrapping_add(offset), PIECE_BYTES.min(size - offset));
        (0..size).step_by(PIECE_BYTES).map(piece)
    })
}
