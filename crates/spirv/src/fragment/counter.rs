//! Marks the counters of loops such as `for (int i = 0; i <= n; i++)` as never wrapping.
//!
//! Without the mark, Intel's CPU driver runs such a loop once too often. Counting by one, the
//! counter could wrap only if the comparison can never end the loop.

use std::cell::LazyCell;

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{BinaryOp, Block, Flags, Function, Op, Predicate, Terminator, Value};
use spirv::Decoration;

use super::Writer;
use crate::declaration::Declaration;

impl Writer<'_> {
    /// `incoming` has the edges into each block.
    pub(super) fn mark_counters(&mut self, incoming: &[impl AsRef<[(Block, usize)]>]) {
        let function = self.function;
        let flow = LazyCell::new(|| {
            let cfg = Cfg::new(function);
            let dominators = Dominators::new(&cfg);
            (Loops::new(&cfg, &dominators), dominators)
        });
        let mut marks = Vec::new();
        for block in function.block_ids() {
            let Terminator::Branch(condition, targets) = &function[block].terminator else { continue };
            for (holds, exit) in [(true, targets[1].block), (false, targets[0].block)] {
                for (bounded, mark) in upper_bounds(function, *condition, holds) {
                    let counter = counted_from(function, bounded).unwrap_or(bounded);
                    if function[counter].op != Op::Param {
                        continue;
                    }
                    let (loops, dominators) = &*flow;
                    let Some((header, index)) = loops.around(block).find_map(|header| {
                        Some((header, function[header].params.iter().position(|&it| it == counter)?))
                    }) else {
                        continue;
                    };
                    for &(latch, edge) in incoming[header.index()].as_ref() {
                        let next = function.edge_args((latch, edge))[index];
                        let is_tested = dominators.dominates(block, latch) && !loops.contains(header, exit);
                        if is_tested
                            && counted_from(function, next) == Some(counter)
                            && (mark != Decoration::NoSignedWrap
                                || !function[next].flags.contains(Flags::NO_SIGNED_WRAP))
                            && !marks.contains(&(next, mark))
                        {
                            marks.push((next, mark));
                        }
                    }
                }
            }
        }
        for (next, mark) in marks {
            self.declare(Declaration::WrapDecorations);
            let id = self.id(next);
            self.decorate(id, mark);
        }
    }
}

/// The `x` of `x + 1`.
fn counted_from(function: &Function, value: Value) -> Option<Value> {
    let inst = &function[value];
    (inst.op == Op::Binary(BinaryOp::Add) && function.constant(inst.args[1]) == Some(1)).then(|| inst.args[0])
}

/// Each `x` with `x <= limit` when the condition is `holds`, and the mark for that kind of comparison.
fn upper_bounds(function: &Function, condition: Value, holds: bool) -> Vec<(Value, Decoration)> {
    let joins = Op::Binary(if holds { BinaryOp::And } else { BinaryOp::Or });
    let inst = &function[condition];
    let parts = if inst.op == joins { &inst.args[..] } else { std::slice::from_ref(&condition) };
    let bound = |&part: &Value| match (&function[part].op, &function[part].args[..], holds) {
        (Op::Compare(Predicate::SLe), &[x, _], true) | (Op::Compare(Predicate::SLt), &[_, x], false) => {
            Some((x, Decoration::NoSignedWrap))
        }
        (Op::Compare(Predicate::ULe), &[x, _], true) | (Op::Compare(Predicate::ULt), &[_, x], false) => {
            Some((x, Decoration::NoUnsignedWrap))
        }
        _ => None,
    };
    parts.iter().filter_map(bound).collect()
}
