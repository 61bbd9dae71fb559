//! Reading and writing bit-fields, without touching a byte that holds none of their bits.

use kernc_ir::{BinaryOp, Type, Value};
use kernc_sema::{Bits, Ty};

use crate::function::Lowering;
use crate::places::Place;

/// The bytes of a bit-field that one access reaches.
struct Piece {
    offset: u32,
    ty: Type,
    /// How many low bits of the piece are not the field's.
    skipped: u32,
    /// Which bit of the field's value is the piece's first.
    position: u32,
    width: u32,
}

/// Covers exactly the bytes that hold the field.
fn pieces(start: u32, width: u32) -> impl Iterator<Item = Piece> {
    let end = start + width;
    let mut next = 0;
    std::iter::from_fn(move || {
        let offset = next;
        let left = end.div_ceil(8) - offset;
        let ty = [Type::I64, Type::I32, Type::I16, Type::I8].into_iter().find(|ty| ty.size() <= left)?;
        next += ty.size();
        let first = start.max(offset * 8);
        let width = end.min(next * 8) - first;
        Some(Piece { offset, ty, skipped: first - offset * 8, position: first - start, width })
    })
}

impl Lowering<'_> {
    fn shift(&mut self, op: BinaryOp, value: Value, count: u32) -> Value {
        if count == 0 { value } else { self.builder.binary_with(op, value, count.into()) }
    }

    /// Extends the low `width` bits as `ty` asks.
    fn extend_bits(&mut self, value: Value, width: u32, ty: Ty) -> Value {
        let unused = self.builder.ty(value).bits() - width;
        let raised = self.shift(BinaryOp::Shl, value, unused);
        self.shift(if self.cx.is_signed(ty) { BinaryOp::AShr } else { BinaryOp::LShr }, raised, unused)
    }

    pub fn load_bits(&mut self, place: &Place, bits: Bits, ty: Ty) -> Value {
        let value_type = self.cx.value_type(ty);
        let width = u32::from(bits.width).min(value_type.bits());
        let mut value = self.builder.int(value_type, 0);
        for piece in pieces(bits.start.into(), width) {
            let at = self.part(place, piece.offset.into(), None);
            let bytes = self.builder.load(piece.ty, at.pointer, at.access);
            let lowered = self.shift(BinaryOp::LShr, bytes, piece.skipped);
            let resized = self.builder.resize(lowered, value_type, false);
            let placed = self.shift(BinaryOp::Shl, resized, piece.position);
            value = self.builder.binary(BinaryOp::Or, value, placed);
        }
        self.extend_bits(value, width, ty)
    }

    pub fn store_bits(&mut self, place: &Place, bits: Bits, value: Value, ty: Ty) -> Value {
        let width = u32::from(bits.width).min(self.builder.ty(value).bits());
        for piece in pieces(bits.start.into(), width) {
            let at = self.part(place, piece.offset.into(), None);
            let lowered = self.shift(BinaryOp::LShr, value, piece.position);
            let resized = self.builder.resize(lowered, piece.ty, false);
            let mut bytes = self.shift(BinaryOp::Shl, resized, piece.skipped);
            if piece.width < piece.ty.bits() {
                let mask = ((1 << piece.width) - 1) << piece.skipped;
                let old = self.builder.load(piece.ty, at.pointer, at.access);
                let kept = self.builder.binary_with(BinaryOp::And, old, !mask);
                let new = self.builder.binary_with(BinaryOp::And, bytes, mask);
                bytes = self.builder.binary(BinaryOp::Or, kept, new);
            }
            self.builder.store(at.pointer, bytes, at.access);
        }
        self.extend_bits(value, width, ty)
    }
}

#[cfg(test)]
mod tests {
    use super::pieces;

    #[test]
    fn pieces_cover_each_bit_once_and_no_other_byte() {
        for start in 0..8 {
            for width in 1..=128 {
                let (mut byte, mut bit) = (0, 0);
                for piece in pieces(start, width) {
                    assert_eq!((piece.offset, piece.position), (byte, bit));
                    assert_eq!(piece.offset * 8 + piece.skipped, start + bit);
                    assert!(piece.width > 0 && piece.skipped + piece.width <= piece.ty.bits());
                    byte += piece.ty.size();
                    bit += piece.width;
                }
                assert_eq!((byte, bit), ((start + width).div_ceil(8), width));
            }
        }
    }
}
