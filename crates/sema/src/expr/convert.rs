//! Builds implicit conversions, and binds references.
use kernc_source::Warning;

use super::overload::Unresolved;
use super::rank::Rank;
use super::{Arguments, Operand, UserConversions, decayed};
use crate::checker::Checker;
use crate::model::*;
use crate::names::access::Route;

impl Checker<'_> {
    /// Converts to a type that is neither a C++ class, an array nor a reference.
    pub fn convert(&mut self, mut expr: ExprId, to: Ty, user: UserConversions) -> ExprId {
        let (to, pos) = (to.unqualified(), self.pos(expr));
        if self.ty(expr).has_error() || to.has_error() {
            return self.broken(pos);
        }
        if self.dialect.is_cxx() && self.ty(expr).as_class().is_some() {
            let Some(converted) = self.apply_user_conversion(expr, to, user) else { return self.broken(pos) };
            expr = converted;
        }
        let from = decayed(self.ty(expr));
        // A block keeps its own type, which says more.
        if let (TyKind::Block { signature: a, .. }, TyKind::Block { signature: b, .. }) =
            (from.kind(), to.kind())
            && a == b
        {
            return self.load(expr);
        }
        let Some(conversion) = self.standard_conversion(self.shape(expr), to) else {
            return self.cannot_convert(expr, to);
        };
        if conversion.rank == Rank::Incompatible {
            let (warning, what) = match from.pointee().zip(to.pointee()) {
                Some((from, to)) if self.relation(from, to).is_some() || to.is_void() || from.is_void() => {
                    (Warning::DiscardedQualifiers, "discarded qualifiers")
                }
                Some(_) => (Warning::IncompatiblePointers, "incompatible pointer types"),
                None => (Warning::IntConversion, "incompatible integer and pointer types"),
            };
            self.warn(warning, pos, format!("{what} converting {} to {}", self.show(from), self.show(to)));
        }
        if let Some((from, to)) = from.pointee().zip(to.pointee()) {
            self.check_base_access(from, to, pos);
        }
        let value = self.load(expr);
        match (from.pointee().and_then(Ty::as_class), to.pointee().and_then(Ty::as_class)) {
            (Some(derived), Some(base)) if derived != base && self.dialect.is_cxx() => {
                self.base_pointer(value, base, to)
            }
            _ if from != to && to.as_member_pointer().is_some() => self.convert_member_pointer(value, to),
            _ if from != to && from.as_member_pointer().is_some() => self.member_pointer_truth(value),
            _ if from != to && matches!(to.kind(), TyKind::Opaque(_) | TyKind::Atomic(_)) => {
                self.convert_to_opencl(value, to)
            }
            _ => self.cast_value(value, to),
        }
    }

    pub fn cannot_convert(&mut self, expr: ExprId, to: Ty) -> ExprId {
        let from = decayed(self.ty(expr));
        let spaces = |ty: Ty| ty.pointee().and_then(Ty::address_space);
        let message = match (spaces(from), spaces(to)) {
            (Some(a), Some(b)) if a != b => format!(
                "converting {} to {} changes address space of pointer",
                self.show(from),
                self.show(to)
            ),
            _ => format!(
                "no viable conversion from {} to incompatible type {}",
                self.show(from),
                self.show(to)
            ),
        };
        self.fail(self.pos(expr), message)
    }

    /// Calls the constructor or conversion function that leads to `to`. A failure is reported.
    pub fn apply_user_conversion(&mut self, expr: ExprId, to: Ty, user: UserConversions) -> Option<ExprId> {
        let pos = self.pos(expr);
        if let Some(invoker) = self.closure_as_function(self.ty(expr), to, pos) {
            return Some(self.invoker_address(expr, invoker));
        }
        match self.user_conversion(expr, to, user) {
            Ok((function, _)) if self.object_class(function).is_some() => {
                self.check_chosen(function, Route::on(self.ty(expr)), pos);
                return Some(self.call_function(function, Some(expr), Vec::new(), pos));
            }
            Ok((constructor, _)) => {
                return Some(self.construct(to.without_reference(), constructor, vec![expr.into()], pos));
            }
            Err(Unresolved::NoMatch) => _ = self.cannot_convert(expr, to),
            Err(failure) => {
                let what = format!("conversion to {}", self.show(to));
                self.report_unresolved(failure, &[], Arguments::new(&[expr.into()], pos), &what);
            }
        }
        None
    }

    /// Where an operator or a constant needs a scalar, a class may convert to one.
    pub fn convert_class_to_scalar(&mut self, expr: ExprId) -> ExprId {
        if let Some(invoker) = self.invoker(self.ty(expr)).filter(|invoker| !invoker.is_template(self.db)) {
            return self.invoker_address(expr, invoker.into());
        }
        match self.scalar_conversion_type(expr) {
            Some(scalar) => self.convert(expr, scalar, UserConversions::Implicit),
            None => self.load(expr),
        }
    }

    /// The expression that an operand is, where a `to` is wanted.
    pub fn settle_for(&mut self, operand: Operand, to: Ty) -> ExprId {
        match &operand {
            Operand::Overloads(set) if let Some(function) = self.function_of_type(set, to) => {
                self.function_named(function, set)
            }
            Operand::Overloads(set)
                if set.functions.len() > 1
                    && to.without_reference().as_class().is_none()
                    && !to.is_error()
                    && self.only_function(set).is_none() =>
            {
                let name = crate::function_name(self.db, set.functions[0]);
                self.fail(
                    set.pos,
                    format!(
                        "address of overloaded function '{name}' does not match required type {}",
                        self.show(to)
                    ),
                )
            }
            _ => self.settle(operand),
        }
    }

    /// The address that a reference of type `reference` holds.
    pub fn bind_reference(&mut self, reference: Ty, mut expr: ExprId, user: UserConversions) -> ExprId {
        let (referred, pos) = (reference.without_reference(), self.pos(expr));
        if self.ty(expr).has_error() {
            return self.broken(pos);
        }
        let involves_class = self.ty(expr).as_class().or(referred.as_class()).is_some();
        if involves_class && self.relation(self.ty(expr), referred).is_none() {
            let Some(converted) = self.apply_user_conversion(expr, reference, user) else {
                return self.broken(pos);
            };
            expr = converted;
        }
        let Expr { ty: from, category, .. } = self.body[expr];
        let is_bit_field = self.is_bit_field(expr);
        let is_direct = self.relation(from, referred).is_some() && !is_bit_field;
        if self.standard_conversion(self.shape(expr), reference).is_none()
            || (is_bit_field && !referred.is_const())
        {
            let what = match category {
                _ if is_bit_field => "a bit-field",
                Category::LValue => "an lvalue",
                _ => "a temporary",
            };
            return self.fail(
                pos,
                format!(
                    "reference of type {} cannot bind to {what} of type {}",
                    self.show(reference),
                    self.show(from)
                ),
            );
        }
        if !is_direct {
            expr = self.convert(expr, referred, user);
        }
        let mut place = self.materialize(expr);
        if let Some(base) = referred.as_class() {
            self.check_base_access(self.ty(place), referred, pos);
            place = self.base_object(place, base);
        }
        self.derive(place, ExprKind::AddressOf(place), reference)
    }
}
