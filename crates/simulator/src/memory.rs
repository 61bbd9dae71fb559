//! The memory that the GPU can reach. Device memory has addresses that crash the host if it uses them.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::collections::BTreeMap;

use crate::Code;

pub const TOTAL_BYTES: u64 = 8 << 30;

/// Above every address of the host's.
const DEVICE_START: u64 = 0x9000_0000_0000;
/// The driver's own alignment. It rounds sizes up as far, so a GPU forgives a small overrun.
const GRAIN: u64 = 512;
/// The driver cuts allocations of up to this size from blocks that it reuses, and does not clear.
const SMALL_BYTES: u64 = 1 << 20;

/// What memory holds that nobody has written.
pub const GARBAGE: u8 = 0xcd;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    /// A module's variable or constant bank.
    Variable,
    Managed,
    Pinned,
    Registered,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub start: u64,
    size: u64,
    pub kind: Kind,
    /// Where its bytes really are.
    host: usize,
}

#[derive(Default)]
pub struct Memory {
    regions: BTreeMap<u64, Region>,
    last_found: Cell<Option<Region>>,
    /// Device addresses are never reused, and have gaps between them.
    addresses_used: u64,
    pub bytes_used: u64,
}

impl Region {
    /// Where a range is, if this has it all.
    pub fn locate(self, start: u64, size: u64) -> Option<*mut u8> {
        let offset = start.checked_sub(self.start)?;
        (offset.checked_add(size)? <= self.size).then_some((self.host + offset as usize) as *mut u8)
    }
}

fn layout(size: u64) -> Layout {
    // Only a small alignment gets pages that are zeroed at their first use.
    Layout::array::<u128>((size + 2 * GRAIN) as usize / 16).expect("the size is below the total")
}

impl Memory {
    pub fn allocate(&mut self, size: u64, kind: Kind) -> Result<u64, Code> {
        Code::OutOfMemory.unless(size <= TOTAL_BYTES.saturating_sub(self.bytes_used))?;
        let size = if kind == Kind::Variable { size } else { size.next_multiple_of(GRAIN) };
        // SAFETY: the layout has a size.
        let block = unsafe { alloc::alloc_zeroed(layout(size)) };
        Code::OutOfMemory.unless(!block.is_null())?;
        let host = (block.expose_provenance() + 1).next_multiple_of(GRAIN as usize);
        // SAFETY: at least 16 bytes of the block come before `host`.
        unsafe { (host as *mut *mut u8).sub(1).write(block) };
        if kind != Kind::Variable && size <= SMALL_BYTES {
            // SAFETY: the block has that many bytes from `host` on.
            unsafe { (host as *mut u8).write_bytes(GARBAGE, size as usize) };
        }
        let start = match kind {
            Kind::Device | Kind::Variable => DEVICE_START + self.addresses_used,
            _ => host as u64,
        };
        self.addresses_used += (size + 1).next_multiple_of(1 << 16) + (1 << 16);
        self.bytes_used += size;
        self.regions.insert(start, Region { start, size, kind, host });
        Ok(start)
    }

    pub fn register(&mut self, start: u64, size: u64) -> Result<(), Code> {
        Code::InvalidValue.unless(size > 0 && start < DEVICE_START)?;
        let before = self.regions.range(..start + size).next_back();
        Code::AlreadyRegistered.unless(before.is_none_or(|(_, other)| other.start + other.size <= start))?;
        self.regions.insert(start, Region { start, size, kind: Kind::Registered, host: start as usize });
        Ok(())
    }

    /// Says whether a region of one of `kinds` started there.
    pub fn release(&mut self, start: u64, kinds: &[Kind]) -> bool {
        let Some(&region) = self.regions.get(&start).filter(|it| kinds.contains(&it.kind)) else {
            return false;
        };
        self.regions.remove(&start);
        self.last_found.set(None);
        if region.kind != Kind::Registered {
            self.bytes_used -= region.size;
            // SAFETY: `allocate` left the block's address there.
            unsafe { alloc::dealloc((region.host as *const *mut u8).sub(1).read(), layout(region.size)) };
        }
        true
    }

    pub fn region(&self, address: u64) -> Option<Region> {
        let has_it = |region: &Region| address.wrapping_sub(region.start) < region.size;
        self.last_found.get().filter(has_it).or_else(|| {
            let found = self.regions.range(..=address).next_back().map(|(_, &it)| it).filter(has_it);
            self.last_found.set(found);
            found
        })
    }

    pub fn locate(&self, start: u64, size: u64) -> Option<*mut u8> {
        self.region(start)?.locate(start, size)
    }

    pub fn is_pageable(&self, address: u64) -> bool {
        address < DEVICE_START && self.region(address).is_none()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        while let Some((&start, &Region { kind, .. })) = self.regions.first_key_value() {
            self.release(start, &[kind]);
        }
    }
}
