//! The alignment that a type has as it is written, which a typedef can change.

use kernc_hir::{self as hir, DeclKind};
use kernc_intern::sym;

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
            // A typedef that names itself would be followed for ever.
            _ if ty.has_error() => {}
            hir::TypeKind::Qualified(inner, _) | hir::TypeKind::Array { element: inner, .. } => {
                return self.written_alignment(*inner, ty);
            }
            hir::TypeKind::Attributed(inner, attributes) => {
                let stated = attributes
                    .iter()
                    .filter(|it| it.name == sym!("aligned"))
                    .filter_map(|it| self.alignment_argument(it))
                    .max();
                return stated.unwrap_or_else(|| self.written_alignment(*inner, ty));
            }
            hir::TypeKind::Named(path)
                if let Some(typedef) = self.attempt(|cx| cx.named_typedef(path)).flatten() =>
            {
                let own = validate_attributes(self.db, typedef, ()).value.aligned;
                return own.unwrap_or_else(|| {
                    Checker::of(self.db, typedef).declared_alignment(typedef.decl(self.db), ty)
                });
            }
            _ => {}
        }
        align_of(self.db, ty)
    }

    /// The library's many alias templates are passed over, unless they have an attribute themselves.
    fn named_typedef(&mut self, path: &hir::Path) -> Option<Entity> {
        if path.last.args.is_some() && !self.source.item.is_user() {
            return None;
        }
        let Resolved::Found(found) = self.resolve_path(path, Want::Type) else { return None };
        match (found.first()?, &path.last.args) {
            (&Binding::Typedef(typedef), None) => Some(typedef),
            (&Binding::Template(alias), Some(args))
                if let decl = alias.decl(self.db)
                    && !decl.is_tag()
                    && (alias.source.item.is_user() || !decl.attributes.is_empty()) =>
            {
                let args = self.template_args(args);
                self.specialize(alias, args, path.last.pos)
            }
            _ => None,
        }
    }
}
