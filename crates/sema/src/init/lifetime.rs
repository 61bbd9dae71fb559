//! The temporaries that live as long as the variable that they initialize.

use crate::checker::Checker;
use crate::model::*;

impl Checker<'_> {
    /// Lets the temporaries that a variable's references are bound to live as long as it does.
    pub fn extend_temporaries(&mut self, init: ExprId) {
        if let ExprKind::Temporary { extended, .. } = &mut self.body.exprs[init.0 as usize].kind {
            *extended = true;
        }
        let Expr { ref kind, ty, category, .. } = self.body[init];
        let inner = match *kind {
            ExprKind::Aggregate { ref parts, .. } if self.list_element(ty).is_some() => {
                Vec::from_iter(parts.first().and_then(|start| self.addressed(start.value)))
            }
            ExprKind::Aggregate { ref parts, .. } => parts.iter().map(|part| part.value).collect(),
            ExprKind::Conditional(_, then, otherwise) => vec![then, otherwise],
            // An element of a temporary, or its member by a pointer to that.
            ExprKind::Deref(pointer) if category == Category::XValue && self.ty(pointer).is_pointer() => {
                Vec::from_iter(self.addressed(pointer))
            }
            ExprKind::Temporary { value: inner, .. }
            | ExprKind::Field { of: inner, .. }
            | ExprKind::Comma(_, inner)
            | ExprKind::Deref(inner) => vec![inner],
            _ if ty.is_reference() => Vec::from_iter(self.addressed(init)),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| self.extend_temporaries(inner));
    }

    /// The place that an address is taken from, before any casts and offsets.
    fn addressed(&self, address: ExprId) -> Option<ExprId> {
        match self.body[address].kind {
            ExprKind::AddressOf(place) => Some(place),
            ExprKind::Convert(inner) | ExprKind::Offset { pointer: inner, .. } => self.addressed(inner),
            _ => None,
        }
    }
}
