//! Marks the counters of loops such as `for (int i = 0; i <= n; i++)` as never wrapping.
//!
//! Without the mark, Intel's CPU driver can run such a loop once too often. Counting by one, the counter
//! wraps only if every number passes the test. So the mark is true if nothing else could then end the loop.

use std::cell::LazyCell;

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{BinaryOp, Block, Edges, Flags, Function, Op, Predicate, Terminator, Value};
use spirv::Decoration;

use super::Writer;
use crate::declaration::Declaration;

impl Writer<'_> {
    /// `incoming` has the edges into each block.
    pub(super) fn mark_counters(&mut self, incoming: &[Edges]) {
        let function = self.function;
        let flow = LazyCell::new(|| Flow::new(function, incoming));
        for block in function.block_ids() {
            let Terminator::Branch(condition, targets) = &function[block].terminator else { continue };
            for (holds, exit) in [(true, targets[1].block), (false, targets[0].block)] {
                for bound in upper_bounds(function, *condition, holds) {
                    let counter = counted_from(function, bound.bounded).unwrap_or(bound.bounded);
                    if function[counter].op == Op::Param
                        && let Some(step) = flow.step_without_wrapping(counter, &bound, block, exit)
                        && !(bound.is_signed && function[step].flags.contains(Flags::NO_SIGNED_WRAP))
                    {
                        self.declare(Declaration::WrapDecorations);
                        let id = self.id(step);
                        let mark = if bound.is_signed {
                            Decoration::NoSignedWrap
                        } else {
                            Decoration::NoUnsignedWrap
                        };
                        self.decorate(id, mark);
                    }
                }
            }
        }
    }
}

struct Flow<'f> {
    function: &'f Function,
    incoming: &'f [Edges],
    homes: Vec<Option<Block>>,
    dominators: Dominators,
    loops: Loops,
}

impl<'f> Flow<'f> {
    fn new(function: &'f Function, incoming: &'f [Edges]) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        Self { function, incoming, homes: function.homes(), loops: Loops::new(&cfg, &dominators), dominators }
    }

    /// The `counter + 1` of its loop, if that could wrap only by never ending. `test` leads to `exit` past the `bound`.
    fn step_without_wrapping(
        &self,
        counter: Value,
        bound: &Bound,
        test: Block,
        exit: Block,
    ) -> Option<Value> {
        let (function, header) = (self.function, self.homes[counter.index()]?);
        let is_inside = |block: Block| self.loops.contains(header, block);
        let index = function[header].params.iter().position(|&it| it == counter)?;
        let passed = |&edge: &(Block, usize)| function.edge_args(edge)[index];
        let (latches, entries): (Edges, Edges) =
            self.incoming[header.index()].iter().copied().partition(|edge| is_inside(edge.0));
        let step = passed(latches.first()?);
        let counts_each_turn = counted_from(function, step) == Some(counter)
            && latches.iter().all(|edge| passed(edge) == step && self.dominators.dominates(test, edge.0));

        let is_fixed = |value: &Value| {
            function[*value].op.is_free() || !self.homes[value.index()].is_some_and(is_inside)
        };
        let leaves =
            |block: Block| is_inside(block) && !function[block].terminator.successors().all(is_inside);
        let ends_by_bound_alone = || {
            !is_inside(exit)
                && bound.fixed.iter().all(is_fixed)
                && function.block_ids().all(|block| block == test || !leaves(block))
        };

        let has_passed_test = if bound.bounded == counter {
            self.homes[step.index()].is_some_and(|home| home != test && self.dominators.dominates(test, home))
        } else {
            // With `++i <= n` the first number is not tested, and may be the greatest.
            let greatest = function[step].ty.mask() >> u8::from(bound.is_signed);
            entries.iter().all(|edge| function.constant(passed(edge)).is_some_and(|it| it != greatest))
        };
        (counts_each_turn && has_passed_test && ends_by_bound_alone()).then_some(step)
    }
}

/// The `x` of `x + 1`.
fn counted_from(function: &Function, value: Value) -> Option<Value> {
    let inst = &function[value];
    (inst.op == Op::Binary(BinaryOp::Add) && function.constant(inst.args[1]) == Some(1)).then(|| inst.args[0])
}

/// A part of a condition, which says that `bounded` is at most some limit.
struct Bound {
    bounded: Value,
    /// The limit, and the condition's other parts.
    fixed: Vec<Value>,
    is_signed: bool,
}

/// Those that are true when the condition is `holds`.
fn upper_bounds(function: &Function, condition: Value, holds: bool) -> Vec<Bound> {
    let joins = Op::Binary(if holds { BinaryOp::And } else { BinaryOp::Or });
    let inst = &function[condition];
    let parts = if inst.op == joins { &inst.args[..] } else { std::slice::from_ref(&condition) };
    let bound = |&part: &Value| {
        let (bounded, limit, is_signed) = match (&function[part].op, &function[part].args[..], holds) {
            (Op::Compare(Predicate::SLe), &[x, limit], true)
            | (Op::Compare(Predicate::SLt), &[limit, x], false) => (x, limit, true),
            (Op::Compare(Predicate::ULe), &[x, limit], true)
            | (Op::Compare(Predicate::ULt), &[limit, x], false) => (x, limit, false),
            _ => return None,
        };
        let fixed = parts.iter().copied().filter(|&other| other != part).chain([limit]).collect();
        Some(Bound { bounded, fixed, is_signed })
    };
    parts.iter().filter_map(bound).collect()
}
