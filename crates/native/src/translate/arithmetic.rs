//! Unary and binary operations, and comparisons.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value};
use kernc_ir::{BinaryOp, Predicate, Scalar, Type, UnaryOp};

use super::{F16, F80, I128, Translator};
use crate::stub::X87;

impl Translator<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, ty: Type, value: Value) -> Value {
        match (op, ty.scalar) {
            (UnaryOp::Neg, _) => self.ins().ineg(value),
            (UnaryOp::Not, Scalar::Bool) => self.flip(value, 1),
            (UnaryOp::Not, _) => self.ins().bnot(value),
            (UnaryOp::FNeg, Scalar::F16) => self.flip(value, 1 << 15),
            (UnaryOp::FNeg, Scalar::F80) => self.flip(value, 1 << 79),
            (UnaryOp::FNeg, _) => self.ins().fneg(value),
        }
    }

    fn flip(&mut self, value: Value, bits: i128) -> Value {
        let bits = self.int(self.type_of(value), bits);
        self.ins().bxor(value, bits)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Value {
        // A `float` has over twice the precision, so rounding twice gives the same as rounding once.
        if ty == F16 {
            let [left, right] = [left, right].map(|value| self.resize_float(F16, Type::F32, value));
            let result = self.binary(op, Type::F32, left, right);
            return self.resize_float(Type::F32, F16, result);
        }
        let both = [(ty, left), (ty, right)];
        match op {
            BinaryOp::SDiv if ty == I128 => self.call_function("__divti3", &both, ty),
            BinaryOp::UDiv if ty == I128 => self.call_function("__udivti3", &both, ty),
            BinaryOp::SRem if ty == I128 => self.call_function("__modti3", &both, ty),
            BinaryOp::URem if ty == I128 => self.call_function("__umodti3", &both, ty),
            BinaryOp::FAdd if ty == F80 => self.call_x87(X87::Add, &both, ty),
            BinaryOp::FSub if ty == F80 => self.call_x87(X87::Subtract, &both, ty),
            BinaryOp::FMul if ty == F80 => self.call_x87(X87::Multiply, &both, ty),
            BinaryOp::FDiv if ty == F80 => self.call_x87(X87::Divide, &both, ty),
            BinaryOp::Add => self.ins().iadd(left, right),
            BinaryOp::Sub => self.ins().isub(left, right),
            BinaryOp::Mul => self.ins().imul(left, right),
            BinaryOp::SDiv => self.ins().sdiv(left, right),
            BinaryOp::UDiv => self.ins().udiv(left, right),
            BinaryOp::SRem => self.ins().srem(left, right),
            BinaryOp::URem => self.ins().urem(left, right),
            BinaryOp::And => self.ins().band(left, right),
            BinaryOp::Or => self.ins().bor(left, right),
            BinaryOp::Xor => self.ins().bxor(left, right),
            BinaryOp::Shl => self.ins().ishl(left, right),
            BinaryOp::LShr => self.ins().ushr(left, right),
            BinaryOp::AShr => self.ins().sshr(left, right),
            BinaryOp::FAdd => self.ins().fadd(left, right),
            BinaryOp::FSub => self.ins().fsub(left, right),
            BinaryOp::FMul => self.ins().fmul(left, right),
            BinaryOp::FDiv => self.ins().fdiv(left, right),
        }
    }

    pub(super) fn compare(&mut self, predicate: Predicate, ty: Type, left: Value, right: Value) -> Value {
        if ty == F16 {
            let [left, right] = [left, right].map(|value| self.resize_float(F16, Type::F32, value));
            return self.compare(predicate, Type::F32, left, right);
        }
        let both = [(ty, left), (ty, right)];
        match predicate {
            Predicate::FEq if ty == F80 => self.call_x87(X87::Equal, &both, Type::I8),
            Predicate::FNe if ty == F80 => {
                let equal = self.call_x87(X87::Equal, &both, Type::I8);
                self.flip(equal, 1)
            }
            Predicate::FLt if ty == F80 => self.call_x87(X87::Less, &both, Type::I8),
            Predicate::FLe if ty == F80 => self.call_x87(X87::LessOrEqual, &both, Type::I8),
            Predicate::FUnordered if ty == F80 => self.call_x87(X87::Unordered, &both, Type::I8),
            Predicate::Eq => self.ins().icmp(IntCC::Equal, left, right),
            Predicate::Ne => self.ins().icmp(IntCC::NotEqual, left, right),
            Predicate::SLt => self.ins().icmp(IntCC::SignedLessThan, left, right),
            Predicate::SLe => self.ins().icmp(IntCC::SignedLessThanOrEqual, left, right),
            Predicate::ULt => self.ins().icmp(IntCC::UnsignedLessThan, left, right),
            Predicate::ULe => self.ins().icmp(IntCC::UnsignedLessThanOrEqual, left, right),
            Predicate::FEq => self.ins().fcmp(FloatCC::Equal, left, right),
            Predicate::FNe => self.ins().fcmp(FloatCC::NotEqual, left, right),
            Predicate::FLt => self.ins().fcmp(FloatCC::LessThan, left, right),
            Predicate::FLe => self.ins().fcmp(FloatCC::LessThanOrEqual, left, right),
            Predicate::FUnordered => self.ins().fcmp(FloatCC::Unordered, left, right),
        }
    }
}
