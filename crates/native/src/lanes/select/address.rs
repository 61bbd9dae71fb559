//! Makes x86's memory operands of pointers.

use kernc_ir::{BinaryOp, Conversion, Function, Inst as IrInst, Op, Type, Value};

use super::Selector;
use crate::lanes::machine::{Base, Memory, Operand, Reg};
use crate::lanes::shape::Index;

/// Leaves room in 32 bits for the offsets of the lanes.
pub(super) const MAX_OFFSET: i64 = 1 << 28;

/// What `pointer` is a small constant away from, and that plus `offset`.
pub(super) fn split_offset(function: &Function, mut pointer: Value, mut offset: i32) -> (Value, i32) {
    while let IrInst { op: Op::PtrAdd, args, .. } = &function[pointer]
        && let Some(bytes) = function.constant(args[1])
        && let sum = (bytes as i64).wrapping_add(offset.into())
        && (-MAX_OFFSET..MAX_OFFSET).contains(&sum)
    {
        (pointer, offset) = (args[0], sum as i32);
    }
    (pointer, offset)
}

impl Selector<'_> {
    /// Where the base of an affine pointer points, with the arithmetic that x86 does for free taken in.
    pub(super) fn address(&mut self, pointer: Value, offset: i32) -> Memory {
        let inst = &self.function[pointer];
        match inst.op {
            Op::SlotAddress(slot) => return Memory::new(Base::Frame, self.slots[slot.index()] + offset),
            Op::Convert(Conversion::AddressSpace) => return self.address(inst.args[0], offset),
            Op::PtrAdd => match self.base(inst.args[1]) {
                Operand::Int(bytes)
                    if (-MAX_OFFSET..MAX_OFFSET).contains(&bytes.wrapping_add(offset.into())) =>
                {
                    return self.address(inst.args[0], offset + bytes as i32);
                }
                Operand::Reg(bytes) if self.plan.home(pointer) == self.block => {
                    let index = self.scaled_index(inst.args[1]).unwrap_or((bytes, 0));
                    let base = self.base(inst.args[0]);
                    return Memory { base: Base::Reg(self.reg(base)), index: Some(index), offset };
                }
                _ => {}
            },
            _ => {}
        }
        let base = self.base(pointer);
        Memory::new(Base::Reg(self.reg(base)), offset)
    }

    fn scaled_index(&mut self, bytes: Value) -> Option<(Reg, u8)> {
        let IrInst { op, args, .. } = &self.function[bytes];
        let scale = match (op, self.constant(*args.get(1)?)?) {
            (Op::Binary(BinaryOp::Mul), factor @ (2 | 4 | 8)) => factor.ilog2() as u8,
            (Op::Binary(BinaryOp::Shl), count @ 1..=3) => count as u8,
            _ => return None,
        };
        let index = self.base(args[0]);
        Some((self.reg(index), scale))
    }

    pub(super) fn without_index(&mut self, address: Memory) -> Memory {
        if address.index.is_some() { Memory::new(Base::Reg(self.lea(address, true)), 0) } else { address }
    }

    /// Adds a 64-bit `count` of `scale` bytes.
    pub(super) fn advanced(&mut self, address: Memory, count: Operand, scale: i64) -> Memory {
        if scale == 0 {
            return address;
        }
        let (count, scale) = match scale {
            1 | 2 | 4 | 8 => (count, scale.ilog2() as u8),
            _ => (self.scalar_binary(BinaryOp::Mul, Type::I64, count, Operand::Int(scale)), 0),
        };
        Memory { index: Some((self.reg(count), scale)), ..self.without_index(address) }
    }

    /// Adds what the `index` stands for where its `I32` is `value`.
    pub(super) fn indexed(&mut self, address: Memory, index: Index, value: Operand) -> Memory {
        let count = if index.is_signed { self.sign_extended(Type::I32, value) } else { value };
        self.advanced(address, count, index.scale)
    }
}
