//! `return`, and the result type that it may decide.

use kernc_hir::{self as hir, Pos};

use crate::checker::Checker;
use crate::expr::Operand;
use crate::init::Init;
use crate::model::*;

impl Checker<'_> {
    pub(super) fn check_return(&mut self, written: Option<hir::ExprId>, pos: Pos, out: &mut Vec<Stmt>) {
        let mut operand = written.map(|written| self.check(written));
        let result = self.deduce_result(written.zip(operand.as_mut()), pos);
        let value = match operand {
            None if result.is_void() || result.is_error() => None,
            None => return self.error(pos, "non-void function should return a value"),
            Some(operand) if result.is_void() => {
                let value = self.settle(operand);
                if !self.ty(value).is_void() && !self.ty(value).is_error() {
                    self.error(pos, "void function should not return a value");
                }
                out.push(Stmt::Expr(value));
                None
            }
            Some(operand) => {
                // A local that is returned is moved from.
                if let Operand::Expr(local) = operand
                    && self.is_own_object(local)
                {
                    self.prefer_move(local, result);
                }
                Some(self.initialize(result, Init::Copy(operand), pos))
            }
        };
        out.push(Stmt::Return(value));
    }

    /// Lets a class be initialized by moving from a variable that is about to end, if it can be.
    pub(super) fn prefer_move(&mut self, variable: ExprId, to: Ty) {
        if to.as_class().is_some() {
            self.set_category(variable, Category::XValue);
            if self.classify(&variable.into(), to, crate::expr::UserConversions::Implicit).is_none() {
                self.set_category(variable, Category::LValue);
            }
        }
    }

    /// Whether a place is an automatic variable or a parameter, and not what a reference names.
    fn is_own_object(&self, place: ExprId) -> bool {
        let ExprKind::Deref(address) = self.body[place].kind else {
            return matches!(self.body[place].kind, ExprKind::Local(_));
        };
        let ExprKind::Load(holder) = self.body[address].kind else { return false };
        matches!(self.body[holder].kind, ExprKind::Local(param) if self.jumps.by_address.contains(&param))
    }

    /// The function's result type, which the first `return` decides if it is `auto`.
    fn deduce_result(&mut self, value: Option<(hir::ExprId, &mut Operand)>, pos: Pos) -> Ty {
        let Some(own) = self.function else { return Ty::error() };
        let declared = own.declared_result;
        if !declared.has_auto() {
            return own.result;
        }
        let deduced = match value {
            None => Ty::void(),
            Some((written, operand)) => {
                let expr = self.settle(operand.clone());
                *operand = expr.into();
                self.deduced_type(declared, Some(written), expr)
            }
        };
        if own.result.has_auto() {
            self.function = Some(crate::checker::CurrentFunction { result: deduced, ..own });
        } else if deduced != own.result && !deduced.is_error() && !own.result.is_error() {
            self.error(
                pos,
                format!(
                    "'auto' in return type deduced as {} here but as {} earlier",
                    self.show(deduced),
                    self.show(own.result)
                ),
            );
        }
        deduced
    }
}
