//! Copies and fills, of one row or of pitched rows and slices.

use super::{Context, Kind};
use crate::buffer;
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

/// A texture's levels have it too, where device code reads it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Region {
    pub start: *mut u8,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

// SAFETY: it only names addresses, which CUDA lets any thread use. Whatever reaches through them is `unsafe`.
unsafe impl Send for Region {}
// SAFETY: nothing changes through a shared reference to it.
unsafe impl Sync for Region {}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Region,
    pub from: Region,
    pub extent: Extent,
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub struct Fill {
    pub to: Region,
    /// Its low `element_bytes` bytes are repeated.
    pub value: u32,
    pub element_bytes: usize,
    pub extent: Extent,
}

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

    /// Each slice, as a start and a pitch.
    fn slices(self, depth: usize) -> impl Iterator<Item = (*mut u8, usize)> {
        (0..depth).map(move |slice| (self.start.wrapping_add(slice * self.slice_pitch), self.row_pitch))
    }
}

fn row_starts((start, pitch): (*mut u8, usize), height: usize) -> impl Iterator<Item = *mut u8> {
    (0..height).map(move |row| start.wrapping_add(row * pitch))
}

/// The same bytes in one row a slice, where no region has gaps between its rows.
fn join_rows(extent @ [width, height, depth]: Extent, regions: &[Region]) -> Extent {
    if regions.iter().all(|region| region.row_pitch == width) { [width * height, 1, depth] } else { extent }
}

impl Context {
    /// Memory that the runtime does not know is taken for the host's. No part of the extent is 0.
    pub(super) fn check_region(&self, region: Region, extent: Extent, side: Side) -> Result {
        let (start, [width, height, depth]) = (region.start.addr(), extent);
        Error::InvalidPitchValue.unless(width <= region.row_pitch)?;
        let end = region.span(extent).and_then(|span| start.checked_add(span)).ok_or(Error::InvalidValue)?;
        let is_hosts = || {
            let is_hosts =
                |start: usize, size| self.state.allocations.may_be_host_memory(start..start + size);
            // Anything may lie between the rows.
            let mut rows = region.slices(depth).flat_map(|slice| row_starts(slice, height));
            side != Side::Device
                && (is_hosts(start, end - start) || rows.all(|row| is_hosts(row.addr(), width)))
        };
        Error::InvalidValue.unless(match self.allocation(region.start) {
            Some(allocation) if end <= allocation.start + allocation.size => true,
            // A host buffer may be registered only in part.
            Some(allocation) => allocation.kind == Kind::Registered && is_hosts(),
            None => is_hosts(),
        })
    }

    pub(super) fn check_transfer(&self, &Transfer { to, from, extent, direction }: &Transfer) -> Result {
        if extent.contains(&0) {
            return Ok(());
        }
        self.check_region(to, extent, direction.to)?;
        self.check_region(from, extent, direction.from)
    }

    pub(super) fn check_fill(&self, &Fill { to, element_bytes, extent, .. }: &Fill) -> Result {
        if extent.contains(&0) {
            return Ok(());
        }
        Error::InvalidValue.unless((to.start.addr() | to.row_pitch).is_multiple_of(element_bytes))?;
        self.check_region(to, extent, Side::Device)
    }

    fn is_device_memory(&self, region: Region) -> bool {
        self.allocation(region.start).is_some_and(|it| matches!(it.kind, Kind::Device | Kind::Variable))
    }

    /// Copies in the chosen stream. The program may reuse its pageable memory at once, and if the copy
    /// `is_blocking`, any memory that the host can reach.
    ///
    /// # Safety
    /// A region in memory that the runtime does not know is valid.
    pub(super) unsafe fn copy(&mut self, transfer: Transfer, is_blocking: bool) -> Result {
        self.check_transfer(&transfer)?;
        let Transfer { to, from, extent, .. } = transfer;
        if extent.contains(&0) {
            return Ok(());
        }
        let [width, height, depth] = join_rows(extent, &[to, from]);
        let mut slices = to.slices(depth).zip(from.slices(depth)).filter(|(to, from)| to != from);
        // SAFETY: each row is in an allocation, whose freeing waits, or is the caller's until the wait below.
        // NVIDIA's driver is done with pageable memory when it returns.
        let queued = slices.try_for_each(|(to, from)| unsafe {
            if height > 1 && self.cuda().is_some_and(|cuda| cuda.copy_rows(to, from, [width, height]).is_ok())
            {
                return Ok(());
            }
            let mut rows = row_starts(to, height).zip(row_starts(from, height));
            rows.try_for_each(|(to, from)| self.device.copy(to, from, width))
        });
        let is_awaited = is_blocking && !(self.is_device_memory(to) && self.is_device_memory(from));
        if is_awaited || self.cuda().is_none() { self.synchronize_stream().and(queued) } else { queued }
    }

    /// Copies the runtime's own data, while no kernel runs.
    ///
    /// # Safety
    /// Both ranges are valid.
    pub(super) unsafe fn copy_now(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result {
        // Other streams would overlap the copy.
        if self.cuda().is_some() {
            self.finish()?;
        }
        // SAFETY: the caller's ranges are valid until this returns, which is after the wait.
        unsafe { self.device.copy(to, from, size) }?;
        self.finish()
    }

    /// Stores an address in a device variable, while no kernel runs.
    pub(super) fn store_address(&mut self, place: *mut u8, address: usize) -> Result {
        let size = size_of_val(&address);
        self.check_region(Region::rows(place, size), [size, 1, 1], Side::Device)?;
        // SAFETY: the place has just been found in an allocation.
        unsafe { self.copy_now(place, (&raw const address).cast(), size) }
    }

    /// Fills in the chosen stream.
    pub(super) fn fill(&mut self, fill: Fill) -> Result {
        self.check_fill(&fill)?;
        let Fill { to, value, element_bytes, extent } = fill;
        let element = &value.to_le_bytes()[..element_bytes];
        if extent.contains(&0) {
            return Ok(());
        } else if element.iter().all(|&byte| byte == element[0]) {
            return self.fill_bytes(to, element[0], extent);
        }
        let mut slice = buffer::zeroed(extent[0] * extent[1])?;
        slice.chunks_exact_mut(element_bytes).for_each(|place| place.copy_from_slice(element));
        let from = Region::rows(slice.as_mut_ptr(), extent[0]);
        let direction = Direction { from: Side::Host, to: Side::Device };
        // SAFETY: each slice reads the whole buffer, which outlives a blocking copy.
        unsafe { self.copy(Transfer { to, from, extent, direction }, true) }
    }

    /// The region is checked, and not empty.
    fn fill_bytes(&mut self, to: Region, byte: u8, extent: Extent) -> Result {
        let [width, height, depth] = join_rows(extent, &[to]);
        // SAFETY: each row is in an allocation, and freeing one waits for the device.
        to.slices(depth).try_for_each(|to| unsafe {
            if height > 1 && self.cuda().is_some_and(|cuda| cuda.fill_rows(to, byte, [width, height]).is_ok())
            {
                return Ok(());
            }
            row_starts(to, height).try_for_each(|row| self.device.fill(row, byte, width))
        })?;
        // The host may read managed and pinned memory as soon as this returns.
        if self.is_device_memory(to) { Ok(()) } else { self.synchronize_stream() }
    }
}
