//! The functions of `<math.h>` on constants.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half, Single, X87DoubleExtended};
use rustc_apfloat::{Category, Float, Round};

use super::number::{convert, order, with_float};
use crate::model::{Arithmetic, Number};

/// A number's bits and its type.
pub(super) type Typed = (u128, Arithmetic);

// Rust's own library lacks these, or computes them less exactly.
// SAFETY: these are the C library's signatures, and each is defined for every argument.
unsafe extern "C" {
    safe fn acosh(x: f64) -> f64;
    safe fn asinh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn exp10(x: f64) -> f64;
    safe fn lgamma_r(x: f64, sign: &mut i32) -> f64;
    safe fn tgamma(x: f64) -> f64;
}

/// Functions of one or two arguments whose result has to be rounded.
fn inexact(name: &str, args: &[f64]) -> Option<f64> {
    let (x, y) = (*args.first()?, args.get(1).copied());
    Some(match name {
        "acos" => x.acos(),
        "acosh" => acosh(x),
        "asin" => x.asin(),
        "asinh" => asinh(x),
        "atan" => x.atan(),
        "atan2" => x.atan2(y?),
        "atanh" => atanh(x),
        "cbrt" => x.cbrt(),
        "cos" => x.cos(),
        "cosh" => x.cosh(),
        "erf" => erf(x),
        "erfc" => erfc(x),
        "exp" => x.exp(),
        "exp10" => exp10(x),
        "exp2" => x.exp2(),
        "expm1" => x.exp_m1(),
        "hypot" => x.hypot(y?),
        "lgamma" => lgamma_r(x, &mut 0),
        "log" => x.ln(),
        "log10" => x.log10(),
        "log1p" => x.ln_1p(),
        "log2" => x.log2(),
        "pow" | "powi" => x.powf(y?),
        "sin" => x.sin(),
        "sinh" => x.sinh(),
        "sqrt" => x.sqrt(),
        "tan" => x.tan(),
        "tanh" => x.tanh(),
        "tgamma" => tgamma(x),
        _ => return None,
    })
}

/// Functions whose result is a float that software arithmetic gives exactly.
fn exact<F: Float>(name: &str, args: &[F], exponent: i32) -> Option<F> {
    let whole = |x: F, mode| x.round_to_integral(mode).value;
    Some(match (name, args) {
        ("fabs" | "abs", &[x]) => x.abs(),
        ("ceil", &[x]) => whole(x, Round::TowardPositive),
        ("floor", &[x]) => whole(x, Round::TowardNegative),
        ("trunc", &[x]) => whole(x, Round::TowardZero),
        ("round" | "lround" | "llround", &[x]) => whole(x, Round::NearestTiesToAway),
        ("rint" | "nearbyint" | "lrint" | "llrint", &[x]) => whole(x, Round::NearestTiesToEven),
        ("logb" | "ilogb", &[x]) if x.is_finite_non_zero() => F::from_i128(x.ilogb().into()).value,
        ("ldexp" | "scalbn" | "scalbln", &[x, _]) => x.scalbn(exponent),
        ("copysign", &[x, y]) => x.copy_sign(y),
        ("fmin", &[x, y]) => x.min(y),
        ("fmax", &[x, y]) => x.max(y),
        ("fdim", &[x, y]) if x <= y => F::ZERO,
        ("fdim", &[x, y]) => (x - y).value,
        ("fmod", &[x, y]) => x.c_fmod(y).value,
        ("remainder", &[x, y]) => x.ieee_rem(y).value,
        ("nextafter", &[x, y]) => match x.partial_cmp(&y)? {
            Ordering::Less => x.next_up().value,
            Ordering::Equal => y,
            Ordering::Greater => x.next_down().value,
        },
        ("fma", &[x, y, z]) => x.mul_add(y, z).value,
        _ => return None,
    })
}

/// Tests of one float.
fn classify<F: Float>(name: &str, x: F) -> Option<i128> {
    Some(match name {
        "isfinite" => x.is_finite().into(),
        "isinf" => x.is_infinite().into(),
        "isinf_sign" => i128::from(x.is_infinite()) * if x.is_negative() { -1 } else { 1 },
        "isnan" => x.is_nan().into(),
        "isnormal" => x.is_normal().into(),
        "signbit" => x.is_negative().into(),
        _ => return None,
    })
}

fn compare(name: &str, args: &[Typed]) -> Option<i128> {
    let (wide, &[(x, a), (y, b)]) = (Arithmetic::LongDouble, args) else { return None };
    let order = order(convert(x, a, wide), convert(y, b, wide), wide);
    let test = match name {
        "isgreater" => Ordering::is_gt,
        "isgreaterequal" => Ordering::is_ge,
        "isless" => Ordering::is_lt,
        "islessequal" => Ordering::is_le,
        "islessgreater" => Ordering::is_ne,
        "isunordered" => return Some(order.is_none().into()),
        _ => return None,
    };
    Some(order.is_some_and(test).into())
}

/// `name` has no suffix for the precision. As in GCC, a call that would set `errno` is no constant.
pub(super) fn call(name: &str, args: &[Typed], result: Arithmetic) -> Option<u128> {
    if let ("fpclassify", &[nan, infinite, normal, subnormal, zero, (bits, ty)]) = (name, args) {
        return Some(with_float!(ty, F => match F::from_bits(bits).category() {
            Category::NaN => nan.0,
            Category::Infinity => infinite.0,
            Category::Zero => zero.0,
            Category::Normal if F::from_bits(bits).is_denormal() => subnormal.0,
            Category::Normal => normal.0,
        }));
    }
    let &(first, ty) = args.first()?;
    if let Some(answer) = compare(name, args) {
        return Some(result.bits(answer));
    }
    let ty = Some(ty).filter(|ty| ty.is_float())?;
    if let Some(answer) = with_float!(ty, F => classify(name, F::from_bits(first))) {
        return Some(result.bits(answer));
    }
    let ty = if result.is_float() { result } else { ty };
    let all_as = |to| args.iter().map(move |&(bits, from)| convert(bits, from, to));
    let exponent = args.get(1).map_or(0, |&(bits, ty)| ty.wrap(bits as i128).clamp(-100_000, 100_000) as i32);
    // A `double` has enough digits to round to any narrower float, but none to spare for a wider one.
    let through_double = || {
        let doubles: Vec<f64> = all_as(Arithmetic::Double).map(|bits| f64::from_bits(bits as u64)).collect();
        let value = inexact(name, &doubles).filter(|_| ty != Arithmetic::LongDouble)?;
        Some(convert(value.to_bits().into(), Arithmetic::Double, ty))
    };
    with_float!(ty, F => {
        let args: Vec<F> = all_as(ty).map(F::from_bits).collect();
        let value = exact(name, &args, exponent).or_else(|| through_double().map(F::from_bits))?;
        let is_error = !value.is_finite() && (args.iter().all(|arg| arg.is_finite()) || !result.is_float());
        (!is_error).then(|| convert(value.to_bits(), ty, result))
    })
}
