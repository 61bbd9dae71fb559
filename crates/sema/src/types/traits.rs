//! The type traits that the C++ library builds on.

use kernc_hir::{Pos, Specifiers};

use crate::checker::Checker;
use crate::decls::{base_distance, class_definition, is_aggregate, layout, special_members};
use crate::init::Init;
use crate::model::SpecialMember::*;
use crate::model::*;

impl Checker<'_> {
    /// `None` for a trait that is not supported.
    pub fn type_trait(&mut self, name: &str, types: &[Ty], pos: Pos) -> Option<bool> {
        let db = self.db;
        let (&ty, rest) = types.split_first()?;
        let class = ty.as_class();
        let is_union = || {
            let key = |class: Entity| {
                matches!(
                    class.decl(db).kind,
                    kernc_hir::DeclKind::Class { key: kernc_hir::ClassKey::Union, .. }
                )
            };
            class.is_some_and(key)
        };
        match (name, rest) {
            ("__is_same" | "__is_same_as", &[other]) => return Some(ty == other),
            ("__is_class", []) => return Some(class.is_some() && !is_union()),
            ("__is_union", []) => return Some(is_union()),
            ("__is_enum", []) => return Some(ty.is_enum()),
            ("__is_base_of", &[derived]) => {
                return Some(
                    class
                        .zip(derived.as_class())
                        .is_some_and(|(base, derived)| base_distance(db, derived, base).is_some()),
                );
            }
            _ => {}
        }
        let element = ty.innermost().as_class();
        if element.is_some() && !self.require_complete(ty.innermost(), "the operand of a trait", pos) {
            return Some(false);
        }
        let is_object = !ty.is_void() && !ty.is_reference() && ty.as_function().is_none();
        let are_trivial = |kinds: &[SpecialMember]| {
            is_object
                && element.is_none_or(|class| {
                    kinds.iter().all(|&kind| special_members(db, class, ()).value.get(kind).is_trivial)
                })
        };
        const COPIES: [SpecialMember; 5] =
            [CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment, Destructor];
        Some(match (name, rest) {
            ("__is_empty", []) => !is_union() && class.is_some_and(|class| layout(db, class).data_size == 0),
            ("__is_final", []) => class
                .and_then(|class| class_definition(db, class, ()).value)
                .is_some_and(|it| it.decl(db).specifiers.contains(Specifiers::FINAL)),
            ("__is_aggregate", []) => ty.is_array() || class.is_some_and(|class| is_aggregate(db, class)),
            // A class with a virtual function has been refused above.
            ("__is_abstract" | "__is_polymorphic" | "__has_virtual_destructor", []) => false,
            ("__is_trivially_copyable", []) => are_trivial(&COPIES),
            ("__is_trivial", []) => are_trivial(&COPIES) && are_trivial(&[DefaultConstructor]),
            ("__has_trivial_constructor", []) => are_trivial(&[DefaultConstructor]),
            ("__has_trivial_destructor", []) => ty.is_reference() || are_trivial(&[Destructor]),
            ("__is_constructible", _) => {
                (is_object || ty.is_reference())
                    && self.is_valid_with(rest, pos, |cx, args| {
                        cx.initialize(ty, Init::Direct(args.into_iter().map(Into::into).collect()), pos);
                        cx.destructor_for(ty, pos);
                    })
            }
            ("__is_assignable", [_]) => {
                self.is_valid_with(types, pos, |cx, args| _ = cx.assign(None, args[0], args[1].into(), pos))
            }
            _ => return None,
        })
    }

    /// Whether `check` finds no fault with expressions such as `std::declval` gives.
    fn is_valid_with(&mut self, types: &[Ty], pos: Pos, check: impl FnOnce(&mut Self, Vec<ExprId>)) -> bool {
        let attempt = |cx: &mut Self| {
            let declval = |ty: &Ty| {
                let reference = cx.value(ExprKind::Uninitialized, ty.reference(true), pos);
                cx.through_reference(reference)
            };
            let args = types.iter().map(declval).collect();
            check(cx, args);
        };
        !types.iter().any(|ty| ty.is_void()) && self.unevaluated(|cx| cx.attempt(attempt)).is_some()
    }
}
