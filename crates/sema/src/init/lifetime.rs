//! The temporaries that live as long as the variable that they initialize.

use crate::checker::Checker;
use crate::model::*;

impl Checker<'_> {
    /// Lets the temporaries that a variable's references are bound to live as long as it does.
    pub fn extend_temporaries(&mut self, init: ExprId) {
        if let ExprKind::Aggregate { parts, .. } = &self.body[init].kind
            && self.list_element(self.ty(init)).is_some()
            && let ExprKind::AddressOf(array) = self.body[parts[0].value].kind
        {
            return self.extend_temporaries(array);
        }
        let inner = match &mut self.body.exprs[init.0 as usize] {
            Expr { kind: ExprKind::Temporary { extended, value, .. }, .. } => {
                *extended = true;
                vec![*value]
            }
            Expr { kind: ExprKind::AddressOf(inner), ty, .. } if ty.is_reference() => vec![*inner],
            Expr { kind: ExprKind::Field { of: inner, .. } | ExprKind::Comma(_, inner), .. } => vec![*inner],
            Expr { kind: ExprKind::Deref(inner), .. } => vec![*inner],
            Expr { kind: ExprKind::Conditional(_, then, otherwise), .. } => vec![*then, *otherwise],
            Expr { kind: ExprKind::Aggregate { parts, .. }, .. } => {
                parts.iter().map(|part| part.value).collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| self.extend_temporaries(inner));
    }
}
