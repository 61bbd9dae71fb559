//! Loads, stores, copies and fills: once if they are uniform, and otherwise as transfers for the lanes.

use kernc_ir::{Access, Inst as IrInst, Op, Type, Value};

use super::Selector;
use super::scalar::size_index;
use super::transfer::{QUAD, Transfer};
use crate::lanes::is_long;
use crate::lanes::machine::{Memory, Operand, VECTOR_BYTES};
use crate::lanes::opcode as x86;
use crate::lanes::shape::Shape;

/// Longer copies and fills are left to a helper.
const MAX_PIECEWISE_BYTES: u64 = 128;
const MAX_UNIFORM_BYTES: u64 = 512;
const EACH_BYTE: u64 = 0x0101_0101;

impl Selector<'_> {
    pub(super) fn load(&mut self, value: Value, access: Access) {
        let (ty, pointer) = (self.function[value].ty, self.function[value].args[0]);
        if self.has_base(value) {
            let address = self.address(pointer, 0);
            let base = self.scalar_unary(x86::ZERO_EXTEND[size_index(ty)], address.into());
            self.forms[value.index()].base = Some(base.into());
        } else if self.shape(value) == Shape::UNIFORM {
            let address = self.address(pointer, 0);
            let lanes = self.load_for_all(ty, address);
            self.define(value, [lanes; 2]);
        } else {
            let transfer = self.new_load(ty, access.align);
            self.transfer(transfer, pointer, 0);
            self.define(value, transfer.lanes().map(Operand::from));
        }
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let ty = self.function[value].ty;
        if [pointer, value].iter().any(|&it| self.shape(it) != Shape::UNIFORM) {
            let lanes = self.lanes(value);
            let [a, b] =
                self.each(lanes, |this, half| this.vector_reg(half).into()).map(|it| self.vector_reg(it));
            return self.transfer(Transfer { ty, data: [a, b, a, b], is_store: true, align: 1 }, pointer, 0);
        }
        let (opcode, data) = if ty.is_float() {
            let [lanes, _] = self.lanes(value);
            (x86::VPEXTR, self.vector_reg(lanes))
        } else {
            let base = self.base(value);
            (x86::STORE, self.reg(base))
        };
        let address = self.address(pointer, 0);
        self.plain(opcode[size_index(ty)], Some(data), None, address, 0);
    }

    /// Whether it is short enough to do here.
    pub(super) fn copy_or_fill(&mut self, inst: &IrInst) -> bool {
        let (to, from) = (inst.args[0], inst.args[1]);
        let is_uniform = [to, from].iter().all(|&it| self.shape(it) == Shape::UNIFORM);
        let is_short = |&size: &u64| match is_uniform {
            true => size <= MAX_UNIFORM_BYTES && size.is_multiple_of(VECTOR_BYTES as u64),
            false => size <= MAX_PIECEWISE_BYTES,
        };
        let Some(size) = self.constant(inst.args[2]).filter(is_short).map(|size| size as i32) else {
            return false;
        };
        let filling = matches!(inst.op, Op::Fill(_)).then(|| match self.constant(from) {
            Some(byte) => self.splat(byte * EACH_BYTE, false),
            None => {
                let bytes = self.lanes(from);
                self.times(Type::I32, bytes, EACH_BYTE)[0]
            }
        });
        if is_uniform {
            for offset in (0..size).step_by(VECTOR_BYTES) {
                let piece = filling.unwrap_or_else(|| self.address(from, offset).into());
                let (piece, address) = (self.vector_reg(piece), self.address(to, offset));
                self.plain(x86::VMOVUPS_STORE, Some(piece), None, address, 0);
            }
            return true;
        }
        // `filling` has 32 bits for each lane.
        let pieces = [QUAD, Type::I64, Type::I32, Type::I16, Type::I8];
        let pieces = &pieces[if filling.is_some() && self.shape(from) != Shape::UNIFORM { 2 } else { 0 }..];
        let mut offset = 0;
        while let Some(&ty) = pieces.iter().find(|ty| offset + ty.size() as i32 <= size) {
            let mut piece = self.new_load(ty, 1);
            match filling {
                Some(words) => {
                    let [words, _] = self.wrapped(ty, [words; 2]);
                    piece.data = [self.vector_reg(words); 4];
                }
                None => self.transfer(piece, from, offset),
            }
            self.transfer(Transfer { is_store: true, ..piece }, to, offset);
            offset += ty.size() as i32;
        }
        true
    }

    pub(super) fn load_for_all(&mut self, ty: Type, address: Memory) -> Operand {
        if ty.size() >= 4 {
            return self.unary(x86::VBROADCAST[usize::from(is_long(ty))], address.into());
        }
        let narrow = self.scalar_unary(x86::ZERO_EXTEND[size_index(ty)], address.into());
        self.broadcast(narrow.into(), false)
    }
}
