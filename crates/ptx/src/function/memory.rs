//! Loads and stores, each as wide as its alignment allows.

use std::fmt;

use kernc_ir::{Access, Flags, Type, Value};

use super::{Emitter, part_bits};
use crate::operand::{Address, Base, Class, Operand, Operands, list};
use crate::spaces::Space;

/// The widest access.
pub(super) const MAX_BYTES: u32 = 16;

/// A place in memory, and how it is accessed.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub address: Address,
    pub access: Access,
    /// Whether nothing writes to it while the kernel runs.
    pub is_read_only: bool,
}

impl Place {
    pub fn new(address: Address, access: Access) -> Self {
        Self { address, access, is_read_only: false }
    }

    /// The bytes `offset` further on, which must keep the alignment that an access to them asks for.
    pub fn plus(self, offset: u32) -> Self {
        Self { address: self.address.plus(offset), ..self }
    }
}

impl Emitter<'_> {
    /// What `value` reads through its argument at `index`.
    pub(super) fn source(&mut self, value: Value, index: usize, access: Access) -> Place {
        let (pointer, flags) = (self.function[value].args[index], self.function[value].flags);
        let (mut address, is_read_only) = (self.address(pointer), flags.contains(Flags::READ_ONLY));
        // Only `__ldg` says so of an unknown pointer, and it takes none but global ones.
        if is_read_only
            && self.ty(pointer) == Type::PTR
            && let Address { space: Space::Generic, base: Base::Register(generic), offset } = address
        {
            let base = Base::Register(self.in_space(generic, Space::Generic, Space::Global));
            address = Address { space: Space::Global, base, offset };
        }
        Place { address, access, is_read_only }
    }

    pub(super) fn load(&mut self, value: Value, access: Access) {
        let place = self.source(value, 0, access);
        self.load_value(value, place);
    }

    pub(super) fn load_value(&mut self, value: Value, place: Place) {
        if self.ty(value).address_space().is_none() || self.space(value) == Space::Generic {
            return self.load_parts(&self.results(value), part_bits(self.ty(value)), place);
        }
        let generic = self.temporary(Class::B64);
        self.load_parts(&[generic], 64, place);
        emit!(self, "cvta.to{}.u64 {}, {generic}", self.space(value), self.result(value, 0));
    }

    pub(super) fn store(&mut self, value: Value, access: Access) {
        let args = &self.function[value].args;
        let address = self.writable_address(args[0]);
        self.store_value(args[1], Place::new(address, access));
    }

    pub(super) fn store_value(&mut self, value: Value, place: Place) {
        let parts = self.stored_parts(value);
        self.store_parts(&parts, part_bits(self.ty(value)), place);
    }

    pub(super) fn load_parts(&mut self, parts: &[Operand], bits: u32, place: Place) {
        let piece_bits = 8 * place.access.align.min(MAX_BYTES);
        if piece_bits >= bits {
            return self.transfer(true, parts, bits, place);
        }
        let count = parts.len() as u32 * bits / piece_bits;
        let pieces: Operands = (0..count).map(|_| self.temporary(Class::holding(piece_bits))).collect();
        self.transfer(true, &pieces, piece_bits, place);
        for (&part, joined) in parts.iter().zip(self.repack(pieces, piece_bits, bits)) {
            self.copy(part, joined);
        }
    }

    pub(super) fn store_parts(&mut self, parts: &[Operand], bits: u32, place: Place) {
        let piece_bits = bits.min(8 * place.access.align.min(MAX_BYTES));
        let pieces = self.repack(parts.into(), bits, piece_bits);
        self.transfer(false, &pieces, piece_bits, place);
    }

    /// Each of `registers` is aligned.
    fn transfer(&mut self, is_load: bool, mut registers: &[Operand], bits: u32, mut place: Place) {
        let space = place.address.space;
        // No other thread can see the rest.
        let is_volatile =
            place.access.volatile && matches!(space, Space::Generic | Space::Global | Space::Shared);
        let volatile = super::flag(is_volatile, ".volatile");
        let cache = super::flag(place.is_read_only && !is_volatile && space == Space::Global, ".nc");
        let most = (8 * place.access.align.min(MAX_BYTES) / bits).min(4) as usize;
        while let Some(first) = registers.first() {
            let (now, later) = registers.split_at(1 << most.min(registers.len()).ilog2());
            let (vector, address) = (["", ".v2", ".v4"][now.len() / 2], place.address);
            let kind = if matches!(first.class(), Class::F32 | Class::F64) { 'f' } else { 'u' };
            let data = fmt::from_fn(|f| {
                if vector.is_empty() { write!(f, "{first}") } else { write!(f, "{{{}}}", list(now)) }
            });
            if is_load {
                emit!(self, "ld{volatile}{space}{cache}{vector}.{kind}{bits} {data}, {address}");
            } else {
                emit!(self, "st{volatile}{space}{vector}.{kind}{bits} {address}, {data}");
            }
            (registers, place) = (later, place.plus(now.len() as u32 * bits / 8));
        }
    }
}
