//! Tests and comparisons of floating-point numbers.

use kernc_ir::{BinaryOp, Conversion, Predicate, Scalar, Type, UnaryOp, Value};

use super::Call;

/// The encoding of a floating-point type.
#[derive(Clone, Copy)]
pub(super) struct Format {
    exponent_bits: u32,
    significand_bits: u32,
    /// x87 stores the bit before the point.
    leading_one: u128,
}

impl Format {
    pub fn of(ty: Type) -> Self {
        let (exponent_bits, significand_bits, leading_one) = match ty.scalar {
            Scalar::F16 => (5, 10, 0),
            Scalar::F32 => (8, 23, 0),
            Scalar::F64 => (11, 52, 0),
            _ => (15, 64, 1 << 63),
        };
        Self { exponent_bits, significand_bits, leading_one }
    }

    fn with_exponent(self, exponent: u128) -> u128 {
        exponent << self.significand_bits | self.leading_one
    }

    pub fn infinity(self) -> u128 {
        self.with_exponent((1 << self.exponent_bits) - 1)
    }

    pub fn one(self) -> u128 {
        self.with_exponent((1 << (self.exponent_bits - 1)) - 1)
    }

    pub fn least_normal(self) -> u128 {
        self.with_exponent(1)
    }
}

pub(crate) fn compare(call: &mut Call) -> Option<Value> {
    // GNU's comparisons take mixed operands, and convert them as the operators do.
    let floats = call.args.iter().map(|&arg| call.ty(arg)).filter(|ty| ty.is_float());
    let common = floats.max_by_key(|ty| ty.bits()).unwrap_or(Type::F64);
    let [x, y] = [0, 1].map(|index| {
        let (arg, is_signed) = (call.args[index], call.is_signed(index));
        call.convert_number(arg, is_signed, common, true)
    });
    let holds = match call.stem() {
        "isequal" => call.compare(Predicate::FEq, x, y),
        "isnotequal" => call.compare(Predicate::FNe, x, y),
        "isgreater" => call.compare(Predicate::FLt, y, x),
        "isgreaterequal" => call.compare(Predicate::FLe, y, x),
        "isless" => call.compare(Predicate::FLt, x, y),
        "islessequal" => call.compare(Predicate::FLe, x, y),
        "islessgreater" => {
            let (less, greater) = (call.compare(Predicate::FLt, x, y), call.compare(Predicate::FLt, y, x));
            call.binary(BinaryOp::Or, less, greater)
        }
        "isordered" => {
            let unordered = call.compare(Predicate::FUnordered, x, y);
            call.unary(UnaryOp::Not, unordered)
        }
        _ => call.compare(Predicate::FUnordered, x, y),
    };
    Some(call.truth(holds))
}

pub(crate) fn test(call: &mut Call) -> Option<Value> {
    let [x] = call.args();
    let holds = match call.stem() {
        "isnan" | "isnanf" | "isnanl" => call.compare(Predicate::FUnordered, x, x),
        "isinf" | "isinff" | "isinfl" => is_infinite(call, x),
        "isinf_sign" => {
            let (infinite, negative) = (is_infinite(call, x), sign_bit(call, x));
            let (one, minus_one) = (call.truth(infinite), call.resize(infinite, Type::I32, true));
            return Some(call.select(negative, minus_one, one));
        }
        "isfinite" => is_finite_from(call, x, 0),
        "isnormal" => is_normal(call, x),
        _ => sign_bit(call, x),
    };
    Some(call.truth(holds))
}

/// `__builtin_fpclassify`, whose first arguments are its five answers.
pub(crate) fn class(call: &mut Call) -> Option<Value> {
    let [nan, infinite, normal, subnormal, zero, x] = call.args();
    let classes = [
        (call.compare(Predicate::FUnordered, x, x), nan),
        (is_infinite(call, x), infinite),
        (is_normal(call, x), normal),
        (call.compare_with(Predicate::FEq, x, 0), zero),
    ];
    Some(classes.iter().fold(subnormal, |otherwise, &(holds, answer)| call.select(holds, answer, otherwise)))
}

/// The magnitude, and the predicates `==`, `<` and `<=` for it. Bits order as their numbers do, and
/// unlike those they survive a driver's fast math.
fn magnitude(call: &mut Call, x: Value) -> (Value, [Predicate; 3]) {
    let ty = call.ty(x);
    if ty.scalar == Scalar::F80 {
        let negative = call.compare_with(Predicate::FLt, x, 0);
        let negated = call.unary(UnaryOp::FNeg, x);
        return (call.select(negative, negated, x), [Predicate::FEq, Predicate::FLt, Predicate::FLe]);
    }
    let bits = call.bits_of(x);
    let magnitude = call.binary_with(BinaryOp::And, bits, (1 << (ty.bits() - 1)) - 1);
    (magnitude, [Predicate::Eq, Predicate::ULt, Predicate::ULe])
}

fn is_infinite(call: &mut Call, x: Value) -> Value {
    let infinity = Format::of(call.ty(x)).infinity();
    let (magnitude, [equal, ..]) = magnitude(call, x);
    call.compare_with(equal, magnitude, infinity as i128)
}

fn is_normal(call: &mut Call, x: Value) -> Value {
    is_finite_from(call, x, Format::of(call.ty(x)).least_normal())
}

/// Whether `x` is finite, and its magnitude at least the number with the bits `least`.
fn is_finite_from(call: &mut Call, x: Value, least: u128) -> Value {
    let infinity = Format::of(call.ty(x)).infinity();
    let (magnitude, [_, less, at_most]) = magnitude(call, x);
    let finite = call.compare_with(less, magnitude, infinity as i128);
    if least == 0 {
        return finite;
    }
    let least = call.raw(call.ty(magnitude), least);
    let large_enough = call.compare(at_most, least, magnitude);
    call.binary(BinaryOp::And, finite, large_enough)
}

fn sign_bit(call: &mut Call, mut x: Value) -> Value {
    if call.ty(x).scalar == Scalar::F80 {
        // Rounding keeps the sign, of zeros and NaNs too.
        x = call.convert(Conversion::FloatResize, x, Type::F64);
    }
    let bits = call.bits_of(x);
    call.compare_with(Predicate::SLt, bits, 0)
}
