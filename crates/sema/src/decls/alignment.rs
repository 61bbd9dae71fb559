//! The alignment that a type has as it is written, which a typedef can change.

use kernc_hir::{self as hir, DeclKind};

use super::{align_of, validate_attributes};
use crate::checker::Checker;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

impl Checker<'_> {
    /// The alignment of what `decl` declares with type `ty`.
    pub fn declared_alignment(&mut self, decl: &hir::Decl, ty: Ty) -> u32 {
        match decl.kind {
            DeclKind::Value { ty: written, .. } | DeclKind::Typedef(written) => {
                self.written_alignment(written, ty)
            }
            _ => align_of(self.db, ty),
        }
    }

    /// A typedef can change the alignment, which the canonical type does not show.
    pub fn written_alignment(&mut self, written: hir::TypeId, ty: Ty) -> u32 {
        match &self.tree[written].kind {
            hir::TypeKind::Qualified(inner, _) | hir::TypeKind::Array { element: inner, .. } => {
                return self.written_alignment(*inner, ty);
            }
            hir::TypeKind::Named(path) if path.last.args.is_none() => {
                if let Some(Resolved::Found(found)) = self.attempt(|cx| cx.resolve_path(path, Want::Type))
                    && let Some(&Binding::Typedef(typedef)) = found.first()
                {
                    let own = validate_attributes(self.db, typedef, ()).value.aligned;
                    return own.unwrap_or_else(|| {
                        Checker::of(self.db, typedef).declared_alignment(typedef.decl(self.db), ty)
                    });
                }
            }
            _ => {}
        }
        align_of(self.db, ty)
    }
}
