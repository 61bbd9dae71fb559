//! Conversions between scalar and vector types, by value and by bits.

use kernc_ir::{Conversion, Op, Scalar, Type, Value};
use kernc_sema::{ExprId, Ty};

use crate::function::Lowering;

impl Lowering<'_> {
    pub fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        let (source, target) = (self.builder.ty(value), self.cx.value_type(to));
        if self.cx.is_bool(to) && !self.cx.is_bool(from) {
            let holds = self.is_nonzero(value);
            return self.builder.resize(holds, target, false);
        }
        if source == target {
            return value;
        }
        match (source.address_space(), target.address_space()) {
            (Some(_), Some(_)) => self.cast_pointer(value, target),
            (Some(_), None) => {
                let address = self.builder.convert(Conversion::PtrToInt, value, Type::I64);
                self.builder.resize(address, target, false)
            }
            (None, Some(_)) if self.builder.function[value].op == Op::Const(0) => self.builder.int(target, 0),
            (None, Some(_)) => {
                let address = self.builder.resize(value, Type::I64, self.cx.is_signed(from));
                self.integer_to_pointer(address, target)
            }
            (None, None) => {
                self.builder.convert_number(value, self.cx.is_signed(from), target, self.cx.is_signed(to))
            }
        }
    }

    pub fn integer_to_pointer(&mut self, address: Value, to: Type) -> Value {
        match self.builder.function[address].op {
            Op::Const(0) => self.builder.int(to, 0),
            _ => self.builder.convert(Conversion::IntToPtr, address, to),
        }
    }

    /// The bytes of `operand`, which may be an aggregate, as a scalar or a vector.
    pub fn bitcast(&mut self, operand: ExprId, to: Ty) -> Value {
        let (source, target) = (self.cx.value_type(self.body[operand].ty), self.cx.value_type(to));
        let is_plain = |ty: Type| (ty.is_int() || ty.is_float()) && ty.scalar != Scalar::F80;
        if !is_plain(source) || !is_plain(target) {
            let place = self.place(operand);
            return self.load(&place, to);
        }
        let value = self.value(operand);
        self.builder.reinterpret(value, target)
    }
}
