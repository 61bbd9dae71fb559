//! Explicit conversions.

use kernc_hir::{self as hir, CastKind, Pos};

use super::{Operand, UserConversions, decayed};
use crate::checker::Checker;
use crate::decls::size_of;
use crate::init::Init;
use crate::model::*;
use crate::types::arithmetic;

impl Checker<'_> {
    pub(super) fn check_cast(
        &mut self,
        kind: CastKind,
        written: hir::TypeId,
        operand: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        self.with_type(
            |cx| cx.resolve_type(written),
            |cx, ty| {
                if ty.as_vector().is_some()
                    && let Some(literal) = cx.vector_literal(ty, operand, pos)
                {
                    return literal;
                }
                cx.require_half(ty, "a cast", pos);
                let operand = cx.check(operand);
                cx.cast(kind, ty, operand, pos)
            },
        )
    }

    pub(super) fn check_construct(
        &mut self,
        written: hir::TypeId,
        init: &hir::Initializer,
        pos: Pos,
    ) -> ExprId {
        let mut ty = self.with_class_placeholder(written, |cx| cx.resolve_type(written));
        let init = self.check_init(init);
        if ty.has_auto() {
            ty = self
                .deduce_class(written, &init, pos)
                .unwrap_or_else(|| self.invalid_type(pos, "'auto' is not allowed here"));
        }
        let value = match init {
            Init::Direct(mut args) if args.len() == 1 && !matches!(args[0], Operand::List(_)) => {
                return self.cast(CastKind::CStyle, ty, args.remove(0), pos);
            }
            _ if ty.is_void() => self.value(ExprKind::Zero, ty, pos),
            init => self.initialize(ty, init, pos),
        };
        self.through_reference(value)
    }

    pub(super) fn check_compound_literal(
        &mut self,
        written: hir::TypeId,
        list: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        let (ty, list) = (self.resolve_type(written), self.check(list));
        let value = self.initialize(ty, Init::Copy(list), pos);
        let ty = self.ty(value).qualified(ty.qualifiers());
        if ty.is_error() || (self.dialect.is_cxx() && !ty.is_array()) {
            return value;
        }
        // In C it is an object like a variable.
        let local = self.add_object(None, ty, pos);
        self.place(ExprKind::Temporary { local, value, extended: true }, self.automatic(ty), pos)
    }

    fn cast(&mut self, kind: CastKind, to: Ty, operand: Operand, pos: Pos) -> ExprId {
        let expr = self.settle_for(operand, to);
        let from = self.ty(expr);
        if from.is_error() || to.is_error() {
            return self.broken(pos);
        }
        let may_convert = matches!(kind, CastKind::CStyle | CastKind::Static);
        match (kind, decayed(from).pointee().zip(to.pointee())) {
            (CastKind::Static, Some((from, to))) => self.check_base_access(from, to, pos),
            (CastKind::Static, None) if to.is_reference() => {
                self.check_base_access(from, to.without_reference(), pos)
            }
            _ => {}
        }
        match to.kind() {
            _ if kind == CastKind::Dynamic => self.dynamic_cast(to, expr, pos),
            TyKind::Void => {
                let expr = self.discard(expr);
                self.value(ExprKind::Convert(expr), Ty::void(), pos)
            }
            TyKind::Reference { .. } => self.cast_to_reference(kind, to, expr, pos),
            _ if may_convert && from.as_class().or(to.as_class()).is_some() => {
                self.initialize(to, Init::Direct(vec![expr.into()]), pos)
            }
            _ => {
                let value = self.load(expr);
                self.cast_scalar(value, to, kind, pos)
            }
        }
    }

    /// How far a pointer moves between two classes of which one derives from the other.
    pub(super) fn class_adjustment(&mut self, from: Ty, to: Ty, pos: Pos) -> Option<i64> {
        let (a, b) = (from.as_class()?, to.as_class()?);
        match (self.relation(from, to), self.relation(to, from)) {
            (Some(0), _) => Some(0),
            (Some(_), _) => Some(self.unique_base_offset(a, b, pos) as i64),
            (_, Some(_)) => Some(-(self.unique_base_offset(b, a, pos) as i64)),
            _ => None,
        }
    }

    fn cast_to_reference(&mut self, kind: CastKind, to: Ty, expr: ExprId, pos: Pos) -> ExprId {
        let (from, referred) = (self.ty(expr), to.without_reference());
        let may_convert = matches!(kind, CastKind::CStyle | CastKind::Static);
        if may_convert && let Some(base) = self.proper_base(from, referred) {
            let place = self.materialize(expr);
            let object = self.base_object(place, base);
            return self.cast_to_reference(kind, to, object, pos);
        }
        let adjustment = if may_convert { self.class_adjustment(from, referred, pos) } else { None };
        let is_related = adjustment.is_some() || self.relation(from, referred).is_some();
        let expr = if kind == CastKind::Const && is_related && to == referred.reference(true) {
            self.materialize(expr)
        } else {
            expr
        };
        let address = if !(is_related && self.body[expr].is_place())
            && may_convert
            && self.classify(&expr.into(), to, UserConversions::Explicit).is_some()
        {
            self.bind_reference(to, expr, UserConversions::Explicit)
        } else if self.body[expr].is_place()
            && (is_related || matches!(kind, CastKind::CStyle | CastKind::Reinterpret))
        {
            let category = self.body[expr].category;
            let place = self.set_category(expr, Category::LValue);
            let address = self.take_address(place, pos);
            self.set_category(place, category);
            match adjustment {
                Some(bytes) if bytes != 0 => self.offset_pointer(address, bytes, to),
                _ => self.derive(address, ExprKind::Convert(address), to),
            }
        } else {
            return self.invalid_cast(from, to, pos);
        };
        self.through_reference(address)
    }

    pub(super) fn invalid_cast(&mut self, from: Ty, to: Ty, pos: Pos) -> ExprId {
        self.fail(pos, format!("cannot cast from type {} to type {}", self.show(from), self.show(to)))
    }

    pub(super) fn cast_scalar(&mut self, value: ExprId, to: Ty, kind: CastKind, pos: Pos) -> ExprId {
        let (from, to) = (self.ty(value), to.unqualified());
        let may_convert = matches!(kind, CastKind::CStyle | CastKind::Static);
        let may_reinterpret = matches!(kind, CastKind::CStyle | CastKind::Reinterpret);
        let is_number =
            |ty: Ty| arithmetic(self.db, ty).or(ty.as_complex()).is_some() && ty.as_vector().is_none();
        let is_valid = match (from.kind(), to.kind()) {
            _ if from == to || from.is_error() => true,
            (_, TyKind::Block { .. } | TyKind::Opaque(_)) => {
                return self.convert(value, to, UserConversions::None);
            }
            (_, TyKind::MemberPointer { .. }) => {
                return self
                    .cast_member_pointer(value, to, kind)
                    .unwrap_or_else(|| self.invalid_cast(from, to, pos));
            }
            (TyKind::MemberPointer { .. }, TyKind::Number(Arithmetic::Bool)) => {
                return self.member_pointer_truth(value);
            }
            (TyKind::Pointer(a), TyKind::Pointer(b)) => {
                if may_convert && let Some(base) = self.proper_base(*a, *b) {
                    return self.base_pointer(value, base, to);
                }
                if may_convert && let Some(bytes) = self.class_adjustment(*a, *b, pos) {
                    return self.adjust_pointer(value, bytes, to);
                }
                let spaces = [a.address_space(), b.address_space()];
                let is_generic = spaces.contains(&Some(AddressSpace::Generic))
                    && !spaces.contains(&Some(AddressSpace::Constant));
                if spaces[0] != spaces[1] && !is_generic && !self.shape(value).is_null {
                    return self.cannot_convert(value, to);
                }
                kind != CastKind::Static
                    || a.is_void()
                    || self.standard_conversion(self.shape(value), to).is_some()
            }
            (_, TyKind::Pointer(_) | TyKind::Nullptr) if self.shape(value).is_null => true,
            (TyKind::Pointer(_) | TyKind::Nullptr, TyKind::Number(Arithmetic::Bool)) => may_convert,
            (TyKind::Pointer(_) | TyKind::Nullptr, _) => may_reinterpret && self.integer(to).is_some(),
            (_, TyKind::Pointer(_)) => may_reinterpret && self.integer(from).is_some(),
            (_, TyKind::Vector(..)) => is_number(from),
            _ => may_convert && is_number(from) && is_number(to),
        };
        if is_valid { self.cast_value(value, to) } else { self.invalid_cast(from, to, pos) }
    }

    pub(super) fn bit_cast(&mut self, to: Ty, expr: ExprId, pos: Pos) -> ExprId {
        let from = self.ty(expr);
        if !self.require_complete(to, "the result", pos) || !self.require_complete(from, "the operand", pos) {
            return self.broken(pos);
        }
        if size_of(self.db, from) != size_of(self.db, to) {
            return self.fail(pos, format!("the sizes of {} and {} differ", self.show(from), self.show(to)));
        }
        let value = if self.body[expr].is_place() {
            self.derive(expr, ExprKind::Load(expr), from.unqualified())
        } else {
            expr
        };
        self.value(ExprKind::Bitcast(value), to.unqualified(), pos)
    }
}
