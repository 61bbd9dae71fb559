//! Recovers the typedef that a user's declaration is written with, of which its type has no trace.

use kernc_hir::{self as hir, DeclKind, TypeKind};
use kernc_source::{Db, DebugLevel};

use super::{declared_type, naming};
use crate::checker::Checker;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

impl Entity {
    /// For a field, or a variable outside functions.
    pub fn written_typedef(self, db: &dyn Db) -> Option<Typedef> {
        self.source.item.is_user().then(|| written_typedef(db, self, ()))?
    }
}

#[salsa::tracked(returns(copy))]
fn written_typedef(db: &dyn Db, entity: Entity, _: ()) -> Option<Typedef> {
    Checker::of(db, entity).written_typedef(entity.decl(db))
}

impl Checker<'_> {
    pub fn note_typedef(&mut self, local: LocalId, decl: &hir::Decl) {
        if self.debug_level() >= DebugLevel::Types
            && self.source.item.is_user()
            && let Some(typedef) = self.written_typedef(decl)
        {
            self.body.typedefs.push((local, typedef));
        }
    }

    /// What its pointers, references and arrays lead to.
    fn written_typedef(&mut self, decl: &hir::Decl) -> Option<Typedef> {
        let DeclKind::Value { mut ty, .. } = decl.kind else { return None };
        let path = loop {
            ty = match &self.tree[ty].kind {
                TypeKind::Named(path) => break path,
                TypeKind::Qualified(inner, _) | TypeKind::Pointer(inner) => *inner,
                TypeKind::Reference { to: inner, .. } | TypeKind::Array { element: inner, .. } => *inner,
                _ => return None,
            };
        };
        let Resolved::Found(found) = self.attempt(|cx| cx.resolve_path(path, Want::Type))? else {
            return None;
        };
        let &Binding::Typedef(typedef) = found.first()? else { return None };
        let name = typedef.decl(self.db).identifier()?;
        Some(Typedef {
            parent: naming(self.db, typedef).parent,
            name,
            ty: declared_type(self.db, typedef, ()).value,
        })
    }
}
