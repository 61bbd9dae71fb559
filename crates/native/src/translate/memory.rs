//! Slots, copies, fills and volatile accesses.

use cranelift_codegen::ir::{
    InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Type as ClifType, Value, types,
};
use kernc_ir::{Slot, Type};

use super::{Result, Translator};

/// An access that may be merged with others, or dropped.
pub(super) const PLAIN: MemFlagsData = MemFlagsData::new().with_notrap();
pub(super) const STACK_ALIGN: u32 = 16;
/// Longer copies and fills call the C library.
pub(super) const INLINE_BYTES: u32 = 64;
const MAX_SLOT_BYTES: u64 = 1 << 30;

impl Translator<'_> {
    /// A slot with room to find an address of this alignment in it.
    pub(super) fn new_slot(&mut self, size: u32, align: u32) -> StackSlot {
        let size = size.max(1).saturating_add(align.saturating_sub(STACK_ALIGN));
        let shift = align.clamp(1, STACK_ALIGN).ilog2() as u8;
        self.cursor.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, shift))
    }

    fn aligned_address(&mut self, slot: StackSlot, align: u32) -> Value {
        let address = self.ins().stack_addr(types::I64, slot, 0);
        if align > STACK_ALIGN { self.align_up(address, align) } else { address }
    }

    pub(super) fn align_up(&mut self, address: Value, align: u32) -> Value {
        let past = self.offset(address, align - 1);
        self.ins().band_imm_s(past, -i64::from(align))
    }

    pub(super) fn offset(&mut self, address: Value, bytes: u32) -> Value {
        if bytes == 0 { address } else { self.ins().iadd_imm_s(address, i64::from(bytes)) }
    }

    /// The address of a new slot.
    pub(super) fn temporary(&mut self, size: u32, align: u32) -> Value {
        let slot = self.new_slot(size, align);
        self.aligned_address(slot, align)
    }

    pub(super) fn slot_address(&mut self, slot: Slot) -> Result<Value> {
        let data = self.function[slot];
        if data.size >= MAX_SLOT_BYTES {
            return Err(format!("a local variable of {} bytes is too large; the limit is 1 GiB", data.size));
        }
        let known = self.slots[slot.index()];
        let stack_slot = known.unwrap_or_else(|| self.new_slot(data.size as u32, data.align));
        self.slots[slot.index()] = Some(stack_slot);
        Ok(self.aligned_address(stack_slot, data.align))
    }

    /// Emits an access. Cranelift has no `volatile`, but it moves and merges nothing across a sequence
    /// point, and keeps a load that might trap.
    pub(super) fn access<T>(&mut self, volatile: bool, emit: impl FnOnce(&mut Self, MemFlagsData) -> T) -> T {
        if !volatile {
            return emit(self, PLAIN);
        }
        self.ins().sequence_point();
        let result = emit(self, MemFlagsData::new());
        self.ins().sequence_point();
        result
    }

    pub(super) fn copy(&mut self, to: Value, from: Value, size: Value, known_size: Option<u64>) {
        let Some(size) = inline_size(known_size) else {
            self.call_function("memcpy", &[(Type::PTR, to), (Type::PTR, from), (Type::I64, size)], Type::PTR);
            return;
        };
        for (offset, ty) in pieces(size) {
            let piece = self.ins().load(ty, PLAIN, from, offset);
            self.ins().store(PLAIN, piece, to, offset);
        }
    }

    pub(super) fn fill(&mut self, to: Value, byte: Value, size: Value, known_size: Option<u64>) {
        let byte = self.ins().uextend(types::I64, byte);
        let Some(size) = inline_size(known_size) else {
            self.call_function("memset", &[(Type::PTR, to), (Type::I64, byte), (Type::I64, size)], Type::PTR);
            return;
        };
        let word = self.ins().imul_imm_s(byte, 0x0101_0101_0101_0101);
        for (offset, ty) in pieces(size) {
            let piece = self.resize(word, ty, false);
            self.ins().store(PLAIN, piece, to, offset);
        }
    }

    /// The eight bytes at `offset` of an object of `size` bytes, without reading past its end.
    pub(super) fn load_eightbyte(&mut self, ty: ClifType, object: Value, size: u32, offset: u32) -> Value {
        if size - offset >= 8 {
            return self.ins().load(ty, PLAIN, object, offset as i32);
        }
        let mut word = self.int(types::I64, 0);
        for (within, piece_type) in pieces(size - offset) {
            let piece = self.ins().load(piece_type, PLAIN, object, offset as i32 + within);
            let piece = self.ins().uextend(types::I64, piece);
            let piece = self.ins().ishl_imm_u(piece, i64::from(within) * 8);
            word = self.ins().bor(word, piece);
        }
        self.reinterpret(word, ty)
    }

    /// The reverse of [`Self::load_eightbyte`].
    pub(super) fn store_eightbyte(&mut self, value: Value, object: Value, size: u32, offset: u32) {
        if size - offset >= 8 {
            self.ins().store(PLAIN, value, object, offset as i32);
            return;
        }
        let word = self.reinterpret(value, types::I64);
        for (within, ty) in pieces(size - offset) {
            let piece = self.ins().ushr_imm_u(word, i64::from(within) * 8);
            let piece = self.ins().ireduce(ty, piece);
            self.ins().store(PLAIN, piece, object, offset as i32 + within);
        }
    }
}

fn inline_size(size: Option<u64>) -> Option<u32> {
    size.filter(|&size| size <= INLINE_BYTES.into()).map(|size| size as u32)
}

/// The fewest integers that cover `size` bytes, with their offsets.
fn pieces(size: u32) -> impl Iterator<Item = (i32, ClifType)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let ty = [types::I64, types::I32, types::I16, types::I8]
            .into_iter()
            .find(|ty| offset + ty.bytes() <= size)?;
        offset += ty.bytes();
        Some(((offset - ty.bytes()) as i32, ty))
    })
}
