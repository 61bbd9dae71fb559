//! What an operation does besides giving a result, which decides where it may go.

use kernc_intern::Symbol;

use crate::{AddressSpace, Assembly, BinaryOp, Function, Intrinsic, Op, Simt, Terminator, Value};

impl Op {
    /// Whether, in one thread and call, its result depends on its arguments alone, and it has no effect.
    pub fn is_pure(&self) -> bool {
        match self {
            Op::Const(_)
            | Op::Undef
            | Op::SlotAddress(_)
            | Op::Address(_)
            | Op::ThreadLocalAddress(_)
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Compare(_)
            | Op::Selector(_)
            | Op::Select
            | Op::Convert(_)
            | Op::PtrAdd
            | Op::Compose
            | Op::Extract
            | Op::Insert
            | Op::Shuffle(_) => true,
            Op::Intrinsic(intrinsic) => matches!(
                intrinsic,
                Intrinsic::Math(_)
                    | Intrinsic::Convert { .. }
                    | Intrinsic::WorkItem(..)
                    | Intrinsic::WorkDimensions
                    | Intrinsic::Variable(_)
                    | Intrinsic::DynamicShared
                    | Intrinsic::OnPtx
                    | Intrinsic::Assembly(Assembly { is_volatile: false, .. })
                    | Intrinsic::AssemblyOutput(_)
                    | Intrinsic::Simt(Simt::Rank | Simt::Services)
            ),
            _ => false,
        }
    }

    /// Whether it takes no arguments and no work, so that it can be repeated wherever it is needed.
    pub fn is_free(&self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::SlotAddress(_))
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Param => false,
            Op::Load(access) => access.volatile,
            _ => !self.is_pure(),
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Op::Call(..) | Op::CallIndirect(_))
    }

    /// Whether it calls `setjmp` or the like, so that its caller needs a frame of its own.
    pub fn returns_twice(&self) -> bool {
        const NAMES: [&str; 6] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "vfork", "getcontext"];
        matches!(self, Op::Call(name, _) if NAMES.contains(&name.as_str()))
    }

    pub fn is_barrier(&self) -> bool {
        matches!(self, Op::Intrinsic(Intrinsic::Barrier { .. } | Intrinsic::BarrierCount))
    }

    /// Whether its argument at `index` is an address that it reads or writes, and does not keep.
    pub fn accesses(&self, index: usize) -> bool {
        match self {
            Op::Load(_) | Op::Store(_) | Op::Fill(_) | Op::Atomic(..) => index == 0,
            Op::Copy(_) => index < 2,
            _ => false,
        }
    }

    /// The function or global that it names.
    pub fn symbol(&self) -> Option<Symbol> {
        match self {
            Op::Address(name) | Op::ThreadLocalAddress(name) | Op::Call(name, _) => Some(*name),
            _ => None,
        }
    }
}

impl Function {
    /// Whether `value` may be computed where the program would not have computed it.
    pub fn can_speculate(&self, value: Value) -> bool {
        let inst = &self[value];
        match inst.op {
            Op::Binary(BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem) => {
                self.constant(inst.args[1]).is_some_and(|bits| bits != 0 && bits != inst.ty.mask())
            }
            Op::Extract | Op::Insert => self.constant(inst.args[1]).is_some(),
            Op::Intrinsic(Intrinsic::Assembly(_) | Intrinsic::AssemblyOutput(_)) => false,
            _ => inst.op.is_pure(),
        }
    }

    /// What it does that only has a meaning in the body of a CUDA kernel, if anything.
    pub fn needs_kernel(&self) -> Option<&'static str> {
        let traps = self.blocks.iter().any(|block| block.terminator == Terminator::Trap);
        let used = self.listed().find_map(|value| match self[value].op {
            ref op if op.is_barrier() => Some("a barrier"),
            Op::Intrinsic(Intrinsic::Simt(_)) => Some("a warp function or the clock"),
            Op::Intrinsic(Intrinsic::WorkItem(..) | Intrinsic::WorkDimensions) => {
                Some("a thread or block index")
            }
            Op::Address(_) | Op::Intrinsic(Intrinsic::DynamicShared) => {
                (self[value].ty.address_space() == Some(AddressSpace::Local)).then_some("shared memory")
            }
            _ => None,
        });
        used.or(traps.then_some("a trap or an assertion"))
    }
}
