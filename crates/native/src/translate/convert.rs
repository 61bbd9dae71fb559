//! Conversions between numbers.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use kernc_ir::{Conversion, Predicate, Rounding, Scalar, Type};

use super::{F16, F80, I128, Result, Translator, value_type};
use crate::stub::X87;

/// A type, and whether it is signed.
type Number = (Type, bool);

impl Translator<'_> {
    pub(super) fn convert(&mut self, conversion: Conversion, from: Type, to: Type, value: Value) -> Value {
        match conversion {
            Conversion::SignExtend if from == Type::BOOL => self.ins().bmask(value_type(to), value),
            Conversion::SignExtend => self.resize(value, value_type(to), true),
            Conversion::Truncate | Conversion::ZeroExtend => self.resize(value, value_type(to), false),
            Conversion::FloatResize => self.resize_float(from, to, value),
            Conversion::FloatToSigned => self.float_to_int(from, (to, true), value),
            Conversion::FloatToUnsigned => self.float_to_int(from, (to, false), value),
            Conversion::SignedToFloat => self.int_to_float((from, true), to, value),
            Conversion::UnsignedToFloat => self.int_to_float((from, false), to, value),
            Conversion::Bitcast => self.reinterpret(value, value_type(to)),
            Conversion::PtrToInt | Conversion::IntToPtr | Conversion::AddressSpace => value,
        }
    }

    pub(super) fn resize_float(&mut self, from: Type, to: Type, value: Value) -> Value {
        let arg = [(from, value)];
        match (from.scalar, to.scalar) {
            _ if from == to => value,
            (Scalar::F16, _) => {
                let single = self.widen_half(value);
                self.resize_float(Type::F32, to, single)
            }
            (Scalar::F32, Scalar::F16) => self.narrow_to_half(value),
            (_, Scalar::F16) => self.call_function(&format!("__trunc{}hf2", libgcc_mode(from)), &arg, to),
            (Scalar::F80, Scalar::F32) => self.call_x87(X87::ToF32, &arg, to),
            (Scalar::F80, _) => self.call_x87(X87::ToF64, &arg, to),
            (_, Scalar::F80) => {
                let double = self.resize_float(from, Type::F64, value);
                self.call_x87(X87::FromF64, &[(Type::F64, double)], to)
            }
            (Scalar::F32, _) => self.ins().fpromote(types::F64, value),
            _ => self.ins().fdemote(types::F32, value),
        }
    }

    /// Truncates. From `float` and `double` to 32 and 64 bits it saturates too, and NaN gives 0.
    fn float_to_int(&mut self, from: Type, (to, signed): Number, value: Value) -> Value {
        if from == F16 {
            let single = self.resize_float(from, Type::F32, value);
            return self.float_to_int(Type::F32, (to, signed), single);
        }
        let result = if from == F80 || to == I128 {
            let name = format!("__fix{}{}ti", if signed { "" } else { "uns" }, libgcc_mode(from));
            self.call_function(&name, &[(from, value)], I128)
        } else if to.size() < 4 {
            self.ins().fcvt_to_sint_sat(types::I32, value)
        } else if signed {
            self.ins().fcvt_to_sint_sat(value_type(to), value)
        } else {
            self.ins().fcvt_to_uint_sat(value_type(to), value)
        };
        self.resize(result, value_type(to), false)
    }

    fn int_to_float(&mut self, (from, signed): Number, to: Type, value: Value) -> Value {
        // Whatever a `float` holds inexactly is far beyond a half's range, so this rounds once.
        if to == F16 {
            let single = self.int_to_float((from, signed), Type::F32, value);
            return self.resize_float(Type::F32, to, single);
        }
        if from == I128 || to == F80 {
            let value = self.resize(value, types::I128, signed);
            let name = format!("__float{}ti{}", if signed { "" } else { "un" }, libgcc_mode(to));
            return self.call_function(&name, &[(I128, value)], to);
        }
        if from == Type::I64 && !signed {
            return self.ins().fcvt_from_uint(value_type(to), value);
        }
        let wide = if from == Type::I32 && signed { value } else { self.resize(value, types::I64, signed) };
        self.ins().fcvt_from_sint(value_type(to), wide)
    }

    /// A conversion with stated rounding and saturation.
    pub(super) fn convert_exactly(
        &mut self,
        from: Number,
        to: Number,
        saturate: bool,
        rounding: Option<Rounding>,
        value: Value,
    ) -> Result<Value> {
        if from.0.size() > 8 || to.0.size() > 8 {
            return Err("a conversion with stated rounding is not supported beyond 64 bits".into());
        }
        let to_float = rounding.unwrap_or(Rounding::NearestEven);
        Ok(match (from.0.is_float(), to.0.is_float()) {
            (false, false) if saturate => self.saturate(from, to, value),
            (false, false) => self.resize(value, value_type(to.0), from.1),
            (true, false) => self.round_to_int(from.0, to, rounding.unwrap_or(Rounding::TowardZero), value),
            (true, true) => self.round_float(from.0, to.0, to_float, value),
            (false, true) => self.round_to_float(from, to.0, to_float, value),
        })
    }

    fn saturate(&mut self, (from, from_signed): Number, (to, to_signed): Number, mut value: Value) -> Value {
        let range = |ty: Type, signed: bool| {
            let count = 1_i128 << (ty.size() * 8);
            if signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
        };
        let ((from_min, from_max), (min, max)) = (range(from, from_signed), range(to, to_signed));
        if from_min < min {
            let min = self.int(value_type(from), min);
            value = self.ins().smax(value, min);
        }
        if from_max > max {
            let max = self.int(value_type(from), max);
            value = if from_signed { self.ins().smin(value, max) } else { self.ins().umin(value, max) };
        }
        self.resize(value, value_type(to), from_signed)
    }

    /// It always saturates, as GPUs do.
    fn round_to_int(&mut self, from: Type, to: Number, rounding: Rounding, value: Value) -> Value {
        let wide = if from == F16 { Type::F32 } else { from };
        let value = self.resize_float(from, wide, value);
        let whole = match rounding {
            Rounding::NearestEven => self.ins().nearest(value),
            Rounding::Up => self.ins().ceil(value),
            Rounding::Down => self.ins().floor(value),
            Rounding::TowardZero => value,
        };
        let native = if to.0.size() < 4 { (Type::I32, true) } else { to };
        let int = self.float_to_int(wide, native, whole);
        self.saturate(native, to, int)
    }

    fn round_float(&mut self, from: Type, to: Type, rounding: Rounding, value: Value) -> Value {
        let nearest = self.resize_float(from, to, value);
        if rounding == Rounding::NearestEven || from.size() <= to.size() {
            return nearest;
        }
        let back = self.resize_float(to, from, nearest);
        let too_low = self.compare(Predicate::FLt, from, back, value);
        let too_high = self.compare(Predicate::FLt, from, value, back);
        self.correct(nearest, rounding, too_low, too_high)
    }

    fn round_to_float(&mut self, from: Number, to: Type, rounding: Rounding, value: Value) -> Value {
        if to == F16 {
            let single = self.int_to_float(from, Type::F32, value);
            return self.round_float(Type::F32, to, rounding, single);
        }
        let nearest = self.int_to_float(from, to, value);
        if rounding == Rounding::NearestEven {
            return nearest;
        }
        let signed = from.1;
        let exact = self.resize(value, types::I64, signed);
        let back = self.float_to_int(to, (Type::I64, signed), nearest);
        let less = if signed { IntCC::SignedLessThan } else { IntCC::UnsignedLessThan };
        let too_low = self.ins().icmp(less, back, exact);
        let above = self.ins().icmp(less, exact, back);
        // The largest integer rounds to the first one out of range, which saturates on the way back.
        let limit = self.float(to, 2_f64.powi(if signed { 63 } else { 64 }));
        let saturated = self.ins().fcmp(FloatCC::Equal, nearest, limit);
        let too_high = self.ins().bor(above, saturated);
        self.correct(nearest, rounding, too_low, too_high)
    }

    /// Moves `nearest` to its neighbour if it lies on the wrong side of the exact value.
    fn correct(&mut self, nearest: Value, rounding: Rounding, too_low: Value, too_high: Value) -> Value {
        let ty = self.type_of(nearest);
        let bits = self.reinterpret(nearest, ty.as_int());
        let [zero, one, minus_one] = [0, 1, -1].map(|number| self.int(ty.as_int(), number));
        let negative = self.ins().icmp(IntCC::SignedLessThan, bits, zero);
        // The bits of a float count its magnitude.
        let (wrong, step) = match rounding {
            Rounding::Up => (too_low, self.ins().select(negative, minus_one, one)),
            Rounding::Down => (too_high, self.ins().select(negative, one, minus_one)),
            Rounding::TowardZero => (self.ins().select(negative, too_low, too_high), minus_one),
            Rounding::NearestEven => return nearest,
        };
        let step = self.ins().select(wrong, step, zero);
        let bits = self.ins().iadd(bits, step);
        self.reinterpret(bits, ty)
    }

    /// A `float` or `double` constant.
    pub(super) fn float(&mut self, ty: Type, value: f64) -> Value {
        if ty == Type::F32 { self.ins().f32const(value as f32) } else { self.ins().f64const(value) }
    }
}

/// How the names of libgcc's functions spell a float type.
fn libgcc_mode(ty: Type) -> &'static str {
    match ty.scalar {
        Scalar::F32 => "sf",
        Scalar::F64 => "df",
        _ => "xf",
    }
}
