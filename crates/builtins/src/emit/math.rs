//! Floating-point functions: OpenCL's, and libm's on either side.

use kernc_intern::Symbol;
use kernc_ir::{BinaryOp, Conversion, Flags, Intrinsic, Predicate, Scalar, Type, Value, Values};
use kernc_source::Side;

use super::classify::Format;
use super::convert::clamp;
use super::{Call, control};

/// The OpenCL.std instruction that goes with the stem.
pub(crate) fn standard(call: &mut Call) -> Option<Value> {
    let name = match call.stem() {
        "max" => "fmax_common",
        "min" => "fmin_common",
        "clamp" => "fclamp",
        name => name,
    };
    let (args, ty) = (call.spread_args(), call.result());
    // Drivers lack most functions of `half`. Going through `float` is wrong only for these two.
    if matches!(name, "fma" | "nextafter") {
        return Some(call.math(name, &args, ty));
    }
    let args: Values = args.iter().map(|&arg| resize(call, arg, without_half(call.ty(arg)))).collect();
    let result = call.math(name, &args, without_half(ty));
    Some(resize(call, result, ty))
}

/// The ordinary operation, which a target may approximate.
pub(crate) fn approximate(call: &mut Call) -> Option<Value> {
    let value = match call.stem().trim_start_matches("approx_") {
        "divide" => {
            let [x, y] = call.args();
            call.binary(BinaryOp::FDiv, x, y)
        }
        name => call.math(name, call.args, Type::F32),
    };
    call.function[value].flags |= Flags::APPROXIMATE;
    Some(value)
}

fn without_half(ty: Type) -> Type {
    if ty.scalar == Scalar::F16 { ty.with_scalar(Scalar::F32) } else { ty }
}

fn resize(call: &mut Call, value: Value, to: Type) -> Value {
    call.convert(Conversion::FloatResize, value, to)
}

/// A function whose last argument points to a second result. The instruction writes to a slot,
/// so that it does not depend on which address spaces a driver's library covers.
pub(crate) fn with_second_result(call: &mut Call) -> Option<Value> {
    let (&pointer, args) = call.args.split_last()?;
    let (ty, second) = (call.result(), call.pointee(args.len()));
    let size = second.size();
    let slot = call.slot(size.into(), size);
    let args: Values = args.iter().copied().chain([slot]).collect();
    let intrinsic = Intrinsic::MathInMemory(Symbol::new(call.stem()), None);
    let result = call.intrinsic(intrinsic, &args, ty);
    let second = call.read(second, slot);
    call.write(pointer, second);
    Some(result)
}

/// A quiet NaN that carries the code.
pub(crate) fn nan(call: &mut Call) -> Option<Value> {
    let format = Format::of(call.result());
    let quiet = format.infinity() | format.least_normal() >> 1;
    let bits = call.builder.binary_with(BinaryOp::Or, call.args[0], quiet as i128);
    Some(call.bits_to_result(bits))
}

pub(crate) fn step(call: &mut Call) -> Option<Value> {
    let (args, ty) = (call.spread_args(), call.result());
    let is_below = call.compare(Predicate::FLt, args[1], args[0]);
    let (zero, one) = (call.raw(ty, 0), call.raw(ty, Format::of(ty).one()));
    Some(call.select(is_below, zero, one))
}

pub(crate) fn dot(call: &mut Call) -> Option<Value> {
    let [left, right] = call.args();
    let products = call.binary(BinaryOp::FMul, left, right);
    Some(call.reduce(BinaryOp::FAdd, products))
}

/// A function of C's `<math.h>`.
pub(crate) fn libm(call: &mut Call) -> Option<Value> {
    let (stem, x) = (call.stem(), call.args[0]);
    let ty = call.ty(x);
    let is_instruction = matches!(stem, "sqrt" | "fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint");
    if call.side == Side::Host && (!is_instruction || ty.scalar == Scalar::F80) {
        return control::library(call);
    }
    match stem {
        "frexp" | "modf" | "remquo" => with_second_result(call),
        "nearbyint" => Some(call.math("rint", &[x], ty)),
        "scalbn" => Some(call.math("ldexp", call.args, ty)),
        "scalbln" => {
            let exponent = clamp(call, call.args[1], true, Type::I32, true);
            Some(call.math("ldexp", &[x, exponent], ty))
        }
        "lrint" | "llrint" | "lround" | "llround" => {
            let whole = call.math(stem.trim_start_matches('l'), &[x], ty);
            Some(call.convert(Conversion::FloatToSigned, whole, Type::I64))
        }
        "sincos" => {
            for (name, pointer) in [("sin", call.args[1]), ("cos", call.args[2])] {
                let value = call.math(name, &[x], ty);
                call.write(pointer, value);
            }
            None
        }
        _ => standard(call),
    }
}

pub(crate) fn powi(call: &mut Call) -> Option<Value> {
    let [base, exponent] = call.args();
    let ty = call.ty(base);
    // A `float` cannot hold every `int`, and the exponent's parity decides the sign.
    let (wide, name) = if ty.scalar == Scalar::F80 { (ty, "powl") } else { (Type::F64, "pow") };
    let args = [resize(call, base, wide), call.convert(Conversion::SignedToFloat, exponent, wide)];
    let power = match call.side {
        Side::Host => call.library(name, &args, wide),
        Side::Device => call.math("pow", &args, wide),
    };
    Some(resize(call, power, ty))
}
