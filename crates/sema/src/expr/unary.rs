//! Unary operators.

use kernc_hir::{self as hir, Pos, UnaryOp};

use super::Operand;
use crate::checker::Checker;
use crate::eval;
use crate::model::*;
use crate::types::arithmetic;

impl Checker<'_> {
    pub(super) fn check_unary(&mut self, op: UnaryOp, written: hir::ExprId, pos: Pos) -> Operand {
        if op == UnaryOp::AddressOf
            && let Some(pointer) = self.field_pointer(written, pos)
        {
            return pointer.into();
        }
        let operand = match self.check(written) {
            Operand::Overloads(mut set) if op == UnaryOp::AddressOf => {
                set.is_address = true;
                return Operand::Overloads(set);
            }
            other => self.settle(other),
        };
        self.unary(op, operand, pos).into()
    }

    pub fn unary(&mut self, op: UnaryOp, mut operand: ExprId, pos: Pos) -> ExprId {
        use UnaryOp::*;
        let spelling = match op {
            Plus => "+",
            Minus => "-",
            Not => "!",
            Complement => "~",
            Deref => "*",
            AddressOf => "&",
            PreIncrement | PostIncrement => "++",
            PreDecrement | PostDecrement => "--",
            Real | Imag => return self.complex_part(op, operand, pos),
        };
        let ty = self.ty(operand);
        let is_postfix = matches!(op, PostIncrement | PostDecrement);
        if ty.is_error() {
            return operand;
        }
        if ty.as_class().is_some() || ty.is_enum() {
            let mut operands = vec![operand.into()];
            operands.extend(is_postfix.then(|| self.int(0, Arithmetic::Int, pos).into()));
            if let Some(result) = self.overloaded_operator(spelling, &mut operands, pos) {
                return result;
            }
            operand = self.settle(operands.swap_remove(0));
        }
        let result = match op {
            AddressOf => return self.take_address(operand, pos),
            Not if self.lacks_logic(operand) => None,
            Not if ty.as_vector().is_some() => {
                let zero = self.value(ExprKind::Zero, ty.unqualified(), pos);
                return self.binary(BinaryOp::Eq, operand, zero.into(), pos);
            }
            Not => {
                let truth = self.truth(operand);
                let negated = self.value(ExprKind::Not(truth), Arithmetic::Bool, pos);
                return self.cast_value(negated, self.truth_type());
            }
            Deref => {
                let pointer = self.convert_class_to_scalar(operand);
                if self.ty(pointer).pointee().is_none_or(Ty::is_block) {
                    return self.fail(
                        pos,
                        format!(
                            "indirection requires pointer operand ({} invalid)",
                            self.show(ty.unqualified())
                        ),
                    );
                }
                return self.deref(pointer, pos);
            }
            Plus | Minus | Complement => self.sign_operator(op, operand, pos),
            _ => self.step(
                if spelling == "++" { BinaryOp::Add } else { BinaryOp::Sub },
                operand,
                is_postfix,
                pos,
            ),
        };
        result.unwrap_or_else(|| {
            self.fail(
                pos,
                format!("invalid argument type {} to unary '{spelling}'", self.show(ty.unqualified())),
            )
        })
    }

    fn sign_operator(&mut self, op: UnaryOp, operand: ExprId, pos: Pos) -> Option<ExprId> {
        let value = self.convert_class_to_scalar(operand);
        let value = self.promote(value);
        let ty = self.ty(value);
        if let Some(number) = ty.as_complex() {
            return Some(self.complex_sign(op, value, number, pos));
        }
        let number = arithmetic(self.db, ty).filter(|_| !ty.is_enum());
        match (op, &self.body[value].kind) {
            (UnaryOp::Plus, _) => (number.is_some() || ty.is_pointer()).then_some(value),
            (UnaryOp::Minus, &ExprKind::Scalar(bits)) => {
                Some(self.value(ExprKind::Scalar(eval::negate(bits, number?)), ty, pos))
            }
            (UnaryOp::Minus, _) => number.map(|_| self.value(ExprKind::Negate(value), ty, pos)),
            _ => (!number?.is_float()).then(|| self.value(ExprKind::Complement(value), ty, pos)),
        }
    }

    fn step(&mut self, op: BinaryOp, place: ExprId, yields_old: bool, pos: Pos) -> Option<ExprId> {
        let ty = self.ty(place);
        let one = match (ty.kind(), self.dialect.is_cxx()) {
            (TyKind::Vector(element, _), _) if !element.is_float() => *element,
            (TyKind::Number(Arithmetic::Bool) | TyKind::Enum(_), true) => return None,
            (TyKind::Number(_) | TyKind::Enum(_) | TyKind::Pointer(_), _) => Arithmetic::Int,
            _ => return None,
        };
        let one = self.int(1, one, pos);
        Some(self.update(op, place, one, yields_old, pos))
    }

    pub fn take_address(&mut self, place: ExprId, pos: Pos) -> ExprId {
        let Expr { ref kind, category, .. } = self.body[place];
        match kind {
            _ if self.is_bit_field(place) => self.fail(pos, "address of bit-field requested"),
            ExprKind::Swizzle(..) | ExprKind::Lane(..) => {
                self.fail(pos, "address of vector element requested")
            }
            _ if self.ty(place).is_fixed_handle() => self
                .fail(pos, format!("invalid argument type {} to unary expression", self.show_type_of(place))),
            _ if self.ty(place).is_block() => self.fail(pos, "cannot take the address of a block"),
            &ExprKind::Local(local) if self.is_captured(local) && self.dialect.is_opencl() => {
                self.fail(pos, "taking address of a capture is not allowed")
            }
            _ if category != Category::LValue => self.fail(
                pos,
                format!("cannot take the address of an rvalue of type {}", self.show_type_of(place)),
            ),
            _ if self.dialect.is_opencl() && self.ty(place).as_function().is_some() => {
                self.fail(pos, "taking address of function is not allowed")
            }
            _ => self.address_of(place),
        }
    }
}
