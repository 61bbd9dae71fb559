//! The conditional operator, and the type that its arms meet in.

use kernc_hir::{self as hir, Pos};

use super::{UserConversions, decayed};
use crate::checker::Checker;
use crate::init::Init;
use crate::model::*;

impl Checker<'_> {
    pub(super) fn check_conditional(
        &mut self,
        condition: hir::ExprId,
        then: Option<hir::ExprId>,
        otherwise: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        // In `a ?: b`, a name can stand twice, so that a constant needs no address.
        let name = Some(condition).filter(|&it| matches!(self.tree[it].kind, hir::ExprKind::Name(_)));
        let condition = self.check_unconverted(condition);
        let then = then.or(name.filter(|_| !self.ty(condition).is_volatile()));
        let (then, otherwise) =
            (then.map(|then| self.check_unconverted(then)), self.check_unconverted(otherwise));
        match then {
            _ if self.is_opencl_float(condition) => self.fail(
                pos,
                format!(
                    "used type {} where floating point type is not allowed",
                    self.show(decayed(self.ty(condition)))
                ),
            ),
            Some(then) if self.ty(condition).as_vector().is_some() => {
                self.vector_select(condition, then, otherwise, pos)
            }
            Some(then) => self.conditional(condition, then, otherwise, pos),
            None if self.dialect.is_cxx()
                && self.has_address(condition)
                && self.body[otherwise].is_place() =>
            {
                let (address, category) = (self.address_of(condition), self.body[condition].category);
                self.with_saved(address, |cx, local| {
                    let [condition, then] = [(); 2].map(|()| cx.pointed_to(local, pos));
                    let then = cx.set_category(then, category);
                    cx.conditional(condition, then, otherwise, pos)
                })
            }
            None => {
                let value = self.copy(condition);
                self.with_saved(value, |cx, local| {
                    let (condition, then) = (cx.local_place(local, pos), cx.local_value(local, pos));
                    cx.conditional(condition, then, otherwise, pos)
                })
            }
        }
    }

    fn has_address(&self, expr: ExprId) -> bool {
        self.body[expr].is_place() && !self.is_bit_field(expr)
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, pos: Pos) -> ExprId {
        let condition = self.truth(condition);
        let [then, otherwise] =
            if self.dialect.is_cxx() { self.meet(then, otherwise) } else { [then, otherwise] };
        if let Some(result) = self.throwing_conditional(condition, [then, otherwise], pos) {
            return result;
        }
        let (Expr { ty: a, category, .. }, b) = (self.body[then].clone(), self.ty(otherwise));
        if a.is_fixed_handle() {
            return self
                .fail(pos, format!("invalid operands of type {} to '?:'", self.show(a.unqualified())));
        }
        if a.is_block() || b.is_block() {
            return self.fail(pos, "block type cannot be used as expression in ternary expression in OpenCL");
        }
        if self.dialect.is_cxx()
            && category != Category::Value
            && category == self.body[otherwise].category
            && a.unqualified() == b.unqualified()
        {
            return self.add(
                ExprKind::Conditional(condition, then, otherwise),
                a.qualified(b.qualifiers()),
                category,
                pos,
            );
        }
        let Some((then, otherwise)) = self.unify(then, otherwise, pos) else {
            return self.fail(
                pos,
                format!(
                    "incompatible operand types ({} and {})",
                    self.show(decayed(a)),
                    self.show(decayed(b))
                ),
            );
        };
        let kept = if a.as_class().is_some() && self.dialect.is_cxx() {
            a.qualifiers() | b.qualifiers()
        } else {
            Qualifiers::empty()
        };
        let ty = if self.ty(otherwise).is_error() { Ty::error() } else { self.ty(then).qualified(kept) };
        self.value(ExprKind::Conditional(condition, then, otherwise), ty, pos)
    }

    /// If one arm of a conditional converts to what the other is, and not the other way round, converts it.
    fn meet(&mut self, left: ExprId, right: ExprId) -> [ExprId; 2] {
        let (a, b) = (self.ty(left), self.ty(right));
        if a.unqualified() == b.unqualified() || a.as_class().or(b.as_class()).is_none() {
            return [left, right];
        }
        let convert = |cx: &mut Self, arm: ExprId, to: Ty| {
            let value = cx.initialize(to, Init::Copy(arm.into()), cx.pos(arm));
            cx.through_reference(value)
        };
        match (self.conversion_target(left, right), self.conversion_target(right, left)) {
            (Some(to), None) => [convert(self, left, to), right],
            (None, Some(to)) => [left, convert(self, right, to)],
            _ => [left, right],
        }
    }

    /// The type that `arm` converts to in order to match `other`, if it can.
    fn conversion_target(&mut self, arm: ExprId, other: ExprId) -> Option<Ty> {
        let (from, Expr { ty, category, .. }) = (self.ty(arm), self.body[other].clone());
        if category != Category::Value {
            // Only a reference that binds directly counts, and one to a type without `const` binds no other way.
            let direct = ty.unqualified().qualified(
                if from.as_class().is_some() && self.relation(from, ty).is_some() {
                    from.qualifiers()
                } else {
                    Qualifiers::empty()
                },
            );
            let is_alike = self.relation(from, ty).is_none()
                || (self.body[arm].category == category && ty.qualifiers().contains(from.qualifiers()));
            let reference = ty.reference(category == Category::XValue);
            let probe = if category == Category::LValue { direct.reference(false) } else { reference };
            if is_alike && self.classify(&arm.into(), probe, UserConversions::Implicit).is_some() {
                return Some(reference);
            }
        }
        let is_downward = self.relation(ty, from).is_some();
        (!is_downward && self.classify(&arm.into(), decayed(ty), UserConversions::Implicit).is_some())
            .then(|| decayed(ty))
    }

    /// The two arms of a conditional, as values of one type.
    pub(super) fn unify(&mut self, left: ExprId, right: ExprId, pos: Pos) -> Option<(ExprId, ExprId)> {
        let (a, b) = (decayed(self.ty(left)), decayed(self.ty(right)));
        let both_as = |cx: &mut Self, ty: Ty| {
            Some((
                cx.initialize(ty, Init::Copy(left.into()), pos),
                cx.initialize(ty, Init::Copy(right.into()), pos),
            ))
        };
        if a.is_error() || b.is_error() {
            return both_as(self, Ty::error());
        }
        if (a.is_void() && b.is_void()) || (!self.dialect.is_cxx() && (a.is_void() || b.is_void())) {
            return Some((self.cast_value(left, Ty::void()), self.cast_value(right, Ty::void())));
        }
        if a == b && (self.dialect.is_cxx() || self.number(a).is_none()) {
            return both_as(self, a);
        }
        let (left, right) = (self.convert_class_to_scalar(left), self.convert_class_to_scalar(right));
        if let Some(number) = self.common_part(self.ty(left), self.ty(right)) {
            let common = TyKind::Complex(number).into();
            return Some((self.cast_value(left, common), self.cast_value(right, common)));
        }
        if a.as_vector().or(b.as_vector()).is_some() {
            return self.common_vector(left, right);
        }
        if self.number(self.ty(left)).and(self.number(self.ty(right))).is_some() {
            let (left, right, _) = self.balance(left, right);
            return Some((left, right));
        }
        if let Some(both) = self.common_member_pointer(left, right) {
            return Some(both);
        }
        // C lets pointers to different types meet as pointers to `void`.
        let spaces = a
            .pointee()
            .zip(b.pointee())
            .map(|(a, b)| (a.qualifiers() | b.qualifiers(), a.address_space() == b.address_space()));
        let untyped = spaces
            .filter(|&(_, is_same)| is_same && !self.dialect.is_cxx())
            .map(|(all, _)| Ty::void().qualified(all).pointer());
        let common = self.common_pointer(left, right).or(untyped)?;
        Some((
            self.convert(left, common, UserConversions::None),
            self.convert(right, common, UserConversions::None),
        ))
    }
}
