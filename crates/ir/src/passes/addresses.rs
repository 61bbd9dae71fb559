//! Rewrites addresses as sums with what changes least first, and the constant last.
//!
//! `a[i * n + j + 1]` becomes `(a + i * n) + j` and an offset. The first part can leave a loop, neighbours
//! share the second, and the offset is free in an instruction. That needs an index that cannot wrap.

use super::nest::Nest;
use super::prune;
use crate::BinaryOp::{Add, And, LShr, Mul, Shl, Sub, URem};
use crate::Conversion::{SignExtend, Truncate, ZeroExtend};
use crate::{Block, Builder, Conversion, Flags, Function, Intrinsic, Op, Type, Value, WorkItem};

const MAX_DEPTH: u32 = 8;
/// More threads than any device has in a group.
const MAX_GROUP_SIZE: u128 = 1 << 14;

/// Returns whether any address changed. It leaves equal and dead instructions behind, and perhaps empty blocks.
pub(super) fn split_addresses(function: &mut Function) -> bool {
    let cfg = prune(function);
    let nest = Nest::new(function, cfg);
    let depth = |home: Option<Block>| home.map_or(0, |it| nest.loops.around(it).count());
    let depths: Vec<usize> = function.homes().into_iter().map(depth).collect();
    let mut changed = false;
    for &block in nest.cfg.reverse_postorder() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::at(function, block);
        for value in insts {
            builder.origin = builder.function[value].origin;
            if let Op::Load(_) | Op::Store(_) = builder.function[value].op {
                let mut sum =
                    Sum { function: builder.function, depths: &depths, terms: Vec::new(), offset: 0 };
                if let Some(base) = sum.add_address(sum.function[value].args[0]) {
                    let Sum { terms, offset, .. } = sum;
                    let address = terms.iter().fold(base, |address, term| term.add_to(&mut builder, address));
                    builder.function[value].args[0] = builder.offset(address, offset);
                    changed = true;
                }
            }
            builder.keep(value);
        }
    }
    changed
}

/// A value, extended to `I64` if it is narrower, times a number.
#[derive(Clone, Copy)]
struct Term {
    value: Value,
    extension: Option<Conversion>,
    scale: i64,
}

impl Term {
    fn add_to(&self, builder: &mut Builder<'_>, address: Value) -> Value {
        let wide = self.extension.map_or(self.value, |it| builder.convert(it, self.value, Type::I64));
        let scale = builder.int(Type::I64, self.scale.into());
        let bytes = builder.binary(Mul, wide, scale);
        builder.ptr_add(address, bytes)
    }
}

struct Sum<'f> {
    function: &'f Function,
    /// In how many loops each value is.
    depths: &'f [usize],
    terms: Vec<Term>,
    offset: i64,
}

impl Sum<'_> {
    /// Returns the pointer that the terms are added to, unless the address is best as it is.
    fn add_address(&mut self, address: Value) -> Option<Value> {
        let (mut base, mut steps) = (address, Vec::new());
        while self.function[base].op == Op::PtrAdd && steps.len() < MAX_DEPTH as usize {
            steps.push(self.function[base].args[1]);
            base = self.function[base].args[0];
        }
        steps.reverse();
        steps.iter().for_each(|&value| self.add(Term { value, extension: None, scale: 1 }, MAX_DEPTH));
        self.terms.sort_by_key(|term| self.depths[term.value.index()]);
        steps.pop_if(|last| self.function.constant(*last).is_some());
        self.terms.iter().map(|term| term.value).ne(steps).then_some(base)
    }

    /// Takes the term apart only where that frees a constant, or parts that differ in their loops.
    fn add(&mut self, term: Term, depth: u32) {
        let (count, offset) = (self.terms.len(), self.offset);
        let inst = &self.function[term.value];
        if let Op::Const(bits) = inst.op {
            let number = if term.extension == Some(ZeroExtend) { bits as i128 } else { inst.ty.signed(bits) };
            self.offset = offset.wrapping_add((number as i64).wrapping_mul(term.scale));
            return;
        }
        let parts = self.parts(term).filter(|_| depth > 0);
        parts.into_iter().flatten().flatten().for_each(|part| self.add(part, depth - 1));
        let is_level = |part: &Term| self.depths[part.value.index()] == self.depths[term.value.index()];
        if self.offset == offset && self.terms[count..].iter().all(is_level) {
            self.terms.truncate(count);
            self.terms.push(term);
        }
    }

    fn parts(&self, term: Term) -> Option<[Option<Term>; 2]> {
        let inst = &self.function[term.value];
        let part = |index: usize, factor: i64| {
            Some(Term { value: inst.args[index], scale: term.scale.wrapping_mul(factor), ..term })
        };
        let is_exact = || match term.extension {
            None => true,
            Some(SignExtend) if inst.flags.contains(Flags::NO_SIGNED_WRAP) => true,
            Some(_) => self.upper_bound(term.value, MAX_DEPTH / 2).is_some(),
        };
        let constant = || self.function.constant(inst.args[1]).map(|bits| inst.ty.signed(bits) as i64);
        match inst.op {
            Op::Convert(extension @ (SignExtend | ZeroExtend))
                if self.function[inst.args[0]].ty == Type::I32 =>
            {
                Some([Some(Term { value: inst.args[0], extension: Some(extension), ..term }), None])
            }
            Op::Binary(Add) if is_exact() => Some([part(0, 1), part(1, 1)]),
            Op::Binary(Sub) if is_exact() => Some([part(0, 1), part(1, -1)]),
            Op::Binary(Mul) if is_exact() => Some([part(0, constant()?), None]),
            Op::Binary(Shl) if is_exact() => {
                Some([part(0, 1 << constant().filter(|it| (0..31).contains(it))?), None])
            }
            _ => None,
        }
    }

    /// A bound below 2³¹ on an unsigned value, and on each part of it that is added or multiplied.
    fn upper_bound(&self, value: Value, depth: u32) -> Option<u128> {
        let inst = &self.function[value];
        let arg = |index: usize| self.upper_bound(inst.args[index], depth.checked_sub(1)?);
        let shift = || self.function.constant(inst.args[1]).filter(|&bits| bits < 32);
        let bound = match inst.op {
            Op::Const(bits) => bits,
            Op::Intrinsic(Intrinsic::WorkItem(WorkItem::LocalId | WorkItem::LocalSize, _)) => MAX_GROUP_SIZE,
            Op::Convert(Truncate) => arg(0)?,
            Op::Convert(ZeroExtend) => self.function[inst.args[0]].ty.mask(),
            Op::Binary(And | URem) => arg(1)?,
            Op::Binary(Add) => arg(0)? + arg(1)?,
            Op::Binary(Mul) => arg(0)? * arg(1)?,
            Op::Binary(Shl) => arg(0)? << shift()?,
            Op::Binary(LShr) => arg(0).unwrap_or(inst.ty.mask()) >> shift()?,
            _ => return None,
        };
        (bound < 1 << 31).then_some(bound)
    }
}
