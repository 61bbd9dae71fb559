//! Marks the counters of loops such as `for (int i = 0; i <= n; i++)` as never wrapping.
//!
//! Without the mark, Intel's CPU driver runs such a loop once too often. Counting by one, the
//! counter could wrap only if the comparison can never end the loop.

use kernc_ir::{BinaryOp, Block, Op, Predicate, Terminator, Value};
use spirv::Decoration;

use super::Writer;
use crate::declaration::Declaration;

impl Writer<'_> {
    /// `incoming` has the edges into `header`.
    pub(super) fn mark_counters(&mut self, header: Block, incoming: &[(Block, usize)]) {
        let function = self.function;
        let mut marked = Vec::new();
        // Blocks are in reverse postorder, so these are the edges that close a loop.
        for &(latch, edge) in incoming.iter().filter(|&&(source, _)| source >= header) {
            for (&counter, &next) in function[header].params.iter().zip(function.edge_args((latch, edge))) {
                let step = &function[next];
                let counts = step.op == Op::Binary(BinaryOp::Add)
                    && step.args[0] == counter
                    && function.constant(step.args[1]) == Some(1);
                let is_bounded =
                    |block| self.bounded_by_branch(block).is_some_and(|it| it == counter || it == next);
                if counts && !marked.contains(&next) && (is_bounded(header) || is_bounded(latch)) {
                    marked.push(next);
                }
            }
        }
        for next in marked {
            self.declare(Declaration::WrapDecorations);
            let id = self.id(next);
            self.decorate(id, Decoration::NoSignedWrap);
        }
    }

    /// The `x` if the block ends by branching on `x <= limit`, or on its opposite.
    fn bounded_by_branch(&self, block: Block) -> Option<Value> {
        let Terminator::Branch(condition, _) = self.function[block].terminator else { return None };
        let test = &self.function[condition];
        match test.op {
            Op::Compare(Predicate::SLe) => Some(test.args[0]),
            Op::Compare(Predicate::SLt) => Some(test.args[1]),
            _ => None,
        }
    }
}
