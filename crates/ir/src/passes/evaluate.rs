//! Computes operations on the bits of one lane. Each gives nothing where the target should decide:
//! for undefined results, for NaNs, and for `F16`.

use super::extended;
use crate::{BinaryOp, Conversion, Predicate, Scalar, Type, UnaryOp};

pub(super) fn float(ty: Type, bits: u128) -> Option<f64> {
    match ty.scalar {
        Scalar::F32 => Some(f32::from_bits(bits as u32).into()),
        Scalar::F64 => Some(f64::from_bits(bits as u64)),
        _ => None,
    }
}

/// The bits of whichever number has type `ty`.
fn float_bits(ty: Type, single: f32, double: f64) -> Option<u128> {
    match ty.scalar {
        _ if double.is_nan() => None,
        Scalar::F32 => Some(single.to_bits().into()),
        Scalar::F64 => Some(double.to_bits().into()),
        _ => None,
    }
}

pub(super) fn unary(op: UnaryOp, ty: Type, a: u128) -> u128 {
    ty.mask()
        & match op {
            UnaryOp::Neg => a.wrapping_neg(),
            UnaryOp::Not => !a,
            UnaryOp::FNeg => a ^ 1 << (ty.bits() - 1),
        }
}

pub(super) fn binary(op: BinaryOp, ty: Type, a: u128, b: u128) -> Option<u128> {
    if ty.scalar == Scalar::F80 {
        return extended::binary(op, a, b);
    }
    // A double has over twice a float's digits, so rounding twice gives what rounding once would.
    let real = |op: fn(f64, f64) -> f64| {
        let result = op(float(ty, a)?, float(ty, b)?);
        float_bits(ty, result as f32, result)
    };
    let shift = (b < ty.bits().into()).then_some(b as u32);
    let bits = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SDiv => ty.signed(a).checked_div(ty.signed(b))? as u128,
        BinaryOp::UDiv => a.checked_div(b)?,
        BinaryOp::SRem => ty.signed(a).checked_rem(ty.signed(b))? as u128,
        BinaryOp::URem => a.checked_rem(b)?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << shift?,
        BinaryOp::LShr => a >> shift?,
        BinaryOp::AShr => (ty.signed(a) >> shift?) as u128,
        BinaryOp::FAdd => real(|a, b| a + b)?,
        BinaryOp::FSub => real(|a, b| a - b)?,
        BinaryOp::FMul => real(|a, b| a * b)?,
        BinaryOp::FDiv => real(|a, b| a / b)?,
    };
    Some(bits & ty.mask())
}

/// The math functions whose result is the same everywhere, and one that libstdc++ expects to be folded.
pub(super) fn math(name: &str, ty: Type, a: u128) -> Option<u128> {
    let function = match name {
        "log" if ty.scalar == Scalar::F80 => return extended::log(a),
        "fabs" => f64::abs,
        "sqrt" => f64::sqrt,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        _ => return None,
    };
    let result = function(float(ty, a)?);
    float_bits(ty, result as f32, result)
}

/// One over a power of two, if both are normal numbers of every float type.
pub(super) fn exact_reciprocal(ty: Type, a: u128) -> Option<u128> {
    let divisor = float(ty, a).filter(|it| it.to_bits() << 12 == 0 && (1e-30..1e30).contains(&it.abs()))?;
    float_bits(ty, divisor.recip() as f32, divisor.recip())
}

pub(super) fn compare(predicate: Predicate, ty: Type, a: u128, b: u128) -> Option<bool> {
    Some(match predicate {
        Predicate::Eq => a == b,
        Predicate::Ne => a != b,
        Predicate::SLt => ty.signed(a) < ty.signed(b),
        Predicate::SLe => ty.signed(a) <= ty.signed(b),
        Predicate::ULt => a < b,
        Predicate::ULe => a <= b,
        Predicate::FEq => float(ty, a)? == float(ty, b)?,
        Predicate::FNe => float(ty, a)? != float(ty, b)?,
        Predicate::FLt => float(ty, a)? < float(ty, b)?,
        Predicate::FLe => float(ty, a)? <= float(ty, b)?,
        Predicate::FUnordered => float(ty, a)?.is_nan() || float(ty, b)?.is_nan(),
    })
}

pub(super) fn convert(conversion: Conversion, from: Type, to: Type, a: u128) -> Option<u128> {
    if from.scalar == Scalar::F80 || to.scalar == Scalar::F80 {
        return extended::convert(conversion, from, to, a);
    }
    let whole_within =
        |low: f64, high: f64| float(from, a).map(f64::trunc).filter(|it| (low..high).contains(it));
    let half_range = (1u128 << (to.bits() - 1)) as f64;
    let bits = match conversion {
        Conversion::Truncate | Conversion::ZeroExtend => a,
        Conversion::SignExtend => from.signed(a) as u128,
        Conversion::FloatResize => float_bits(to, float(from, a)? as f32, float(from, a)?)?,
        Conversion::FloatToSigned => whole_within(-half_range, half_range)? as i128 as u128,
        Conversion::FloatToUnsigned => whole_within(0.0, 2.0 * half_range)? as u128,
        Conversion::SignedToFloat => float_bits(to, from.signed(a) as f32, from.signed(a) as f64)?,
        Conversion::UnsignedToFloat => float_bits(to, a as f32, a as f64)?,
        Conversion::Bitcast => (from.lanes == to.lanes && from.bits() == to.bits()).then_some(a)?,
        Conversion::PtrToInt | Conversion::IntToPtr | Conversion::AddressSpace => (a == 0).then_some(0)?,
    };
    Some(bits & to.mask())
}
