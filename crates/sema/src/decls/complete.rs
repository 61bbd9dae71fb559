//! Whether a type is complete where it is needed.

use kernc_hir::Pos;

use super::class::assertions;
use super::layout::MAX_OBJECT_SIZE;
use super::{bases, class_definition, class_layout, size_of};
use crate::checker::Checker;
use crate::model::*;

/// The element under all dimensions that have a length.
fn within_known_bounds(ty: Ty) -> Ty {
    if let TyKind::Array(element, Some(1..)) = *ty.kind() { within_known_bounds(element) } else { ty }
}

impl Checker<'_> {
    /// Whether objects of this type can exist. If not, that is reported for `what` has the type.
    pub fn require_complete(&mut self, ty: Ty, what: &str, pos: Pos) -> bool {
        let (db, count) = (self.db, self.problem_count());
        let is_incomplete = match *ty.kind() {
            TyKind::Error => return false,
            TyKind::Void | TyKind::Function(_) | TyKind::Array(_, None) => true,
            TyKind::Array(element, _) if !self.require_complete(within_known_bounds(element), what, pos) => {
                return false;
            }
            TyKind::VariableArray(..) => {
                self.error(pos, format!("{what} cannot be a variable length array"));
                false
            }
            TyKind::Array(..) if size_of(db, ty) > MAX_OBJECT_SIZE => {
                self.error(pos, "array is too large");
                false
            }
            TyKind::Class(class) if self.is_defined_later(class) => true,
            TyKind::Class(class) => {
                self.take(class_layout(db, class, ()), class, pos);
                if class.is_instantiated() {
                    self.take(assertions(db, class, ()), class, pos);
                }
                class_definition(db, class, ()).value.is_none() && !self.has_failed_since(count)
            }
            _ => false,
        };
        if is_incomplete {
            self.error(pos, format!("{what} has incomplete type {}", self.show(ty)));
        }
        !self.has_failed_since(count)
    }

    /// Whether the class is defined. If not, that is reported.
    pub fn require_definition(&mut self, class: Entity, pos: Pos) -> bool {
        let count = self.problem_count();
        if self.take(class_definition(self.db, class, ()), class, pos).is_some()
            && !self.is_unfinished(class, true)
        {
            self.take(bases(self.db, class, ()), class, pos);
        } else if !self.has_failed_since(count) {
            let what = if class.args.is_some() {
                "implicit instantiation of undefined template"
            } else {
                "incomplete type"
            };
            self.error(pos, format!("{what} {}", self.show(TyKind::Class(class).into())));
        }
        !self.has_failed_since(count)
    }

    /// Whether the class is still incomplete in this body or initializer, or for this substitution.
    pub fn is_defined_later(&self, class: Entity) -> bool {
        let is_in_code = self.function.is_some_and(|own| match *own.function {
            FunctionData::Initializer(_) => self.dialect.is_cxx(),
            function => matches!(function, FunctionData::Declared(_)),
        });
        let definition = is_in_code.then(|| class_definition(self.db, class, ()).value).flatten();
        definition.is_some_and(|definition| self.precedes(definition.source.item))
            || self.is_unfinished(class, false)
    }
}
