//! Which memory a program holds, so that a bad pointer gets an error code instead of a crash.

use std::collections::BTreeMap;
use std::ptr;

use super::sanitizer::{self, Quarantine};
use super::{Context, managed};
use crate::device::{Device, Memory};
use crate::error::{Error, Result};

pub const ALIGNMENT: usize = 256;

/// Spare bytes on both sides of an allocation. A GPU forgives a small overrun, so working programs
/// have them, and here one would reach the heap's own records.
const MARGIN: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    Managed,
    Pinned,
    /// The program's own memory, after `cudaHostRegister`.
    Registered,
    Variable,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub start: usize,
    pub size: usize,
    pub kind: Kind,
    /// What the device returned, if it allocated this.
    backing: Option<(usize, Memory)>,
}

#[derive(Default)]
pub struct Allocations {
    by_start: BTreeMap<usize, Allocation>,
    device_bytes: usize,
    pub quarantine: Quarantine,
}

impl Allocation {
    fn device_bytes(&self) -> usize {
        if matches!(self.kind, Kind::Device | Kind::Managed) { self.size } else { 0 }
    }

    /// # Safety
    /// No queued work uses it, and it is not used again.
    unsafe fn free(self, device: &mut dyn Device) {
        if let Some((start, memory)) = self.backing {
            // SAFETY: the caller's promise.
            unsafe { device.free(start as *mut u8, memory) }
        }
    }
}

impl Allocations {
    /// Records memory that the runtime did not allocate.
    pub fn adopt(&mut self, start: *mut u8, size: usize, kind: Kind) {
        let start = start.expose_provenance();
        self.by_start.insert(start, Allocation { start, size, kind, backing: None });
    }

    /// Frees everything. The device must be idle.
    pub fn release(self, device: &mut dyn Device) {
        for allocation in self.by_start.into_values().chain(self.quarantine.into_held()) {
            // SAFETY: the device is idle, and the table is consumed.
            unsafe { allocation.free(device) }
        }
    }

    /// The last allocation that starts at or before `address`, and the next.
    pub fn around(&self, address: usize) -> impl Iterator<Item = Allocation> {
        let after = std::iter::once_with(move || self.by_start.range(address.saturating_add(1)..).next());
        self.by_start.range(..=address).next_back().into_iter().chain(after.flatten()).map(|(_, &it)| it)
    }

    /// The last allocation that has a byte in `first..=last`.
    fn overlapping(&self, first: usize, last: usize) -> Option<Allocation> {
        let (_, allocation) = self.by_start.range(..=last).next_back()?;
        (allocation.start + allocation.size > first).then_some(*allocation)
    }
}

impl Context {
    pub fn allocation(&self, pointer: *const u8) -> Option<Allocation> {
        let variable = |(start, size)| Allocation { start, size, kind: Kind::Managed, backing: None };
        let found = self.state.allocations.overlapping(pointer.addr(), pointer.addr());
        found.or_else(|| managed::find(pointer.addr()).map(variable))
    }

    pub fn kernels_reach(&self, kind: Kind) -> bool {
        match kind {
            Kind::Device | Kind::Variable => true,
            Kind::Managed | Kind::Pinned => self.description().has_shared_memory,
            Kind::Registered => self.description().reaches_host_memory,
        }
    }

    /// As far as this process knows.
    pub fn free_bytes(&self) -> usize {
        self.description().memory_bytes.saturating_sub(self.state.allocations.device_bytes)
    }

    /// Null for no bytes.
    pub fn allocate(&mut self, size: usize, kind: Kind) -> Result<*mut u8> {
        if size == 0 {
            return Ok(ptr::null_mut());
        }
        let memory = match (kind, self.description().has_shared_memory) {
            (Kind::Managed, false) => {
                return Err(Error::NotSupported.because("this device has no managed memory"));
            }
            (Kind::Pinned, false) => Memory::Host,
            (Kind::Pinned, true) => Memory::Mapped,
            (Kind::Managed, true) => Memory::Managed,
            _ => Memory::Device,
        };
        Error::MemoryAllocation.unless(memory != Memory::Device || size <= self.free_bytes())?;
        // NVIDIA's driver aligns and pads by itself.
        let margin = if self.cuda().is_some() { 0 } else { MARGIN };
        let padded = size.checked_add(2 * margin + margin.min(ALIGNMENT)).ok_or(Error::MemoryAllocation)?;
        let backing =
            self.device.allocate(padded, memory).ok_or(Error::MemoryAllocation)?.expose_provenance();
        let start = (backing + margin).next_multiple_of(ALIGNMENT);
        let allocation = Allocation { start, size, kind, backing: Some((backing, memory)) };
        self.state.allocations.device_bytes += allocation.device_bytes();
        self.state.allocations.by_start.insert(start, allocation);
        Ok(start as *mut u8)
    }

    /// Frees the allocation that starts at `start`, if it is of one of `kinds`.
    pub fn free(&mut self, start: *mut u8, kinds: &[Kind]) -> Result {
        if start.is_null() {
            return Ok(());
        }
        let found = self.state.allocations.by_start.get(&start.addr());
        let allocation = *found.filter(|found| kinds.contains(&found.kind)).ok_or(Error::InvalidValue)?;
        self.synchronize()?;
        if allocation.kind == Kind::Registered {
            self.on_cuda(|cuda| cuda.unpin(allocation.start))?;
        }
        self.state.allocations.by_start.remove(&allocation.start);
        self.state.allocations.device_bytes -= allocation.device_bytes();
        let is_held = sanitizer::is_on() && allocation.backing.is_some();
        for allocation in
            if is_held { self.state.allocations.quarantine.hold(allocation) } else { vec![allocation] }
        {
            // SAFETY: the device is idle, and the allocation has left the table.
            unsafe { allocation.free(&mut *self.device) };
        }
        Ok(())
    }

    /// Passes on advice about managed memory, or without any a wish to move it. Only NVIDIA's driver listens.
    pub fn hint(&mut self, start: usize, size: usize, advice: Option<u32>, is_for_host: bool) -> Result {
        // A `__managed__` variable stays in the host's memory.
        if size == 0 || managed::find(start).is_some() {
            return Ok(());
        }
        self.on_cuda(|cuda| cuda.hint(start, size, advice, is_for_host))
    }

    pub fn register_host_memory(&mut self, start: *mut u8, size: usize) -> Result {
        Error::InvalidValue.unless(!start.is_null() && size > 0)?;
        let end = start.addr().checked_add(size).ok_or(Error::InvalidValue)?;
        match self.state.allocations.overlapping(start.addr(), end - 1).map(|other| other.kind) {
            Some(Kind::Registered) => Err(Error::HostMemoryAlreadyRegistered),
            Some(_) => Err(Error::InvalidValue),
            None => {
                self.on_cuda(|cuda| cuda.pin(start.expose_provenance(), size))?;
                self.state.allocations.adopt(start, size, Kind::Registered);
                Ok(())
            }
        }
    }
}
