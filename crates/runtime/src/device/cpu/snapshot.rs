//! The first values of a module's variables, which a reset puts back.

use std::{ptr, slice};

use crate::error::{Error, Result};
use crate::module::Module;

const PIECE_BYTES: usize = 4096;
static ZEROS: [u8; PIECE_BYTES] = [0; PIECE_BYTES];

/// For each piece of a module's variables: a 0 if it is all zero, or else a 1 and its bytes.
pub struct Snapshot(Vec<u8>);

impl Snapshot {
    pub fn take(module: Module) -> Result<Snapshot> {
        let mut saved = Vec::new();
        for (start, size) in pieces(module) {
            // SAFETY: it is part of a variable, and no kernel is running.
            let bytes = unsafe { slice::from_raw_parts(start, size) };
            let kept = if *bytes == ZEROS[..size] { &[] } else { bytes };
            saved.try_reserve(1 + kept.len()).map_err(|_| Error::MemoryAllocation)?;
            saved.push((!kept.is_empty()).into());
            saved.extend_from_slice(kept);
        }
        Ok(Snapshot(saved))
    }

    /// `module` is the one that it was taken of.
    pub fn restore(&self, module: Module) {
        let mut rest = &self.0[..];
        for (start, size) in pieces(module) {
            let kept = if rest.split_off_first() == Some(&1) { rest.split_off(..size) } else { None };
            let first = kept.unwrap_or(&ZEROS[..size]);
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
