//! The built-in traits that give a type.

use kernc_hir as hir;
use kernc_intern::Symbol;

use crate::checker::Checker;
use crate::decls::enum_underlying;
use crate::expr::decayed;
use crate::model::*;

/// Whether there are references to it. A function type with qualifiers has none.
pub(super) fn is_referenceable(ty: Ty) -> bool {
    !ty.is_void() && ty.as_function().is_none_or(|it| !it.is_qualified())
}

impl Checker<'_> {
    pub(super) fn transformed(&mut self, name: Symbol, operand: hir::TypeId) -> Ty {
        let (ty, pos) = (self.resolve_type(operand), self.tree[operand].pos);
        let referred = ty.without_reference();
        match (name.as_str(), ty.kind()) {
            (_, TyKind::Error) => ty,
            _ if ty.is_dependent() => {
                TyKind::Dependent(Formula::new(&format!("{name}({})", ty.display(self.db)), None)).into()
            }
            ("__underlying_type", TyKind::Enum(of)) => enum_underlying(self.db, *of).0.into(),
            ("__underlying_type", _) => {
                self.invalid_type(pos, format!("'{name}' cannot be applied to {}", self.show(ty)))
            }
            ("__add_lvalue_reference", _) if is_referenceable(ty) => ty.reference(false),
            ("__add_rvalue_reference", _) if is_referenceable(ty) => ty.reference(true),
            ("__add_pointer", _) if is_referenceable(ty) || ty.is_void() => referred.pointer(),
            ("__decay", _) if is_referenceable(ty) || ty.is_void() => decayed(referred),
            ("__remove_all_extents", _) => ty.innermost(),
            ("__remove_cv", _) => ty.unqualified(),
            ("__remove_cvref", _) => referred.unqualified(),
            ("__remove_reference", _) => referred,
            ("__remove_extent", &TyKind::Array(inner, _)) | ("__remove_pointer", &TyKind::Pointer(inner)) => {
                inner
            }
            _ => ty,
        }
    }
}
