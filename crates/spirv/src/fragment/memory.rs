//! Loads, stores, copies, fills and atomics.

use kernc_ir::{self as ir, Access, AddressSpace, AtomicOp, MemoryScope, Ordering, Type, Value};
use spirv::{Capability, MemoryAccess, MemorySemantics, Op, Scope};

use super::{Unsupported, Writer, unsupported};
use crate::declaration::{Data, unit};
use crate::encode::Id;

/// A fill of more stores than this is a loop.
const MAX_UNROLLED: u64 = 16;

impl Writer<'_> {
    pub(super) fn cast(&mut self, pointer: Id, to: Data) -> Id {
        let (ty, id) = (self.data(to), self.fresh());
        self.op(Op::Bitcast).id(ty).id(id).id(pointer);
        id
    }

    pub(super) fn space(&self, pointer: Value) -> AddressSpace {
        self.function[pointer].ty.address_space().expect("verified IR accesses memory through pointers")
    }

    /// `pointer`, as one to `ty`.
    pub(super) fn typed(&mut self, pointer: Value, ty: Type) -> Id {
        let id = self.id(pointer);
        if ty == Type::I8 { id } else { self.cast(id, Data::pointer(self.space(pointer), ty)) }
    }

    pub(super) fn load(&mut self, value: Value, access: Access) {
        let inst = &self.function[value];
        let address = self.typed(inst.args[0], inst.ty);
        self.define(value, Op::Load).id(address).words(operands(access));
    }

    /// Reads a byte of each variable that may live across a barrier, at the function's start and at each return.
    ///
    /// PoCL gives a whole group one copy of a variable whose direct uses all follow the same barrier, though
    /// a loop may pass that barrier again, and a pointer may carry the address past the next.
    pub(super) fn touch_variables(&mut self) {
        for variable in self.touched.clone() {
            let byte = self.cast(variable, Data::pointer(AddressSpace::Private, Type::I8));
            let (ty, id) = (self.ty(Type::I8), self.fresh());
            self.op(Op::Load).id(ty).id(id).id(byte).words(operands(Access { align: 1, volatile: true }));
        }
    }

    pub(super) fn store(&mut self, value: Value, access: Access) {
        let args = &self.function[value].args;
        let (address, stored) = (self.typed(args[0], self.function[args[1]].ty), self.id(args[1]));
        self.op(Op::Store).id(address).id(stored).words(operands(access));
    }

    pub(super) fn copy_bytes(&mut self, value: Value, access: Access) {
        let args = &self.function[value].args;
        // SPIR-V forbids a constant size of zero.
        if self.function.constant(args[2]) != Some(0) {
            let operands = [0, 1, 2].map(|index| self.id(args[index]));
            self.copy(operands, access);
        }
    }

    /// Copies, given the destination, the source and the size.
    pub(super) fn copy(&mut self, ids: [Id; 3], access: Access) {
        self.op(Op::CopyMemorySized).ids(&ids).words(operands(access));
    }

    /// What a fill stores at a time, and how often if that is known.
    fn fill_plan(&self, size: Value, access: Access) -> (Type, Option<u64>) {
        let Some(size) = self.function.constant(size) else { return (Type::I8, None) };
        let width = 1 << (size | u128::from(access.align) | 8).trailing_zeros();
        (unit(width), Some(size as u64 / u64::from(width)))
    }

    /// Whether the instruction becomes several blocks.
    pub(super) fn needs_loop(&self, value: Value) -> bool {
        let inst = &self.function[value];
        let ir::Op::Fill(access) = inst.op else { return false };
        self.fill_plan(inst.args[2], access).1.is_none_or(|count| count > MAX_UNROLLED)
    }

    /// SPIR-V has no instruction for this.
    pub(super) fn fill(&mut self, value: Value, access: Access) {
        const EACH_BYTE: u64 = u64::MAX / 0xff;
        let args = &self.function[value].args;
        let (ty, count) = self.fill_plan(args[2], access);
        let pattern = match self.function.constant(args[1]) {
            Some(byte) => self.constant(ty, byte as u64 * EACH_BYTE),
            None if ty == Type::I8 => self.id(args[1]),
            None => {
                let (byte, spread) = (self.id(args[1]), self.constant(ty, EACH_BYTE));
                let wide = self.temporary(Op::UConvert, ty, &[byte]);
                self.temporary(Op::IMul, ty, &[wide, spread])
            }
        };
        let (start, pointer_type) =
            (self.typed(args[0], ty), self.data(Data::pointer(self.space(args[0]), ty)));
        let store = |writer: &mut Self, index: Id| {
            let address = writer.fresh();
            writer.op(Op::PtrAccessChain).ids(&[pointer_type, address, start, index]);
            writer
                .op(Op::Store)
                .id(address)
                .id(pattern)
                .words(operands(Access { align: ty.size(), ..access }));
        };
        match count {
            Some(count) if !self.needs_loop(value) => (0..count).for_each(|index| {
                let index = self.constant(Type::I64, index);
                store(self, index);
            }),
            _ => {
                let count =
                    if let Some(count) = count { self.constant(Type::I64, count) } else { self.id(args[2]) };
                self.repeat(count, store);
            }
        }
    }

    /// A loop over the indices below `count`.
    fn repeat(&mut self, count: Id, write_body: impl FnOnce(&mut Self, Id)) {
        let [before, header, body, exit, next] = [(); 5].map(|()| self.fresh());
        let (index_type, zero, one) =
            (self.ty(Type::I64), self.constant(Type::I64, 0), self.constant(Type::I64, 1));
        for label in [before, header] {
            self.op(Op::Branch).id(label);
            self.op(Op::Label).id(label);
        }
        let index = self.temporary(Op::Phi, Type::I64, &[zero, before, next, body]);
        let continues = self.temporary(Op::ULessThan, Type::BOOL, &[index, count]);
        self.op(Op::BranchConditional).ids(&[continues, body, exit]);
        self.op(Op::Label).id(body);
        write_body(self, index);
        self.op(Op::IAdd).ids(&[index_type, next, index, one]);
        self.op(Op::Branch).id(header);
        self.op(Op::Label).id(exit);
    }

    pub(super) fn atomic(
        &mut self,
        value: Value,
        op: AtomicOp,
        ordering: Ordering,
        scope: MemoryScope,
    ) -> Result<(), Unsupported> {
        let inst = &self.function[value];
        let ty = inst.args.get(1).map_or(inst.ty, |&operand| self.function[operand].ty);
        match ty {
            Type::I32 | Type::F32 => {}
            Type::I64 | Type::F64 => self.require(Capability::Int64Atomics),
            _ => return unsupported(format!("an atomic operation on '{ty}'")),
        }
        let address = self.typed(inst.args[0], ty);
        let (scope, semantics) = (self.scope(scope), self.semantics(ordering));
        let mut operands = self.ids(&inst.args[1..]);
        let op = match op {
            AtomicOp::Store => {
                self.op(Op::AtomicStore).ids(&[address, scope, semantics]).ids(&operands);
                return Ok(());
            }
            AtomicOp::CompareExchange => {
                // A failed exchange stores nothing, so it cannot release.
                let on_failure = match ordering {
                    Ordering::Release => Ordering::Relaxed,
                    Ordering::AcquireRelease => Ordering::Acquire,
                    other => other,
                };
                operands.push(self.semantics(on_failure));
                operands.reverse();
                Op::AtomicCompareExchange
            }
            AtomicOp::Load => Op::AtomicLoad,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Sub => Op::AtomicISub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::SMin => Op::AtomicSMin,
            AtomicOp::SMax => Op::AtomicSMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::UMax => Op::AtomicUMax,
        };
        self.define(value, op).ids(&[address, scope, semantics]).ids(&operands);
        Ok(())
    }

    pub(super) fn scope(&mut self, scope: MemoryScope) -> Id {
        let scope = match scope {
            MemoryScope::Group => Scope::Workgroup,
            MemoryScope::Device => Scope::Device,
            MemoryScope::System => Scope::CrossDevice,
        };
        self.constant(Type::I32, scope as u64)
    }

    /// The ordering, for both local and global memory.
    pub(super) fn semantics(&mut self, ordering: Ordering) -> Id {
        let memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
        let semantics = match ordering {
            Ordering::Relaxed => MemorySemantics::empty(),
            Ordering::Acquire => MemorySemantics::ACQUIRE | memory,
            Ordering::Release => MemorySemantics::RELEASE | memory,
            Ordering::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE | memory,
            Ordering::Sequential => MemorySemantics::SEQUENTIALLY_CONSISTENT | memory,
        };
        self.constant(Type::I32, semantics.bits().into())
    }
}

fn operands(access: Access) -> [u32; 2] {
    let mut mask = MemoryAccess::ALIGNED;
    mask.set(MemoryAccess::VOLATILE, access.volatile);
    [mask.bits(), access.align]
}
