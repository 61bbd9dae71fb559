//! Atomic operations on a block's own memory need no lock, since no other thread runs meanwhile.

use kernc_ir::{AtomicOp, BinaryOp, Builder, Function, Op, Predicate, Type, Value};

use crate::emit::Emit;
use crate::prepare::LOCAL;
use crate::rewrite::replace_insts;

/// Makes them plain accesses, in a function that runs one thread at a time.
pub fn unlock_shared_atomics(function: &mut Function) {
    replace_insts(function, |builder, value| {
        let inst = &builder.function[value];
        let Op::Atomic(op, ..) = inst.op else { return None };
        let (args, ty) = (inst.args.clone(), inst.ty);
        (builder.ty(args[0]) == LOCAL && ty.is_int()).then(|| update_in_place(builder, op, &args, ty))
    });
}

/// An atomic operation with a result, as plain accesses.
fn update_in_place(builder: &mut Builder<'_>, op: AtomicOp, args: &[Value], ty: Type) -> Value {
    let old = builder.load_at(ty, args[0], 0);
    let Some(&operand) = args.get(1) else { return old };
    let mut choose = |predicate, then, otherwise| {
        let holds = builder.compare(predicate, old, operand);
        builder.select(holds, then, otherwise)
    };
    let new = match op {
        AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange => operand,
        AtomicOp::CompareExchange => choose(Predicate::Eq, args[2], old),
        AtomicOp::SMin => choose(Predicate::SLt, old, operand),
        AtomicOp::SMax => choose(Predicate::SLt, operand, old),
        AtomicOp::UMin => choose(Predicate::ULt, old, operand),
        AtomicOp::UMax => choose(Predicate::ULt, operand, old),
        AtomicOp::Add => builder.binary(BinaryOp::Add, old, operand),
        AtomicOp::Sub => builder.binary(BinaryOp::Sub, old, operand),
        AtomicOp::And => builder.binary(BinaryOp::And, old, operand),
        AtomicOp::Or => builder.binary(BinaryOp::Or, old, operand),
        AtomicOp::Xor => builder.binary(BinaryOp::Xor, old, operand),
    };
    builder.store_at(args[0], 0, new);
    old
}
