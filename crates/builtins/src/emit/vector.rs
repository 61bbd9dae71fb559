//! Functions that choose between lanes or bits.

use kernc_ir::{BinaryOp, Op, Predicate, Type, Value, Values};

use super::Call;

pub(crate) fn any_or_all(call: &mut Call) -> Option<Value> {
    let op = if call.stem() == "any" { BinaryOp::Or } else { BinaryOp::And };
    let combined = call.reduce(op, call.args[0]);
    let holds = call.compare_with(Predicate::SLt, combined, 0);
    Some(call.truth(holds))
}

pub(crate) fn bitselect(call: &mut Call) -> Option<Value> {
    let [clear, set, mask] = call.args().map(|arg| call.bits_of(arg));
    let differing = call.binary(BinaryOp::Xor, clear, set);
    let flipped = call.binary(BinaryOp::And, differing, mask);
    let bits = call.binary(BinaryOp::Xor, clear, flipped);
    Some(call.bits_to_result(bits))
}

/// A scalar condition holds if it is not zero, a lane if its top bit is set.
pub(crate) fn select(call: &mut Call) -> Option<Value> {
    let [otherwise, then, condition] = call.args();
    let predicate = if call.ty(condition).is_vector() { Predicate::SLt } else { Predicate::Ne };
    let holds = call.compare_with(predicate, condition, 0);
    Some(call.select(holds, then, otherwise))
}

pub(crate) fn shuffle(call: &mut Call) -> Option<Value> {
    let (&mask, sources) = call.args.split_last()?;
    let (ty, lanes) = (call.result(), i128::from(call.ty(sources[0]).lanes));
    let picked: Values = (0..ty.lanes)
        .map(|lane| {
            let choice = call.lane(mask, lane);
            let choice = call.resize(choice, Type::I32, false);
            let index = call.binary_with(BinaryOp::And, choice, lanes - 1);
            let first = call.push(Op::Extract, &[sources[0], index], ty.element());
            let Some(&second) = sources.get(1) else { return first };
            let second = call.push(Op::Extract, &[second, index], ty.element());
            let source = call.binary_with(BinaryOp::And, choice, lanes);
            let is_first = call.compare_with(Predicate::Eq, source, 0);
            call.select(is_first, first, second)
        })
        .collect();
    Some(call.push(Op::Compose, &picked, ty))
}
