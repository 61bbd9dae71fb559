//! Fold expressions.

use kernc_hir::{self as hir, Pos};

use super::spelling;
use crate::checker::Checker;
use crate::model::BinaryOp::*;
use crate::model::*;

/// Each is one level of an expression, which later phases walk by recursion.
const MAX_OPERANDS: usize = 1 << 14;

impl Checker<'_> {
    /// `None` if there is nothing to fold.
    fn fold(
        &mut self,
        [left, right]: [Option<hir::ExprId>; 2],
        pos: Pos,
        combine: impl Fn(&mut Self, ExprId, ExprId) -> ExprId,
    ) -> Option<ExprId> {
        // Of two operands, the one that can be checked without expanding it is the initial value.
        let outer = self.expansion.take();
        let is_left_fold = left.is_none_or(|left| {
            right.is_some() && self.unevaluated(|cx| cx.attempt(|cx| cx.check(left))).is_some()
        });
        self.expansion = outer;
        let (initial, Some(pattern)) = (if is_left_fold { (left, right) } else { (right, left) }) else {
            return Some(self.broken(pos));
        };
        let initial = initial.map(|initial| self.check_unconverted(initial));
        let elements =
            self.expand(pos, |cx| cx.check_unconverted(pattern)).into_iter().map(|(element, _)| element);
        if elements.len() > MAX_OPERANDS {
            return Some(self.fail(pos, format!("a fold expression has more than {MAX_OPERANDS} operands")));
        }
        match is_left_fold {
            true => initial.into_iter().chain(elements).reduce(|left, right| combine(self, left, right)),
            false => elements.chain(initial).rev().reduce(|right, left| combine(self, left, right)),
        }
    }

    pub(super) fn check_assignment_fold(
        &mut self,
        op: Option<BinaryOp>,
        operands: [Option<hir::ExprId>; 2],
        pos: Pos,
    ) -> ExprId {
        let folded = self.fold(operands, pos, |cx, left, right| cx.assign(op, left, right.into(), pos));
        folded
            .unwrap_or_else(|| self.fail(pos, "unary fold expression has empty expansion for an assignment"))
    }

    pub(super) fn check_fold(
        &mut self,
        op: BinaryOp,
        operands: [Option<hir::ExprId>; 2],
        pos: Pos,
    ) -> ExprId {
        let folded = self.fold(operands, pos, |cx, left, right| cx.binary(op, left, right.into(), pos));
        folded.unwrap_or_else(|| match op {
            And | Or => self.int((op == And).into(), Arithmetic::Bool, pos),
            Comma => self.value(ExprKind::Zero, Ty::void(), pos),
            _ => self.fail(
                pos,
                format!("unary fold expression has empty expansion for operator '{}'", spelling(op)),
            ),
        })
    }
}
