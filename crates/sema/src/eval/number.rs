//! Arithmetic on the bits of numbers, with the results that the target gives.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Status};

use crate::model::{Arithmetic, BinaryOp, Number};

/// Evaluates `$body` with `$F` as the software float for `$ty`.
macro_rules! with_float {
    ($ty:expr, $F:ident => $body:expr) => {
        match $ty {
            Arithmetic::Half => {
                type $F = Half;
                $body
            }
            Arithmetic::Float => {
                type $F = Single;
                $body
            }
            Arithmetic::Double => {
                type $F = Double;
                $body
            }
            _ => {
                type $F = X87DoubleExtended;
                $body
            }
        }
    };
}

pub(super) use with_float;

/// Decimal or hexadecimal digits, or `inf`, `nan` or `snan`.
pub(crate) fn parse_float(text: &str, ty: Arithmetic) -> Option<u128> {
    // Rust's parser is much quicker, and large tables are made of such literals.
    let quick = match ty {
        Arithmetic::Float => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        Arithmetic::Double => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        _ => None,
    };
    quick.or_else(|| with_float!(ty, F => text.parse::<F>().ok().map(F::to_bits)))
}

/// Every float fits a `Quad` exactly.
fn widen(bits: u128, ty: Arithmetic) -> Quad {
    with_float!(ty, F => F::from_bits(bits).convert(&mut false).value)
}

pub(crate) fn is_finite(bits: u128, ty: Arithmetic) -> bool {
    widen(bits, ty).is_finite()
}

pub(crate) fn convert(bits: u128, from: Arithmetic, to: Arithmetic) -> u128 {
    let integer = from.wrap(bits as i128);
    match (from.is_float(), to.is_float()) {
        (true, _) if to == Arithmetic::Bool => (!widen(bits, from).is_zero()).into(),
        (false, _) if to == Arithmetic::Bool => (bits != 0).into(),
        (false, false) => to.bits(integer),
        (false, true) if from.is_signed() => with_float!(to, F => F::from_i128(integer).value.to_bits()),
        (false, true) => with_float!(to, F => F::from_u128(bits).value.to_bits()),
        (true, true) => {
            with_float!(to, F => FloatConvert::<F>::convert(widen(bits, from), &mut false).value.to_bits())
        }
        (true, false) if to.is_signed() => to.bits(widen(bits, from).to_i128(to.size() as usize * 8).value),
        (true, false) => widen(bits, from).to_u128(to.size() as usize * 8).value,
    }
}

pub(crate) fn negate(bits: u128, ty: Arithmetic) -> u128 {
    if ty.is_float() {
        with_float!(ty, F => (-F::from_bits(bits)).to_bits())
    } else {
        ty.bits((bits as i128).wrapping_neg())
    }
}

/// `None` where the result is undefined.
pub(crate) fn operate(op: BinaryOp, left: u128, right: u128, ty: Arithmetic) -> Option<u128> {
    wrapping(op, left, right, ty).filter(|_| !overflows(op, left, right, ty))
}

/// Like `operate`, but a signed result may wrap.
pub(super) fn wrapping(op: BinaryOp, left: u128, right: u128, ty: Arithmetic) -> Option<u128> {
    use BinaryOp::*;
    if ty.is_float() {
        return with_float!(ty, F => {
            let (a, b) = (F::from_bits(left), F::from_bits(right));
            let result = match op {
                Add => a + b,
                Sub => a - b,
                Mul => a * b,
                Div => a / b,
                _ => return None,
            };
            Some(result.value.to_bits())
        });
    }
    let (a, b) = (ty.wrap(left as i128), ty.wrap(right as i128));
    Some(ty.bits(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div if ty.is_signed() => a.checked_div(b)?,
        Rem if ty.is_signed() => a.checked_rem(b)?,
        Div => left.checked_div(right)? as i128,
        Rem => left.checked_rem(right)? as i128,
        Shl | Shr if right >= u128::from(ty.size()) * 8 => return None,
        Shl => a << right,
        Shr if ty.is_signed() => a >> right,
        Shr => (left >> right) as i128,
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        _ => return None,
    }))
}

pub(super) fn order(left: u128, right: u128, ty: Arithmetic) -> Option<Ordering> {
    match ty {
        _ if ty.is_float() => widen(left, ty).partial_cmp(&widen(right, ty)),
        _ if ty.is_signed() => Some(ty.wrap(left as i128).cmp(&ty.wrap(right as i128))),
        _ => Some(left.cmp(&right)),
    }
}

/// Whether a comparison holds for operands in this order, which is `None` with a NaN.
pub(crate) fn holds(op: BinaryOp, order: Option<Ordering>) -> bool {
    order.map_or(op == BinaryOp::Ne, |order| match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        _ => order.is_ge(),
    })
}

/// Whether a signed result is out of its type's range.
pub(super) fn overflows(op: BinaryOp, left: u128, right: u128, ty: Arithmetic) -> bool {
    let (a, b) = (ty.wrap(left as i128), ty.wrap(right as i128));
    let exact = match op {
        _ if !ty.is_signed() => return false,
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div | BinaryOp::Rem if b != 0 => a.checked_div(b),
        _ => return false,
    };
    exact.is_none_or(|exact| ty.wrap(exact) != exact)
}

/// Whether a float is out of the range of the integer type that it is converted to.
pub(super) fn is_out_of_range(bits: u128, from: Arithmetic, to: Arithmetic) -> bool {
    let width = to.size() as usize * 8;
    let status = match to.is_signed() {
        _ if !from.is_float() || to.is_float() || to == Arithmetic::Bool => return false,
        true => widen(bits, from).to_i128(width).status,
        false => widen(bits, from).to_u128(width).status,
    };
    status.contains(Status::INVALID_OP)
}
