//! Which memory a program holds, so that a bad pointer gets an error code instead of a crash.

use std::collections::BTreeMap;
use std::ops::Range;
use std::{mem, ptr};

use super::quarantine::Quarantine;
use super::{Context, managed};
use crate::device::{Device, Memory};
use crate::error::{Error, Result};
use crate::{libc, spare_memory, stack};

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
    /// Whether the runtime needs it, so that no stale pointer of the program's may free it.
    is_own: bool,
    backing: Option<Backing>,
}

/// What the device has allocated: an allocation and its margins.
#[derive(Clone, Copy)]
struct Backing {
    start: usize,
    size: usize,
    memory: Memory,
}

#[derive(Default)]
pub struct Allocations {
    by_start: BTreeMap<usize, Allocation>,
    device_bytes: usize,
    pub quarantine: Quarantine,
}

impl Allocation {
    fn adopted(start: usize, size: usize, kind: Kind) -> Allocation {
        Allocation { start, size, kind, is_own: false, backing: None }
    }

    fn device_bytes(&self) -> usize {
        if matches!(self.kind, Kind::Device | Kind::Managed) { self.size } else { 0 }
    }

    /// # Safety
    /// No queued work uses it, and it is not used again.
    unsafe fn free(self, device: &mut dyn Device) {
        if let Some(Backing { start, memory, .. }) = self.backing {
            // SAFETY: the device allocated it so, and the caller is done with it.
            unsafe { device.free(start as *mut u8, memory) }
        }
    }
}

impl Allocations {
    /// Records memory that the runtime did not allocate.
    pub fn adopt(&mut self, start: *mut u8, size: usize, kind: Kind) {
        let start = start.expose_provenance();
        self.by_start.insert(start, Allocation::adopted(start, size, kind));
    }

    /// Frees everything. The device must be idle.
    pub fn release(self, device: &mut dyn Device) {
        for allocation in self.by_start.into_values().chain(self.quarantine.held()) {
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

    /// Whether `range` can be the program's own memory: it is mapped, and clear of what the device has
    /// allocated, margins and lately freed memory included.
    pub fn may_be_host_memory(&self, range: Range<usize>) -> bool {
        // Most small copies are of a local variable, for which a system call would be most of the cost.
        if stack::holds(&range) {
            return true;
        }
        let mut near = self.around(range.end - 1).chain(self.quarantine.latest()).filter_map(|it| it.backing);
        !near.any(|it| it.start < range.end && range.start < it.start + it.size) && libc::is_mapped(range)
    }
}

impl Context {
    pub fn allocation(&self, pointer: *const u8) -> Option<Allocation> {
        let variable = |(start, size)| Allocation::adopted(start, size, Kind::Managed);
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
        self.allocate_for(false, size, kind)
    }

    /// For the runtime itself. It stays until [`Context::free_own`] or a reset.
    pub(super) fn allocate_own(&mut self, size: usize, kind: Kind) -> Result<*mut u8> {
        self.allocate_for(true, size, kind)
    }

    fn allocate_for(&mut self, is_own: bool, size: usize, kind: Kind) -> Result<*mut u8> {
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
        let attempt = |context: &mut Context| {
            spare_memory::hold().and_then(|()| context.device.allocate(padded, memory))
        };
        let backing = attempt(self).or_else(|_| {
            self.empty_quarantine();
            attempt(self)
        })?;
        let backing = Backing { start: backing.expose_provenance(), size: padded, memory };
        let start = (backing.start + margin).next_multiple_of(ALIGNMENT);
        let allocation = Allocation { start, size, kind, is_own, backing: Some(backing) };
        self.state.allocations.device_bytes += allocation.device_bytes();
        self.state.allocations.by_start.insert(start, allocation);
        Ok(start as *mut u8)
    }

    fn empty_quarantine(&mut self) {
        for allocation in mem::take(&mut self.state.allocations.quarantine).held() {
            // SAFETY: the device was idle when it was freed, and it has left the quarantine.
            unsafe { allocation.free(&mut *self.device) };
        }
    }

    /// Frees the program's allocation that starts at `start`, if it is of one of `kinds`.
    pub fn free(&mut self, start: *mut u8, kinds: &[Kind]) -> Result {
        self.free_if(start.addr(), |it| !it.is_own && kinds.contains(&it.kind))
    }

    pub(super) fn free_own(&mut self, start: usize) -> Result {
        self.free_if(start, |it| it.is_own)
    }

    fn free_if(&mut self, start: usize, is_allowed: impl FnOnce(&Allocation) -> bool) -> Result {
        if start == 0 {
            return Ok(());
        }
        let found = self.state.allocations.by_start.get(&start).copied();
        let allocation = found.filter(is_allowed).ok_or(Error::InvalidValue)?;
        self.synchronize()?;
        if allocation.kind == Kind::Registered {
            self.on_cuda(|cuda| cuda.unpin(start))?;
        }
        // NVIDIA's driver knows its own addresses, and counts the memory that is free.
        let is_held = allocation.backing.is_some() && self.cuda().is_none();
        let allocations = &mut self.state.allocations;
        allocations.by_start.remove(&start);
        allocations.device_bytes -= allocation.device_bytes();
        for allocation in if is_held { allocations.quarantine.hold(allocation) } else { vec![allocation] } {
            // SAFETY: the device is idle, and the allocation is in neither the table nor the quarantine.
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
                Error::InvalidValue.unless(self.state.allocations.may_be_host_memory(start.addr()..end))?;
                spare_memory::hold()?;
                self.on_cuda(|cuda| cuda.pin(start.expose_provenance(), size))?;
                self.state.allocations.adopt(start, size, Kind::Registered);
                Ok(())
            }
        }
    }
}
