//! Copies and fills: a few wide accesses, or a loop of them.

use kernc_ir::{Access, Op, Value};
use smallvec::SmallVec;

use super::Emitter;
use super::memory::{MAX_BYTES, Place};
use crate::operand::{Address, Base, Class, Operand, Operands};

/// More accesses than this make a loop.
const MAX_UNROLLED: u64 = 32;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Memory(Place),
    /// A register with one byte four times.
    Repeated(Operand),
}

impl Emitter<'_> {
    pub(super) fn copy_or_fill(&mut self, value: Value, access: Access) {
        let args = &self.function[value].args;
        let from = if matches!(self.function[value].op, Op::Copy(_)) {
            Source::Memory(self.source(value, 1, access))
        } else {
            let byte = self.extended(args[1], 0, Class::B32, false);
            Source::Repeated(self.computed(
                Class::B32,
                "mul.lo.s32",
                &[byte, Operand::Immediate(Class::B32, 0x0101_0101)],
            ))
        };
        let (to, size) = (Place::new(self.writable_address(args[0]), access), self.operand(args[2], 0));
        self.move_bytes(to, from, size);
    }

    pub(super) fn move_bytes(&mut self, mut to: Place, mut from: Source, size: Operand) {
        let width = to.access.align.min(MAX_BYTES);
        let known = if let Operand::Immediate(_, size) = size { Some(size as u64) } else { None };
        if let Some(size) = known.filter(|&size| size <= MAX_UNROLLED * u64::from(width)) {
            return self.move_few(to, from, size as u32);
        }
        let mut cursors = vec![self.cursor(&mut to)];
        if let Source::Memory(place) = &mut from {
            cursors.push(self.cursor(place));
        }
        let left = self.computed(Class::B64, "mov.b64", &[size]);
        self.move_in_steps(to, from, &cursors, left, width);
        match known {
            Some(size) => self.move_few(to, from, (size % u64::from(width)) as u32),
            None if width > 1 => self.move_in_steps(to, from, &cursors, left, 1),
            None => {}
        }
    }

    /// Makes `place` count from a register of its own.
    fn cursor(&mut self, place: &mut Place) -> Operand {
        let cursor = self.pointer_to(place.address);
        place.address = Address::new(place.address.space, Base::Register(cursor));
        cursor
    }

    /// Until fewer than `step` bytes are `left`.
    fn move_in_steps(&mut self, to: Place, from: Source, cursors: &[Operand], left: Operand, step: u32) {
        let (again, done) = (self.new_label(), self.new_label());
        self.place(again);
        let is_done = self.computed(
            Class::Predicate,
            "setp.lt.u64",
            &[left, Operand::Immediate(Class::B64, step.into())],
        );
        emit!(self, "@{is_done} bra {done}");
        self.move_few(to, from, step);
        for cursor in cursors {
            emit!(self, "add.s{} {cursor}, {cursor}, {step}", cursor.class().bits());
        }
        emit!(self, "sub.s64 {left}, {left}, {step}");
        emit!(self, "bra {again}");
        self.place(done);
    }

    /// All loads come first, so that they overlap in time.
    fn move_few(&mut self, to: Place, from: Source, size: u32) {
        let mut stores: SmallVec<[(u32, u32, Operands); 4]> = SmallVec::new();
        let mut offset = 0;
        while offset < size {
            let bytes = 1 << to.access.align.min(MAX_BYTES).min(size - offset).ilog2();
            let (bits, count) = (8 * u32::min(bytes, 4), bytes.div_ceil(4));
            let parts: Operands = match from {
                Source::Memory(place) => {
                    let parts: Operands = (0..count).map(|_| self.temporary(Class::B32)).collect();
                    self.load_parts(&parts, bits, place.plus(offset));
                    parts
                }
                Source::Repeated(word) => (0..count).map(|_| word).collect(),
            };
            stores.push((offset, bits, parts));
            offset += bytes;
        }
        for (offset, bits, parts) in stores {
            self.store_parts(&parts, bits, to.plus(offset));
        }
    }
}
