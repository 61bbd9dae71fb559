//! Narrowing conversions, which C++ forbids inside braces.
use kernc_source::Warning;

use crate::checker::Checker;
use crate::decls::{enum_underlying, enumerators};
use crate::eval::{convert, is_finite, read_bits};
use crate::expr::{Operand, decayed};
use crate::model::*;
use crate::names::access::Rights;
use crate::types::rank;

/// Whether every value of one type is also one of the other.
fn holds_all(from: Arithmetic, to: Arithmetic) -> bool {
    match (from.is_float(), to.is_float()) {
        (true, true) => rank(to) >= rank(from),
        (false, false) if from == Arithmetic::Bool || to == Arithmetic::Bool => from == Arithmetic::Bool,
        (false, false) if from.is_signed() == to.is_signed() => to.size() >= from.size(),
        (false, false) => to.is_signed() && to.size() > from.size(),
        _ => false,
    }
}

/// Whether a constant may be converted. A float may be rounded, but must stay in range.
fn holds(bits: u128, from: Arithmetic, to: Arithmetic) -> bool {
    let converted = convert(bits, from, to);
    let is_negative = |bits: u128, ty: Arithmetic| ty.is_signed() && ty.wrap(bits as i128) < 0;
    match (from.is_float(), to.is_float()) {
        (true, true) => is_finite(converted, to) || !is_finite(bits, from),
        (true, false) => false,
        (false, is_float) => {
            convert(converted, to, from) == bits
                && (is_float || is_negative(bits, from) == is_negative(converted, to))
        }
    }
}

impl Checker<'_> {
    /// As in GCC and nvcc, a value that is not known gives only a warning, unless this may be a substitution.
    pub(super) fn check_narrowing(&mut self, operand: &Operand, target: Ty) {
        let (Some(expr), Some(to)) = (operand.as_expr(), target.without_reference().as_number()) else {
            return;
        };
        let is_checked =
            self.dialect.is_cxx() && self.dialect.version >= 201103 && self.rights != Rights::Unchecked;
        if !is_checked || !(self.unevaluated || self.source.item.is_user()) {
            return;
        }
        let source = decayed(self.ty(expr));
        let (from, is_safe) = match *source.kind() {
            TyKind::Number(from) => (Some(from), holds_all(from, to)),
            TyKind::Enum(of) => {
                let (from, promoted) = enum_underlying(self.db, of);
                let mut values = enumerators(self.db, of, ()).value.values.values();
                let is_in_range =
                    from != promoted && !to.is_float() && values.all(|&it| holds(from.bits(it), from, to));
                (Some(from), is_in_range || holds_all(from, to))
            }
            TyKind::Pointer(_) => (None, to != Arithmetic::Bool),
            _ => return,
        };
        // Reading a line's number would tie the body to it.
        let constant = match self.body[expr].kind {
            _ if is_safe => return,
            ExprKind::Line => return,
            ExprKind::Scalar(bits) => Some(bits),
            _ => {
                from.and_then(|from| Some(read_bits(&self.constant(expr, None).ok()?.bytes, 0, from.size())))
            }
        };
        if constant.zip(from).is_some_and(|(bits, from)| holds(bits, from, to)) {
            return;
        }
        let message = format!("narrowing conversion from {} to {}", self.show(source), self.show(to.into()));
        // The value of a `const` float is known, but to the language it is no constant.
        let is_variable = self.body[expr].is_place() && from.is_some_and(Number::is_float);
        match (self.unevaluated, constant.is_some() && !is_variable) {
            (true, _) => self.error(self.pos(expr), message),
            (false, true) => self.warn(Warning::ConstantNarrowing, self.pos(expr), message),
            (false, false) => self.warn(Warning::Narrowing, self.pos(expr), message),
        }
    }
}
