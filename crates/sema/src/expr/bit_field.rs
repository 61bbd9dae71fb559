//! What an expression keeps of being a bit-field: it promotes by its width, and has no address.

use crate::checker::Checker;
use crate::model::*;

impl Checker<'_> {
    /// The width of the bit-field that a place is, or that a value comes straight from.
    pub(super) fn bit_width(&self, expr: ExprId) -> Option<u8> {
        match self.body[expr].kind {
            ExprKind::Field { bits, .. } => bits.map(|bits| bits.width),
            ExprKind::Load(place)
            | ExprKind::Assign(place, _)
            | ExprKind::Update { place, .. }
            | ExprKind::Comma(_, place) => self.bit_width(place),
            _ => None,
        }
    }

    /// Whether a place is a bit-field, or may turn out to be one.
    pub(super) fn is_bit_field(&self, place: ExprId) -> bool {
        match self.body[place].kind {
            _ if !self.body[place].is_place() => false,
            ExprKind::Conditional(_, then, otherwise) => {
                self.is_bit_field(then) || self.is_bit_field(otherwise)
            }
            ExprKind::Comma(_, second) => self.is_bit_field(second),
            _ => self.bit_width(place).is_some(),
        }
    }

    /// What a bit-field promotes to, where its width decides that and not its type.
    pub(super) fn promoted_bit_field(&self, expr: ExprId) -> Option<Arithmetic> {
        let (width, ty) = (self.bit_width(expr)?, self.ty(expr));
        let number = self.number(ty).filter(|number| number.size() >= 4)?;
        match width {
            _ if ty.is_enum() && self.dialect.is_cxx() => None,
            ..32 => Some(Arithmetic::Int),
            32 => Some(if number.is_signed() { Arithmetic::Int } else { Arithmetic::UInt }),
            _ => None,
        }
    }
}
