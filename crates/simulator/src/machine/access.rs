//! Loads, stores and atomics. Each must be aligned, and lie within memory of the space that it names.

use super::warp::Warp;
use super::{Fault, Result, Surroundings};
use crate::Code;
use crate::ptx::{Access, Op, Space};

/// # Safety
/// `size` bytes are readable.
unsafe fn load(place: *const u8, size: u64) -> u64 {
    // SAFETY: each arm reads the caller's `size` bytes, since a type has 1, 2, 4 or 8.
    unsafe {
        match size {
            1 => place.read().into(),
            2 => place.cast::<u16>().read_unaligned().into(),
            4 => place.cast::<u32>().read_unaligned().into(),
            _ => place.cast::<u64>().read_unaligned(),
        }
    }
}

/// # Safety
/// `size` bytes are writable.
unsafe fn store(place: *mut u8, size: u64, value: u64) {
    // SAFETY: each arm writes the caller's `size` bytes, since a type has 1, 2, 4 or 8.
    unsafe {
        match size {
            1 => place.write(value as u8),
            2 => place.cast::<u16>().write_unaligned(value as u16),
            4 => place.cast::<u32>().write_unaligned(value as u32),
            _ => place.cast::<u64>().write_unaligned(value),
        }
    }
}

impl Warp {
    pub fn access(&mut self, around: &mut Surroundings, lane: usize, op: &Op) -> Result {
        let module = around.module;
        match op {
            Op::Load { access, to, .. } => {
                let (place, size) = (self.place(around, lane, access, to.len(), op)?, access.ty.bytes());
                for (index, &register) in to.iter().enumerate() {
                    // SAFETY: the place has that many elements.
                    let value = unsafe { load(place.add(index * size as usize), size) };
                    self.write(lane, register, access.ty.extender()(value));
                }
            }
            Op::Store { access, from } => {
                let (place, size) = (self.place(around, lane, access, from.len(), op)?, access.ty.bytes());
                for (index, &operand) in from.iter().enumerate() {
                    // SAFETY: the place has that many elements, and is in a space that can be written.
                    unsafe {
                        store(place.add(index * size as usize), size, self.read(module, lane, operand))
                    };
                }
            }
            Op::Atomic { access, to, from, function } => {
                let (place, size) = (self.place(around, lane, access, 1, op)?, access.ty.bytes());
                let extend = access.ty.extender();
                let [b, c] = from.map(|operand| extend(self.read(module, lane, operand)));
                // SAFETY: the place has one element.
                let old = extend(unsafe { load(place, size) });
                // SAFETY: the place has one element, and is in a space that can be written.
                unsafe { store(place, size, function(old, b, c, 0)) };
                self.write(lane, *to, old);
            }
            _ => unreachable!("no other operation accesses memory"),
        }
        Ok(())
    }

    /// Where the host has `count` elements that a lane names.
    fn place(
        &mut self,
        around: &mut Surroundings,
        lane: usize,
        access: &Access,
        count: usize,
        op: &Op,
    ) -> Result<*mut u8> {
        let given = self.read(around.module, lane, access.base).wrapping_add(access.offset);
        let given = if access.is_narrow { given & u64::from(u32::MAX) } else { given };
        let size = access.ty.bytes() * count as u64;
        let fault = |code, what: &str| {
            Fault(
                code,
                format!("{what} access to {size} bytes at {given:#x} in the {:?} space", access.space),
            )
        };
        let (space, address) = match access.space {
            Space::Generic => {
                let windows = [Space::Shared, Space::Local, Space::Param];
                let found = windows.into_iter().find(|space| space.holds(given));
                found.map_or((Space::Global, given), |space| (space, given - space.window()))
            }
            space => (space, given),
        };
        let offset = address.wrapping_sub(space.start());
        let within = |start: *mut u8, length: usize| {
            (offset < length as u64 && size <= length as u64 - offset)
                .then(|| start.wrapping_add(offset as usize))
        };
        let (module, params, local) =
            (around.module, &around.grid.params, &mut self.lanes[lane].local_memory);
        let place = match (space, op) {
            (Space::Generic | Space::Global, _) => around.memory.locate(address, size),
            (Space::Shared, _) => within(around.shared.as_mut_ptr(), around.shared.len()),
            (Space::Local, Op::Load { .. } | Op::Store { .. }) => within(local.as_mut_ptr(), local.len()),
            (Space::Param, Op::Load { .. }) => within(params.as_ptr().cast_mut(), params.len()),
            (Space::Const, Op::Load { .. }) => {
                around.memory.locate(module.bank, 1).and_then(|bank| within(bank, module.bank_bytes as usize))
            }
            _ => None,
        };
        match place {
            Some(_) if address & (size - 1) != 0 => Err(fault(Code::MisalignedAddress, "a misaligned")),
            Some(place) => Ok(place),
            None => Err(fault(Code::IllegalAddress, "an illegal")),
        }
    }
}
