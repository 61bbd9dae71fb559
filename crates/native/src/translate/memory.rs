//! Slots, `alloca`, copies, and volatile and atomic accesses.

use cranelift_codegen::ir::{
    AtomicRmwOp, BlockArg, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, TrapCode,
    Type as ClifType, Value, types,
};
use kernc_ir::{AtomicOp, Intrinsic, Op, Ordering, Slot, Type};

use super::{Result, Translator, value_type};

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

    /// On x86, only a store followed by a load needs an instruction to stay in order.
    pub(super) fn fence(&mut self, ordering: Ordering) {
        if ordering == Ordering::Sequential {
            self.ins().fence()
        } else {
            self.ins().sequence_point()
        };
    }

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        ordering: Ordering,
        ty: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let (address, flags, ty) = (args[0], MemFlagsData::new(), value_type(ty));
        let operand = args.get(1).map(|&value| self.reinterpret(value, self.type_of(value).as_int()));
        let Some(operand) = operand else {
            let old = self.ins().atomic_load(ty.as_int(), flags, address);
            return Ok(Some(self.reinterpret(old, ty)));
        };
        let op = match op {
            AtomicOp::Load | AtomicOp::Store => {
                if ordering == Ordering::Sequential || self.type_of(operand) == types::I128 {
                    self.ins().atomic_store(flags, operand, address);
                } else {
                    self.access(true, |this, flags| this.ins().store(flags, operand, address, 0));
                }
                return Ok(None);
            }
            AtomicOp::Exchange => AtomicRmwOp::Xchg,
            _ if ty.is_float() => return Err(format!("atomic {op:?} is not supported on floats")),
            AtomicOp::CompareExchange => {
                return Ok(Some(self.ins().atomic_cas(flags, address, operand, args[2])));
            }
            AtomicOp::Add => AtomicRmwOp::Add,
            AtomicOp::Sub => AtomicRmwOp::Sub,
            AtomicOp::And => AtomicRmwOp::And,
            AtomicOp::Or => AtomicRmwOp::Or,
            AtomicOp::Xor => AtomicRmwOp::Xor,
            AtomicOp::SMin => AtomicRmwOp::Smin,
            AtomicOp::SMax => AtomicRmwOp::Smax,
            AtomicOp::UMin => AtomicRmwOp::Umin,
            AtomicOp::UMax => AtomicRmwOp::Umax,
        };
        let old = self.ins().atomic_rmw(ty.as_int(), flags, op, address, operand);
        Ok(Some(self.reinterpret(old, ty)))
    }

    /// Cranelift's frames have a fixed size, so `alloca` takes from the heap. Each block starts with
    /// the address of the one before.
    pub(super) fn start_allocations(&mut self) {
        if self.function.insts.iter().any(|inst| inst.op == Op::Intrinsic(Intrinsic::Alloca)) {
            let (head, null) = (self.new_slot(8, 8), self.int(types::I64, 0));
            self.ins().stack_store(types::I64, null, head, 0);
            self.allocations = Some(head);
        }
    }

    pub(super) fn alloca(&mut self, size: Value) -> Value {
        let head = self.allocations.expect("the function has an alloca");
        let size = self.offset(size, STACK_ALIGN);
        let block = self.call_function("malloc", &[(Type::I64, size)], Type::PTR);
        self.ins().trapz(block, TrapCode::STACK_OVERFLOW);
        let previous = self.ins().stack_load(types::I64, types::I64, head, 0);
        self.ins().store(PLAIN, previous, block, 0);
        self.ins().stack_store(types::I64, block, head, 0);
        self.offset(block, STACK_ALIGN)
    }

    pub(super) fn free_allocations(&mut self) {
        let Some(head) = self.allocations else { return };
        let (free, done) = (self.new_block(), self.new_block());
        let first = self.ins().stack_load(types::I64, types::I64, head, 0);
        self.ins().brif(first, free, &[BlockArg::Value(first)], done, &[]);
        self.enter(free);
        let block = self.add_param(free, types::I64);
        let next = self.ins().load(types::I64, PLAIN, block, 0);
        self.call_for_effect("free", &[(Type::PTR, block)]);
        self.ins().brif(next, free, &[BlockArg::Value(next)], done, &[]);
        self.enter(done);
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
