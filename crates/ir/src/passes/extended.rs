//! Computes with `F80` constants. `<random>` does so for every number that it draws, and x87 code is slow.

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended as Extended};
use rustc_apfloat::{Float, FloatConvert, Status};

use crate::{BinaryOp, Conversion, Scalar, Type};

fn bits(number: impl Float) -> Option<u128> {
    (!number.is_nan()).then(|| number.to_bits())
}

fn resize<To: Float>(number: impl FloatConvert<To>) -> To {
    number.convert(&mut false).value
}

pub(super) fn binary(op: BinaryOp, a: u128, b: u128) -> Option<u128> {
    let (a, b) = (Extended::from_bits(a), Extended::from_bits(b));
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        _ => a / b,
    };
    bits(result.value)
}

pub(super) fn convert(conversion: Conversion, from: Type, to: Type, a: u128) -> Option<u128> {
    let whole = match (conversion, from.scalar, to.scalar) {
        (Conversion::FloatResize, Scalar::F32, _) => return bits(resize::<Extended>(Single::from_bits(a))),
        (Conversion::FloatResize, Scalar::F64, _) => return bits(resize::<Extended>(Double::from_bits(a))),
        (Conversion::FloatResize, _, Scalar::F32) => return bits(resize::<Single>(Extended::from_bits(a))),
        (Conversion::FloatResize, _, Scalar::F64) => return bits(resize::<Double>(Extended::from_bits(a))),
        (Conversion::SignedToFloat, ..) => return bits(Extended::from_i128(from.signed(a)).value),
        (Conversion::UnsignedToFloat, ..) => return bits(Extended::from_u128(a).value),
        (Conversion::FloatToSigned, ..) => {
            Extended::from_bits(a).to_i128(to.bits() as usize).map(|it| it as u128)
        }
        (Conversion::FloatToUnsigned, ..) => Extended::from_bits(a).to_u128(to.bits() as usize),
        _ => return None,
    };
    (!whole.status.contains(Status::INVALID_OP)).then_some(whole.value & to.mask())
}

/// The natural logarithm of a number from one up, with 49 more bits until it is rounded.
pub(super) fn log(a: u128) -> Option<u128> {
    let number = |it: i32| Quad::from_i128(it.into()).value;
    // From one to two, ln x = 2 (s + s³/3 + s⁵/5 ...) with s = (x - 1) / (x + 1), which is at most a third.
    let series = |x: Quad| {
        let s = ((x - number(1)).value / (x + number(1)).value).value;
        let square = (s * s).value;
        let term =
            |sum: Quad, index: i32| sum.mul_add(square, (number(2) / number(2 * index + 1)).value).value;
        ((0..36).rev().fold(Quad::ZERO, term) * s).value
    };
    let x = Some(resize::<Quad>(Extended::from_bits(a))).filter(|x| x.is_finite() && *x >= number(1))?;
    let exponent = x.ilogb();
    bits(resize::<Extended>(series(number(2)).mul_add(number(exponent), series(x.scalbn(-exponent))).value))
}
