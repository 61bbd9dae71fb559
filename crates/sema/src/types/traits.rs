//! The built-in traits that give a value, which the C++ library builds on.

use kernc_hir::{ClassKey, DeclKind, Pos};

use super::categories::*;
use super::transform::is_referenceable;
use crate::checker::Checker;
use crate::classes::{has_virtual_destructor, is_abstract, is_polymorphic};
use crate::decls::{base_distance, destructor, is_aggregate, is_deleted, is_final, is_scoped, layout};
use crate::init::Init;
use crate::model::SpecialMember::*;
use crate::model::*;
use crate::names::access::Rights;

/// What a trait asks of an operation, beyond that it is valid.
#[derive(Clone, Copy)]
enum Demand {
    Valid,
    Trivial,
    Nothrow,
}

impl Checker<'_> {
    pub fn check_trait(&mut self, name: &str, types: &[Ty], pos: Pos) -> ExprId {
        if types.iter().any(|ty| ty.is_error()) {
            return self.broken(pos);
        }
        if let ("__array_rank", &[ty]) = (name, types) {
            let element =
                |ty: &Ty| if let TyKind::Array(element, _) = *ty.kind() { Some(element) } else { None };
            return self.int(
                std::iter::successors(element(&ty), element).count() as i128,
                Arithmetic::ULong,
                pos,
            );
        }
        let holds = self.kind_trait(name, types).or_else(|| self.definition_trait(name, types, pos));
        match holds {
            Some(holds) => self.int(holds.into(), Arithmetic::Bool, pos),
            None => self.fail(pos, format!("'{name}' cannot take {} types", types.len())),
        }
    }

    /// The traits that need no class's definition.
    fn kind_trait(&self, name: &str, types: &[Ty]) -> Option<bool> {
        Some(match (name, types) {
            ("__is_same" | "__is_same_as", [a, b]) => a == b,
            ("__is_array", [ty]) => ty.is_array() && !matches!(ty.kind(), TyKind::Array(_, Some(0))),
            ("__is_bounded_array", [ty]) => matches!(ty.kind(), TyKind::Array(_, Some(1..))),
            ("__is_unbounded_array", [ty]) => matches!(ty.kind(), TyKind::Array(_, None)),
            ("__is_class", &[ty]) => ty.as_class().is_some() && !self.is_union(ty),
            ("__is_union", &[ty]) => self.is_union(ty),
            ("__is_const", [ty]) => ty.is_const(),
            ("__is_volatile", [ty]) => ty.is_volatile(),
            ("__is_enum", [ty]) => ty.is_enum(),
            ("__is_scoped_enum", &[ty]) => is_scoped(self.db, ty),
            ("__is_function", [ty]) => ty.as_function().is_some(),
            ("__is_object", &[ty]) => is_object(ty),
            ("__is_member_pointer", [ty]) => ty.as_member_pointer().is_some(),
            ("__is_member_function_pointer", [ty]) => {
                ty.as_member_pointer().is_some_and(|(_, to)| !is_object(to))
            }
            ("__is_member_object_pointer", [ty]) => {
                ty.as_member_pointer().is_some_and(|(_, to)| is_object(to))
            }
            ("__is_pointer", [ty]) => ty.is_pointer(),
            ("__is_reference", [ty]) => ty.is_reference(),
            _ => return None,
        })
    }

    fn is_union(&self, ty: Ty) -> bool {
        ty.as_class().is_some_and(|class| {
            matches!(class.decl(self.db).kind, DeclKind::Class { key: ClassKey::Union, .. })
        })
    }

    fn definition_trait(&mut self, name: &str, types: &[Ty], pos: Pos) -> Option<bool> {
        let db = self.db;
        match (name, types) {
            ("__is_base_of", &[base, derived]) => return Some(self.is_base_of(base, derived, pos)),
            ("__is_convertible" | "__is_convertible_to", &[from, to]) => {
                return Some(self.is_convertible(from, to, Demand::Valid, pos));
            }
            ("__is_nothrow_convertible", &[from, to]) => {
                return Some(self.is_convertible(from, to, Demand::Nothrow, pos));
            }
            _ => {}
        }
        let (&ty, rest) = types.split_first()?;
        if ty.innermost().as_class().is_some()
            && !self.require_complete(ty.innermost(), "the operand of a trait", pos)
        {
            return Some(false);
        }
        let demand = match name {
            _ if name.contains("_trivially_") => Demand::Trivial,
            _ if name.contains("_nothrow_") => Demand::Nothrow,
            _ => Demand::Valid,
        };
        let (class, element) = (ty.as_class(), ty.innermost().unqualified());
        let original = element.qualified(Qualifiers::CONST).reference(false);
        Some(match (name, rest) {
            ("__is_empty", []) => !self.is_union(ty) && class.is_some_and(|class| layout(db, class).is_empty),
            ("__is_final", []) => class.is_some_and(|class| is_final(db, class)),
            ("__is_aggregate", []) => ty.is_array() || class.is_some_and(|class| is_aggregate(db, class)),
            ("__is_abstract", []) => class.is_some_and(|class| is_abstract(db, class)),
            ("__is_polymorphic", []) => class.is_some_and(|class| is_polymorphic(db, class)),
            ("__has_virtual_destructor", []) => class.is_some_and(|class| has_virtual_destructor(db, class)),
            ("__is_trivially_copyable", []) => is_trivially_copyable(db, ty),
            ("__is_trivial", []) => is_trivial(db, ty),
            ("__is_standard_layout", []) => is_standard_layout(db, ty),
            ("__is_pod", []) => is_trivial(db, ty) && is_standard_layout(db, ty),
            ("__is_literal_type", []) => is_literal(db, ty),
            ("__has_unique_object_representations", []) => has_unique_representations(db, ty),
            ("__has_trivial_constructor", []) => has_trivial(db, ty, DefaultConstructor),
            ("__has_trivial_copy", []) => ty.is_reference() || has_trivial(db, ty, CopyConstructor),
            ("__has_trivial_assign", []) => !ty.is_const() && has_trivial(db, ty, CopyAssignment),
            ("__has_trivial_destructor", []) => ty.is_reference() || has_trivial(db, ty, Destructor),
            ("__has_nothrow_constructor", []) => self.is_constructible(element, &[], demand, pos),
            ("__has_nothrow_copy", []) => self.is_constructible(element, &[original], demand, pos),
            ("__has_nothrow_assign", []) => {
                is_object(ty)
                    && !ty.is_const()
                    && self.can_assign(element.reference(false), original, demand, pos)
            }
            ("__is_constructible" | "__is_trivially_constructible" | "__is_nothrow_constructible", _) => {
                self.is_constructible(ty, rest, demand, pos)
            }
            ("__is_assignable" | "__is_trivially_assignable" | "__is_nothrow_assignable", &[from]) => {
                self.can_assign(ty, from, demand, pos)
            }
            ("__is_destructible" | "__is_trivially_destructible" | "__is_nothrow_destructible", []) => {
                self.is_destructible(ty, demand, pos)
            }
            _ => return None,
        })
    }

    fn is_base_of(&mut self, base: Ty, derived: Ty, pos: Pos) -> bool {
        match base.as_class().zip(derived.as_class()) {
            Some(_) if self.is_union(base) || self.is_union(derived) => false,
            Some((base, derived)) => {
                base == derived
                    || self.require_definition(derived, pos)
                        && base_distance(self.db, derived, base).is_some()
            }
            None => false,
        }
    }

    fn is_convertible(&mut self, from: Ty, to: Ty, demand: Demand, pos: Pos) -> bool {
        match to.kind() {
            TyKind::Void => from.is_void(),
            TyKind::Array(..) | TyKind::Function(_) => false,
            _ => self.can_initialize(to, &[from], |args| Init::Copy(args[0].into()), demand, pos),
        }
    }

    fn is_constructible(&mut self, ty: Ty, args: &[Ty], demand: Demand, pos: Pos) -> bool {
        let init = |args: Vec<ExprId>| Init::Direct(args.into_iter().map(Into::into).collect());
        self.can_initialize(ty, args, init, demand, pos)
    }

    /// Whether a variable could be defined so, which includes destroying it.
    fn can_initialize(
        &mut self,
        ty: Ty,
        args: &[Ty],
        init: impl FnOnce(Vec<ExprId>) -> Init,
        demand: Demand,
        pos: Pos,
    ) -> bool {
        let initialize = |cx: &mut Self, args: Vec<ExprId>| match ty.innermost().as_class() {
            Some(class) if args.is_empty() && cx.awaits_initializers(class) => {
                cx.error(pos, "a default member initializer is needed inside its class")
            }
            _ => _ = cx.initialize(ty, init(args), pos),
        };
        self.meets(demand, args, pos, initialize) && self.is_destructible(ty, demand, pos)
    }

    fn can_assign(&mut self, to: Ty, from: Ty, demand: Demand, pos: Pos) -> bool {
        self.meets(demand, &[to, from], pos, |cx, args| {
            let result = cx.assign(None, args[0], args[1].into(), pos);
            cx.discard(result);
        })
    }

    fn is_destructible(&mut self, ty: Ty, demand: Demand, pos: Pos) -> bool {
        match ty.innermost().as_class() {
            _ if matches!(ty.kind(), TyKind::Array(_, None)) => false,
            None => is_object(ty) || ty.is_reference(),
            Some(class) if is_deleted(self.db, destructor(self.db, class)) => false,
            Some(_) => self.meets(demand, &[ty], pos, |cx, args| {
                if let Some(destructor) = cx.destructor_for(ty, pos) {
                    cx.value(ExprKind::Destroy(args[0], destructor), Ty::void(), pos);
                }
            }),
        }
    }

    /// Whether what `build` makes of expressions such as `std::declval` gives is valid, and meets the demand.
    fn meets(
        &mut self,
        demand: Demand,
        types: &[Ty],
        pos: Pos,
        build: impl FnOnce(&mut Self, Vec<ExprId>),
    ) -> bool {
        let attempt = |cx: &mut Self| {
            let mark = cx.mark();
            let args = types.iter().map(|&ty| cx.declval(ty, pos)).collect();
            build(cx, args);
            // A trivial special member leaves no call behind.
            let is_call = |expr: &Expr| {
                matches!(
                    expr.kind,
                    ExprKind::Call { .. } | ExprKind::Construct { .. } | ExprKind::Destroy(..)
                )
            };
            match demand {
                Demand::Valid => true,
                Demand::Nothrow => !cx.may_throw(mark),
                Demand::Trivial => !cx.body.exprs[mark.exprs..].iter().any(is_call),
            }
        };
        types.iter().all(|&ty| is_referenceable(ty))
            && self.with_rights(Rights::Unrelated, |cx| cx.unevaluated(|cx| cx.attempt(attempt)))
                == Some(true)
    }
}
