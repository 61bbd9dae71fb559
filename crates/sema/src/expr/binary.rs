//! Binary operators.

use kernc_hir::Pos;

use super::{Operand, UserConversions};
use crate::checker::Checker;
use crate::decls::{is_scoped, size_of};
use crate::model::BinaryOp::*;
use crate::model::*;
use crate::types::{arithmetic, rank, to_unsigned};

pub(crate) fn spelling(op: BinaryOp) -> &'static str {
    match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        Shl => "<<",
        Shr => ">>",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        Gt => ">",
        Ge => ">=",
        And => "&&",
        Or => "||",
        Comma => ",",
        DotStar => ".*",
        ArrowStar => "->*",
    }
}

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    matches!(op, Eq | Ne | Lt | Le | Gt | Ge)
}

pub(super) fn needs_integers(op: BinaryOp) -> bool {
    matches!(op, Rem | Shl | Shr | BitAnd | BitOr | BitXor)
}

/// The usual arithmetic conversions, of promoted types.
fn common_number(a: Arithmetic, b: Arithmetic) -> Arithmetic {
    let (high, low) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
    if high.is_signed() && !low.is_signed() && high.size() == low.size() { to_unsigned(high) } else { high }
}

impl Checker<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: Operand, pos: Pos) -> ExprId {
        let mut operands = [left.into(), right];
        if let Some(result) = self.overloaded_operator(spelling(op), &mut operands, pos) {
            return result;
        }
        let [left, right] = operands.map(|operand| self.settle(operand));
        if self.ty(left).is_error() || self.ty(right).is_error() {
            return self.broken(pos);
        }
        if matches!(op, And | Or) && (self.lacks_logic(left) || self.lacks_logic(right)) {
            return self
                .fail(pos, format!("'{}' on floating-point operands requires OpenCL C 1.2", spelling(op)));
        }
        let has_vector = self.ty(left).as_vector().or(self.ty(right).as_vector()).is_some();
        match op {
            Comma => {
                let (left, right) =
                    (self.discard(left), if self.dialect.is_cxx() { right } else { self.load(right) });
                self.sequence(left, right)
            }
            And | Or if !has_vector => {
                let (left, right) = (self.truth(left), self.truth(right));
                let result = self.value(
                    if op == And { ExprKind::And(left, right) } else { ExprKind::Or(left, right) },
                    Arithmetic::Bool,
                    pos,
                );
                self.cast_value(result, self.truth_type())
            }
            DotStar | ArrowStar => self.member_through_pointer(op, left, right, pos),
            _ => self.builtin_binary(op, left, right, pos),
        }
    }

    pub(super) fn is_opencl_float(&self, expr: ExprId) -> bool {
        self.dialect.is_opencl() && arithmetic(self.db, self.ty(expr)).is_some_and(Number::is_float)
    }

    /// Whether this version of OpenCL C has no logical operators for the operand.
    pub(super) fn lacks_logic(&self, operand: ExprId) -> bool {
        self.dialect.version < 120 && self.is_opencl_float(operand)
    }

    pub(super) fn builtin_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        let (left, right) = (self.convert_class_to_scalar(left), self.convert_class_to_scalar(right));
        let (a, b) = (self.ty(left), self.ty(right));
        let result = match (self.number(a), self.number(b)) {
            _ if a.is_error() || b.is_error() => Some(self.broken(pos)),
            _ if a.as_vector().or(b.as_vector()).is_some() => self.vector_binary(op, left, right, pos),
            _ if let Some(number) = self.common_part(a, b) => {
                self.complex_binary(op, [left, right], number, pos)
            }
            (Some(x), Some(y)) if needs_integers(op) && (x.is_float() || y.is_float()) => None,
            (Some(_), Some(_)) => Some(self.number_binary(op, left, right, pos)),
            _ if is_comparison(op) => self.compare_others(op, left, right, pos),
            (None, Some(index)) if a.is_pointer() && !index.is_float() && matches!(op, Add | Sub) => {
                Some(self.advance(left, right, if op == Add { 1 } else { -1 }, pos))
            }
            (Some(index), None) if b.is_pointer() && !index.is_float() && op == Add => {
                Some(self.advance(right, left, 1, pos))
            }
            _ if op == Sub => self.distance(left, right, pos),
            _ => None,
        };
        result.unwrap_or_else(|| {
            self.fail(
                pos,
                format!("invalid operands to binary expression ({} and {})", self.show(a), self.show(b)),
            )
        })
    }

    pub(super) fn balance(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId, Ty) {
        let (left, right) = (self.promote(left), self.promote(right));
        let common = self
            .ty(left)
            .as_number()
            .zip(self.ty(right).as_number())
            .map_or_else(Ty::error, |(a, b)| common_number(a, b).into());
        (self.cast_value(left, common), self.cast_value(right, common), common)
    }

    fn number_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        if matches!(op, Shl | Shr) {
            let left = self.promote(left);
            return self.shift(op, left, right, pos);
        }
        let (left, right, ty) = self.balance(left, right);
        if is_comparison(op) {
            self.comparison(op, left, right, pos)
        } else {
            self.operation(op, left, right, ty, pos)
        }
    }

    /// Constants are folded, so that they can be null pointers and fill tables.
    fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Ty, pos: Pos) -> ExprId {
        let folded = match (&self.body[left].kind, &self.body[right].kind, ty.as_number()) {
            (&ExprKind::Scalar(a), &ExprKind::Scalar(b), Some(number)) => {
                crate::eval::operate(op, a, b, number)
            }
            _ => None,
        };
        self.value(folded.map_or(ExprKind::Arithmetic(op, left, right), ExprKind::Scalar), ty, pos)
    }

    pub(super) fn shift(&mut self, op: BinaryOp, value: ExprId, count: ExprId, pos: Pos) -> ExprId {
        let ty = self.ty(value);
        let mut count = self.cast_value(count, ty);
        // OpenCL C takes the count modulo the width.
        if let Some(number) = arithmetic(self.db, ty).filter(|_| self.dialect.is_opencl()) {
            let mask = self.int(i128::from(number.size()) * 8 - 1, number, pos);
            let mask = self.cast_value(mask, ty);
            count = self.operation(BitAnd, count, mask, ty, pos);
        }
        self.operation(op, value, count, ty, pos)
    }

    fn comparison(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        let result = self.value(ExprKind::Compare(op, left, right), Arithmetic::Bool, pos);
        self.cast_value(result, self.truth_type())
    }

    fn compare_others(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> Option<ExprId> {
        if self.ty(left) == self.ty(right) && is_scoped(self.db, self.ty(left)) {
            return Some(self.comparison(op, left, right, pos));
        }
        if matches!(op, Eq | Ne)
            && let Some([left, right]) = self.handles_as_integers(left, right)
        {
            return Some(self.comparison(op, left, right, pos));
        }
        if matches!(op, Eq | Ne)
            && let Some((left, right)) = self.common_member_pointer(left, right)
        {
            return Some(self.compare_member_pointers(op, left, right, pos));
        }
        let common = self.common_pointer(left, right)?;
        let (left, right) = (
            self.convert(left, common, UserConversions::None),
            self.convert(right, common, UserConversions::None),
        );
        Some(self.comparison(op, left, right, pos))
    }

    /// The type that two pointers, or a pointer and a null constant, both convert to.
    pub(super) fn common_pointer(&self, left: ExprId, right: ExprId) -> Option<Ty> {
        let (a, b) = (self.ty(left), self.ty(right));
        let cv = |ty: Ty| ty.pointee().map_or(Qualifiers::empty(), |to| to.qualifiers() & CV);
        let widened = |ty: Ty| match ty.kind() {
            TyKind::Pointer(to) => Some(to.qualified(cv(a) | cv(b)).pointer()),
            TyKind::Nullptr => Some(ty),
            _ => None,
        };
        let cost = |&to: &Ty| {
            let (x, y) = (
                self.standard_conversion(self.shape(left), to)?,
                self.standard_conversion(self.shape(right), to)?,
            );
            // `void*` absorbs other pointers, but not as C's null constant.
            let is_void = to.pointee().is_some_and(Ty::is_void)
                && !self.shape(left).is_null
                && !self.shape(right).is_null;
            let is_null_type = to.pointee().is_some_and(Ty::is_void) && !is_void;
            Some((x.rank.max(y.rank), !is_void, is_null_type))
        };
        let combined = a.pointee().zip(b.pointee()).and_then(|(a, b)| combine_qualifiers(a, b));
        [a, b]
            .into_iter()
            .chain(combined.map(Ty::pointer))
            .filter_map(widened)
            .filter(|to| cost(to).is_some())
            .min_by_key(cost)
    }

    /// The size of what a pointer points to. As in GNU C and nvcc, `void` counts as a byte.
    fn stride(&mut self, pointer: ExprId, pos: Pos) -> u64 {
        let pointee = self.ty(pointer).pointee().unwrap_or_default();
        let has_size = !pointee.is_void() && pointee.as_function().is_none();
        if has_size && self.require_complete(pointee, "the target of pointer arithmetic", pos) {
            size_of(self.db, pointee)
        } else {
            1
        }
    }

    pub fn advance(&mut self, pointer: ExprId, index: ExprId, direction: i64, pos: Pos) -> ExprId {
        let index = self.cast_value(index, Arithmetic::Long.into());
        let (index, stride) = match self.variable_stride(pointer, pos) {
            Some(stride) => (self.binary(Mul, index, stride.into(), pos), direction),
            None => (index, self.stride(pointer, pos) as i64 * direction),
        };
        self.value(ExprKind::Offset { pointer, index, stride }, self.ty(pointer), pos)
    }

    fn distance(&mut self, left: ExprId, right: ExprId, pos: Pos) -> Option<ExprId> {
        self.relation(self.ty(left).pointee()?, self.ty(right).pointee()?).filter(|&steps| steps == 0)?;
        let common = self.common_pointer(left, right)?;
        let variable = self.variable_stride(left, pos);
        let stride = if variable.is_some() { 1 } else { self.stride(left, pos).max(1) };
        let (left, right) = (self.cast_value(left, common), self.cast_value(right, common));
        let distance = self.value(ExprKind::Distance { left, right, stride }, Arithmetic::Long, pos);
        Some(variable.map_or(distance, |stride| self.binary(Div, distance, stride.into(), pos)))
    }
}

/// The type with the qualifiers of both at each level of pointers, and `const` above any that differs ([conv.qual]).
fn combine_qualifiers(a: Ty, b: Ty) -> Option<Ty> {
    let both = a.qualifiers() | (b.qualifiers() & CV);
    if a.unqualified() == b.unqualified() {
        return Some(a.qualified(both));
    }
    let (&TyKind::Pointer(a), &TyKind::Pointer(b)) = (a.kind(), b.kind()) else { return None };
    Some(combine_qualifiers(a, b)?.pointer().qualified(both | Qualifiers::CONST))
}
