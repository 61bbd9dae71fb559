//! Fuses a product and the sum that uses it, where the source allows that.

use kernc_intern::sym;

use crate::{BinaryOp, Builder, Flags, Function, Intrinsic, Op, Scalar, UnaryOp, Value, Values};

/// Returns whether it made any `fma`. It leaves the products behind, which may have other uses.
pub(super) fn contract(function: &mut Function) -> bool {
    let is_product = |function: &Function, value: Value| {
        let inst = &function[value];
        inst.op == Op::Binary(BinaryOp::FMul)
            && inst.flags.contains(Flags::CONTRACT)
            && matches!(inst.ty.scalar, Scalar::F32 | Scalar::F64)
    };
    if !function.listed().any(|value| is_product(function, value)) {
        return false;
    }
    let mut uses = vec![0u32; function.insts.len()];
    function.map_uses(|value| {
        uses[value.index()] += 1;
        value
    });
    let (homes, mut changed) = (function.homes(), false);
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::at(function, block);
        for value in insts {
            let sum = &builder.function[value];
            // A product from another block may have left a loop.
            let can_fuse = |&side: &usize| {
                let product = sum.args[side];
                is_product(builder.function, product) && homes[product.index()] == Some(block)
            };
            if let Op::Binary(op @ (BinaryOp::FAdd | BinaryOp::FSub)) = sum.op
                && sum.flags.contains(Flags::CONTRACT)
                && let Some(side) = (0..2).filter(can_fuse).min_by_key(|&side| uses[sum.args[side].index()])
            {
                let factors = &builder.function[sum.args[side]].args;
                let mut args = [factors[0], factors[1], sum.args[1 - side]];
                builder.origin = sum.origin;
                if op == BinaryOp::FSub {
                    let subtracted = &mut args[if side == 0 { 2 } else { 0 }];
                    *subtracted = builder.unary(UnaryOp::FNeg, *subtracted);
                }
                let sum = &mut builder.function[value];
                (sum.op, sum.args) = (Op::Intrinsic(Intrinsic::Math(sym!("fma"))), Values::from_slice(&args));
                changed = true;
            }
            builder.keep(value);
        }
    }
    changed
}
