//! Copies and fills, of one row or of pitched rows and slices.

use super::{Context, Kind};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    /// Whichever the address belongs to.
    Either,
}

#[derive(Clone, Copy)]
pub struct Direction {
    pub from: Side,
    pub to: Side,
}

impl Direction {
    /// From a `cudaMemcpyKind`.
    pub fn new(kind: u32) -> Result<Direction> {
        let (from, to) = match kind {
            0 => (Side::Host, Side::Host),
            1 => (Side::Host, Side::Device),
            2 => (Side::Device, Side::Host),
            3 => (Side::Device, Side::Device),
            4 => (Side::Either, Side::Either),
            _ => return Err(Error::InvalidMemcpyDirection),
        };
        Ok(Direction { from, to })
    }
}

/// Bytes in a row, rows in a slice, and slices.
type Extent = [usize; 3];

#[derive(Clone, Copy)]
pub struct Region {
    pub start: *mut u8,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

// SAFETY: CUDA lets any thread use a program's addresses.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

impl Region {
    /// A region of one slice.
    pub fn rows(start: *mut u8, row_pitch: usize) -> Region {
        Region { start, row_pitch, slice_pitch: 0 }
    }

    /// The bytes from its start to the end of its last row. No part of the extent is 0.
    fn span(self, [width, height, depth]: Extent) -> Option<usize> {
        let last_slice = self.slice_pitch.checked_mul(depth - 1)?;
        self.row_pitch.checked_mul(height - 1)?.checked_add(last_slice)?.checked_add(width)
    }

    fn row_starts(self, [_, height, depth]: Extent) -> impl Iterator<Item = *mut u8> {
        let start =
            move |row, slice| self.start.wrapping_add(slice * self.slice_pitch + row * self.row_pitch);
        (0..depth).flat_map(move |slice| (0..height).map(move |row| start(row, slice)))
    }
}

/// The same bytes in one row a slice, where no region has gaps between its rows.
fn join_rows(extent @ [width, height, depth]: Extent, regions: &[Region]) -> Extent {
    if regions.iter().all(|region| region.row_pitch == width) { [width * height, 1, depth] } else { extent }
}

impl Context {
    /// Memory that the runtime does not know is taken for the host's.
    pub(super) fn check_region(&self, region: Region, extent: Extent, side: Side) -> Result {
        Error::InvalidPitchValue.unless(extent[0] <= region.row_pitch)?;
        let end = region.span(extent).and_then(|span| region.start.addr().checked_add(span));
        let end = end.ok_or(Error::InvalidValue)?;
        Error::InvalidValue.unless(match self.allocation(region.start) {
            // A host buffer may be registered only in part.
            Some(allocation) if allocation.kind == Kind::Registered && side != Side::Device => true,
            Some(allocation) => end <= allocation.start + allocation.size,
            None => side != Side::Device && !region.start.is_null(),
        })
    }

    /// Copies, and waits, so that the program may reuse its own memory at once.
    ///
    /// # Safety
    /// A region in memory that the runtime does not know is valid.
    pub unsafe fn copy(&mut self, to: Region, from: Region, extent: Extent, direction: Direction) -> Result {
        if extent.contains(&0) {
            return Ok(());
        }
        self.check_region(to, extent, direction.to)?;
        self.check_region(from, extent, direction.from)?;
        let extent = join_rows(extent, &[to, from]);
        let mut rows = to.row_starts(extent).zip(from.row_starts(extent)).filter(|(to, from)| to != from);
        // SAFETY: each row is in an allocation or covered by the caller's promise, until the wait below.
        let queued = rows.try_for_each(|(to, from)| unsafe { self.device.copy(to, from, extent[0]) });
        self.synchronize().and(queued)
    }

    pub fn fill(&mut self, to: Region, byte: u8, extent: Extent) -> Result {
        if extent.contains(&0) {
            return Ok(());
        }
        self.check_region(to, extent, Side::Device)?;
        let extent = join_rows(extent, &[to]);
        // SAFETY: each row is in an allocation, and freeing one waits for the device.
        to.row_starts(extent).try_for_each(|row| unsafe { self.device.fill(row, byte, extent[0]) })?;
        // The host may read managed and pinned memory as soon as this returns.
        match self.allocation(to.start).map(|allocation| allocation.kind) {
            Some(Kind::Device | Kind::Variable) => Ok(()),
            _ => self.finish(),
        }
    }
}
