//! Adds to pointers by elements rather than by bytes.
//!
//! A driver folds an explicit product into the index's extension. Intel's vectorizer then no longer sees
//! that neighbouring work-items access neighbouring elements, and gathers them one by one.

use kernc_ir::{self as ir, BinaryOp, Flags, Function, Type, Value};
use spirv::Op;

use super::Writer;
use crate::declaration::{Data, Shape, storage_class};

/// The index and the size of an element, if `bytes` is their product.
fn scaled(function: &Function, bytes: Value) -> Option<(Value, u64)> {
    let inst = Some(&function[bytes]).filter(|inst| inst.op == ir::Op::Binary(BinaryOp::Mul))?;
    let size = function.constant(inst.args[1]).filter(|size| (2..1 << 31).contains(size))?;
    Some((inst.args[0], size as u64))
}

/// For each value, whether it is a product that needs no instruction, since only `PtrAdd`s use it.
pub(super) fn implied_products(function: &Function) -> Vec<bool> {
    let mut is_implied = vec![false; function.insts.len()];
    for block in &function.blocks {
        for &value in &block.insts {
            is_implied[value.index()] = scaled(function, value).is_some();
            if function[value].op != ir::Op::PtrAdd {
                function[value].args.iter().for_each(|arg| is_implied[arg.index()] = false);
            }
        }
        block.terminator.values().for_each(|value| is_implied[value.index()] = false);
    }
    is_implied
}

impl Writer<'_> {
    pub(super) fn add_to_pointer(&mut self, value: Value) {
        let inst = &self.function[value];
        let op = if inst.flags.contains(Flags::IN_BOUNDS) {
            Op::InBoundsPtrAccessChain
        } else {
            Op::PtrAccessChain
        };
        let Some((index, size)) = scaled(self.function, inst.args[1]) else { return self.plain(value, op) };
        let to_element = Data::Pointer(storage_class(self.space(value)), Shape::Array(Type::I8, size));
        let (start, index) = (self.id(inst.args[0]), self.id(index));
        let (start, ty, element) = (self.cast(start, to_element), self.data(to_element), self.fresh());
        self.op(op).ids(&[ty, element, start, index]);
        self.define(value, Op::Bitcast).id(element);
    }
}
