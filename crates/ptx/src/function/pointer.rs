//! Pointers: their arithmetic, their state spaces, and the addresses that instructions take.

use kernc_ir::{AddressSpace, Conversion, Inst, Intrinsic, Op, Value};

use super::Emitter;
use crate::operand::{Address, Base, Class, Operand};
use crate::spaces::Space;

/// An offset in an address is an `i32`. This leaves room for the size of what is there.
const MAX_OFFSET: u64 = 1 << 30;

impl Emitter<'_> {
    pub(super) fn space(&self, value: Value) -> Space {
        self.spaces[value.index()]
    }

    /// Like [`Self::operand`], but a pointer is in `space`, which is its own or generic.
    pub(super) fn operand_in(&mut self, value: Value, part: usize, space: Space) -> Operand {
        match self.function[value] {
            Inst { ty, .. } if ty.address_space().is_none() => self.operand(value, part),
            Inst { op: Op::Const(_) | Op::Undef, .. } => Operand::Immediate(space.class(), 0),
            _ => {
                let pointer = self.operand(value, part);
                self.in_space(pointer, self.space(value), space)
            }
        }
    }

    pub(super) fn in_space(&mut self, pointer: Operand, from: Space, to: Space) -> Operand {
        if from == to {
            return pointer;
        }
        let mut pointer = self.in_register(pointer);
        if from == Space::Shared {
            pointer = self.computed(Class::B64, "cvt.u64.u32", &[pointer]);
        }
        if from != Space::Generic {
            pointer = self.computed(Class::B64, format_args!("cvta{from}.u64"), &[pointer]);
        }
        if to != Space::Generic {
            pointer = self.computed(Class::B64, format_args!("cvta.to{to}.u64"), &[pointer]);
        }
        if to == Space::Shared { self.computed(Class::B32, "cvt.u32.u64", &[pointer]) } else { pointer }
    }

    /// The variable that `value` is the address of.
    fn variable(&mut self, value: Value) -> Option<Base> {
        match self.function[value].op {
            Op::SlotAddress(slot) => Some(Base::Slot(slot)),
            Op::Address(name) if self.ty(value).address_space() != Some(AddressSpace::Generic) => {
                Some(Base::Global(name))
            }
            Op::Intrinsic(Intrinsic::DynamicShared) => {
                self.code.uses_dynamic_shared = true;
                Some(Base::DynamicShared)
            }
            Op::Param if self.space(value) == Space::Param => {
                self.function.params().iter().position(|&param| param == value).map(Base::Param)
            }
            _ => None,
        }
    }

    pub(super) fn take_address(&mut self, value: Value) {
        let base = self.variable(value).unwrap_or_else(|| {
            self.code.uses_function_pointers = true;
            Base::Global(self.function[value].op.symbol().expect("any other address is a function's"))
        });
        self.move_address(self.result(value, 0), base);
    }

    pub(super) fn move_address(&mut self, result: Operand, base: Base) {
        emit!(self, "mov.u{} {result}, {base}", result.class().bits());
    }

    pub(super) fn add_to_pointer(&mut self, value: Value) {
        let (args, result) = (&self.function[value].args, self.result(value, 0));
        let offset =
            if result.class() == Class::B32 { self.low_word(args[1], 0) } else { self.operand(args[1], 0) };
        emit!(
            self,
            "add.s{} {result}, {}, {offset}",
            result.class().bits(),
            self.operand_in(args[0], 0, self.space(value))
        );
    }

    /// Where `pointer` points.
    pub(super) fn address(&mut self, mut pointer: Value) -> Address {
        let (space, mut offset) = (self.space(pointer), 0i64);
        loop {
            let Inst { op, args, .. } = &self.function[pointer];
            match op {
                Op::Convert(Conversion::AddressSpace) => {}
                Op::PtrAdd
                    if let Some(step) = self.function.constant(args[1])
                        && let Some(sum) = offset.checked_add(step as i64)
                        && sum.unsigned_abs() < MAX_OFFSET =>
                {
                    offset = sum;
                }
                _ => break,
            }
            pointer = args[0];
        }
        let base = self.variable(pointer).unwrap_or_else(|| Base::Register(self.register(pointer, 0)));
        Address { space, base, offset }
    }

    /// A new register that holds `address`.
    pub(super) fn pointer_to(&mut self, address: Address) -> Operand {
        let pointer = self.temporary(address.space.class());
        self.move_address(pointer, address.base);
        if address.offset != 0 {
            emit!(self, "add.s{} {pointer}, {pointer}, {}", pointer.class().bits(), address.offset);
        }
        pointer
    }

    /// No instruction names the constant bank and writes. A program that gets to one is wrong.
    pub(super) fn writable_address(&mut self, pointer: Value) -> Address {
        if self.space(pointer) == Space::Const {
            Address::new(Space::Generic, Base::Register(self.operand_in(pointer, 0, Space::Generic)))
        } else {
            self.address(pointer)
        }
    }
}
