//! Atomic operations and fences.

use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value, types};
use kernc_ir::{AtomicOp, Ordering, Type};

use super::{Result, Translator, value_type};

impl Translator<'_> {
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
}
