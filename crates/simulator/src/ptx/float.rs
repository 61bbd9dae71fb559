//! What the instructions on floats compute. The approximate ones round toward zero, so that no code can
//! rely on their being the nearest.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::decode::Semantics;
use super::modifiers::Modifiers;
use super::{Class, Scalar, Type, integer};

const NEAREST: Round = Round::NearestTiesToEven;

/// Evaluates an expression with `$format` standing for the software float of a type.
macro_rules! with_format {
    ($ty:expr, $format:ident => $body:expr) => {
        match ($ty.class, $ty.bits) {
            (Class::BFloat, _) => {
                type $format = BFloat;
                $body
            }
            (_, 16) => {
                type $format = Half;
                $body
            }
            (_, 32) => {
                type $format = Single;
                $body
            }
            _ => {
                type $format = Double;
                $body
            }
        }
    };
}

fn value(ty: Type, bits: u64) -> f64 {
    match ty.bits {
        64 => f64::from_bits(bits),
        32 => f32::from_bits(bits as u32).into(),
        _ => with_format!(ty, F => {
            let double: Double = F::from_bits(bits.into()).convert(&mut false).value;
            f64::from_bits(double.to_bits() as u64)
        }),
    }
}

fn sign_bit(ty: Type) -> u64 {
    1 << (ty.bits - 1)
}

/// Only doubles keep a NaN's payload.
fn rounded(ty: Type, value: f64, round: Round) -> u64 {
    match ty.bits {
        64 => value.to_bits(),
        _ if value.is_nan() => sign_bit(ty) - 1,
        32 if round == NEAREST => (value as f32).to_bits().into(),
        _ => with_format!(ty, F => {
            let narrow: F = Double::from_bits(value.to_bits().into()).convert_r(round, &mut false).value;
            narrow.to_bits() as u64
        }),
    }
}

/// What overflows is still infinite.
fn approximation(ty: Type, exact: f64) -> u64 {
    let nearest = rounded(ty, exact, NEAREST);
    nearest - u64::from(value(ty, nearest).is_finite() && value(ty, nearest).abs() > exact.abs())
}

fn flush(ty: Type, bits: u64) -> u64 {
    let least_normal = with_format!(ty, F => F::smallest_normalized().to_bits() as u64);
    if bits & (sign_bit(ty) - 1) < least_normal { bits & sign_bit(ty) } else { bits }
}

fn rounding(modifiers: &mut Modifiers, names: [&'static str; 4]) -> Option<Round> {
    let name = modifiers.pick(&names)?;
    let modes = [NEAREST, Round::TowardZero, Round::TowardNegative, Round::TowardPositive];
    names.iter().position(|&each| each == name).map(|index| modes[index])
}

#[derive(Clone, Copy)]
enum Basic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Fused,
}

fn basic(op: Basic, ty: Type, round: Round, [a, b, c]: [u64; 3]) -> u64 {
    let (x, y, z) = (value(ty, a), value(ty, b), value(ty, c));
    let result = match op {
        _ if round != NEAREST || ty.bits == 16 => with_format!(ty, F => {
            let [a, b, c] = [a, b, c].map(|bits| F::from_bits(bits.into()));
            let result = match op {
                Basic::Add => a.add_r(b, round),
                Basic::Subtract => a.sub_r(b, round),
                Basic::Multiply => a.mul_r(b, round),
                Basic::Divide => a.div_r(b, round),
                Basic::Fused => a.mul_add_r(b, c, round),
            };
            value(ty, result.value.to_bits() as u64)
        }),
        // A double has over twice a float's digits, so rounding these twice is harmless.
        Basic::Add => x + y,
        Basic::Subtract => x - y,
        Basic::Multiply => x * y,
        Basic::Divide => x / y,
        Basic::Fused if ty.bits == 32 => (x as f32).mul_add(y as f32, z as f32).into(),
        Basic::Fused => x.mul_add(y, z),
    };
    rounded(ty, result, NEAREST)
}

fn square_root(ty: Type, round: Round, a: u64) -> u64 {
    let x = value(ty, a);
    let nearest = rounded(ty, x.sqrt(), NEAREST);
    // The scale keeps the residue of a tiny root from underflowing.
    let scale = if x < 1e-200 { 2f64.powi(200) } else { 1.0 };
    let root = value(ty, nearest) * scale;
    match (root.mul_add(root, -x * scale * scale).partial_cmp(&0.0), round) {
        (Some(Ordering::Greater), Round::TowardZero | Round::TowardNegative) => nearest - 1,
        (Some(Ordering::Less), Round::TowardPositive) => nearest + 1,
        _ => nearest,
    }
}

/// Adds what `.ftz`, `.sat` and `.relu` do to a function from `from` to `to`.
fn refined(function: Scalar, modifiers: &mut Modifiers, to: Type, from: Type) -> Scalar {
    let (flushes, saturates, rectifies) =
        (modifiers.take("ftz"), modifiers.take("sat"), modifiers.take("relu"));
    if !(flushes || saturates || rectifies) {
        return function;
    }
    // Between two formats, only the 32-bit one is flushed.
    let flushed = move |ty: Type, bits| {
        if flushes && ty.is_float() && (to == from || ty.bits == 32) { flush(ty, bits) } else { bits }
    };
    Box::new(move |a, b, c, _| {
        let result = flushed(to, function(flushed(from, a), flushed(from, b), flushed(from, c), 0));
        match to.is_float().then(|| value(to, result)) {
            Some(number) if saturates => {
                rounded(to, if number > 0.0 { number.min(1.0) } else { 0.0 }, NEAREST)
            }
            Some(number) if rectifies && number < 0.0 => 0,
            _ => result,
        }
    })
}

pub fn semantics(name: &str, modifiers: &mut Modifiers, whole: Type) -> Option<Semantics> {
    let ty = whole.element();
    let round = rounding(modifiers, ["rn", "rz", "rm", "rp"]).unwrap_or(NEAREST);
    let is_approximate = modifiers.pick(&["approx", "full"]) == Some("approx");
    // These read and write only a double's upper word.
    let kept = if is_approximate && ty.bits == 64 && modifiers.has("ftz") { !0 << 32 } else { !0 };
    let of = |op: Basic| -> Scalar { Box::new(move |a, b, c, _| basic(op, ty, round, [a, b, c])) };
    let unary = |f: fn(f64) -> f64| -> Scalar {
        Box::new(move |a, _, _, _| approximation(ty, f(value(ty, a & kept))) & kept)
    };
    let function: Scalar = match name {
        "add" => of(Basic::Add),
        "sub" => of(Basic::Subtract),
        "mul" => of(Basic::Multiply),
        "fma" | "mad" => of(Basic::Fused),
        // It multiplies by a reciprocal, which is 0 for a huge divisor.
        "div" if is_approximate => Box::new(move |a, b, _, _| {
            let (x, y) = (value(ty, a), value(ty, b));
            approximation(ty, if y.abs() > 2f64.powi(126) { x * 0f64.copysign(y) } else { x / y })
        }),
        "div" => of(Basic::Divide),
        "rcp" if is_approximate => unary(f64::recip),
        "rcp" => Box::new(move |a, _, _, _| basic(Basic::Divide, ty, round, [one(ty), a, 0])),
        "sqrt" if is_approximate => unary(f64::sqrt),
        "sqrt" => Box::new(move |a, _, _, _| square_root(ty, round, a)),
        "rsqrt" => unary(|x| x.sqrt().recip()),
        "sin" => unary(f64::sin),
        "cos" => unary(f64::cos),
        "tanh" => unary(f64::tanh),
        "lg2" => unary(f64::log2),
        "ex2" => unary(f64::exp2),
        "abs" => Box::new(move |a, _, _, _| a & !sign_bit(ty)),
        "neg" => Box::new(move |a, _, _, _| a ^ sign_bit(ty)),
        "copysign" => Box::new(move |sign, size, _, _| sign & sign_bit(ty) | size & !sign_bit(ty)),
        "min" | "max" => {
            let (is_min, keeps_nan) = (name == "min", modifiers.take("NaN"));
            Box::new(move |a, b, _, _| match (value(ty, a), value(ty, b)) {
                (x, y) if !x.is_nan() && !y.is_nan() => {
                    if x.total_cmp(&y).is_lt() == is_min {
                        a
                    } else {
                        b
                    }
                }
                (x, y) => rounded(ty, if keeps_nan { f64::NAN } else { x.max(y) }, NEAREST),
            })
        }
        "testp" => {
            let test: fn(f64, bool) -> bool = match modifiers.pop()? {
                "finite" => |x, _| x.is_finite(),
                "infinite" => |x, _| x.is_infinite(),
                "number" => |x, _| !x.is_nan(),
                "notanumber" => |x, _| x.is_nan(),
                "normal" => |x, is_subnormal| x.is_finite() && !is_subnormal,
                "subnormal" => |_, is_subnormal| is_subnormal,
                _ => return None,
            };
            Box::new(move |a, _, _, _| test(value(ty, a), flush(ty, a) != a).into())
        }
        _ => return None,
    };
    let mut function = refined(function, modifiers, ty, ty);
    if whole.is_pair {
        function = Box::new(move |a, b, c, _| {
            let half = |at: u32| function(a >> at & 0xffff, b >> at & 0xffff, c >> at & 0xffff, 0) << at;
            half(0) | half(16)
        });
    }
    Some(Semantics { to: whole, from: [whole; 4], function })
}

/// Gives a bit for each half of a pair.
pub fn comparison(relation: &str, modifiers: &mut Modifiers, whole: Type) -> Option<Scalar> {
    let ty = whole.element();
    let [less, equal, greater] = match relation.trim_end_matches('u') {
        "num" => [1; 3],
        "nan" => [0; 3],
        ordered => {
            let compare = integer::comparison(ordered, Type::U32)?;
            [0, 1, 2].map(|a| compare(a, 1, 0, 0))
        }
    };
    let (unordered, flushes) = ((relation == "nan" || relation.ends_with('u')).into(), modifiers.take("ftz"));
    let read = move |bits| value(ty, if flushes { flush(ty, bits) } else { bits });
    let compare = move |a, b| {
        let order = read(a).partial_cmp(&read(b));
        order.map_or(unordered, |order| [less, equal, greater][(order as i8 + 1) as usize])
    };
    Some(match whole.is_pair {
        true => Box::new(move |a, b, _, _| compare(a & 0xffff, b & 0xffff) | compare(a >> 16, b >> 16) << 1),
        false => Box::new(move |a, b, _, _| compare(a, b)),
    })
}

pub fn one(ty: Type) -> u64 {
    rounded(ty, 1.0, NEAREST)
}

/// Any `cvt`. A pair is made of two values, the upper first.
pub fn conversion(modifiers: &mut Modifiers, whole: Type, from: Type) -> Option<Scalar> {
    let to = whole.element();
    let round = rounding(modifiers, ["rn", "rz", "rm", "rp"]).unwrap_or(NEAREST);
    let integral: Option<fn(f64) -> f64> =
        rounding(modifiers, ["rni", "rzi", "rmi", "rpi"]).map(|round| match round {
            NEAREST => f64::round_ties_even as fn(f64) -> f64,
            Round::TowardZero => f64::trunc,
            Round::TowardNegative => f64::floor,
            _ => f64::ceil,
        });
    let function: Scalar = match (to.is_float(), from.is_float()) {
        (false, false) if modifiers.take("sat") => {
            Box::new(move |a, _, _, _| integer::saturate(to, integer::wide(from, a)))
        }
        (false, false) => Box::new(|a, _, _, _| a),
        (false, true) => {
            let (integral, of_nan) =
                (integral?, if from.bits == 64 || to.bits == 64 { sign_bit(to) } else { 0 });
            Box::new(move |a, _, _, _| match value(from, a) {
                number if number.is_nan() => of_nan,
                number => integer::saturate(to, integral(number) as i128),
            })
        }
        (true, false) if from.bits <= 32 => Box::new(move |a, _, _, _| rounded(to, a as i64 as f64, round)),
        (true, false) => Box::new(
            move |a, _, _, _| with_format!(to, F => F::from_i128_r(integer::wide(from, a), round).value.to_bits() as u64),
        ),
        (true, true) => Box::new(move |a, _, _, _| {
            rounded(to, integral.map_or(value(from, a), |integral| integral(value(from, a))), round)
        }),
    };
    let function = refined(function, modifiers, to, from);
    if whole.is_pair {
        return Some(Box::new(move |a, b, _, _| function(a, 0, 0, 0) << 16 | function(b, 0, 0, 0)));
    }
    Some(function)
}
