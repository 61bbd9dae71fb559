//! Integer functions.

use kernc_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use kernc_ir::{Predicate, Type, UnaryOp, Value};

use super::Call;

/// The `s_` or the `u_` instruction of OpenCL.std.
pub(crate) fn by_sign(call: &mut Call) -> Option<Value> {
    let name = format!("{}_{}", if call.is_signed(0) { 's' } else { 'u' }, call.stem());
    let args = call.spread_args();
    Some(call.math(&name, &args, call.result()))
}

pub(crate) fn abs(call: &mut Call) -> Option<Value> {
    let [x] = call.args();
    if !call.is_signed(0) {
        return Some(x);
    }
    let negative = call.compare_with(Predicate::SLt, x, 0);
    let negated = call.unary(UnaryOp::Neg, x);
    Some(call.select(negative, negated, x))
}

pub(crate) fn abs_diff(call: &mut Call) -> Option<Value> {
    let [x, y] = call.args();
    let less = if call.is_signed(0) { Predicate::SLt } else { Predicate::ULt };
    let is_less = call.compare(less, x, y);
    let (up, down) = (call.binary(Sub, y, x), call.binary(Sub, x, y));
    Some(call.select(is_less, up, down))
}

pub(crate) fn rotate(call: &mut Call) -> Option<Value> {
    let [x, count] = call.args();
    let mask = i128::from(call.ty(x).bits()) - 1;
    let back = call.unary(UnaryOp::Neg, count);
    let (left, right) = (call.binary_with(And, count, mask), call.binary_with(And, back, mask));
    let (high, low) = (call.binary(Shl, x, left), call.binary(LShr, x, right));
    Some(call.binary(Or, high, low))
}

pub(crate) fn upsample(call: &mut Call) -> Option<Value> {
    let ty = call.result();
    let [high, low] = call.args().map(|half| call.resize(half, ty, false));
    let high = call.binary_with(Shl, high, (ty.bits() / 2).into());
    Some(call.binary(Or, high, low))
}

pub(crate) fn count_bits(call: &mut Call) -> Option<Value> {
    Some(count(call, call.stem(), call.args[0]))
}

/// `clz`, `ctz` or `popcount`, in the result's type.
fn count(call: &mut Call, name: &str, x: Value) -> Value {
    let count = call.math(name, &[x], call.ty(x));
    call.builder.resize(count, call.result(), false)
}

pub(crate) fn parity(call: &mut Call) -> Option<Value> {
    let ones = count(call, "popcount", call.args[0]);
    Some(call.binary_with(And, ones, 1))
}

pub(crate) fn first_set(call: &mut Call) -> Option<Value> {
    let [x] = call.args();
    let zeros = count(call, "ctz", x);
    let (position, none) = (call.binary_with(Add, zeros, 1), call.int(Type::I32, 0));
    let is_zero = call.compare_with(Predicate::Eq, x, 0);
    Some(call.select(is_zero, none, position))
}

pub(crate) fn redundant_signs(call: &mut Call) -> Option<Value> {
    let [x] = call.args();
    let sign = call.builder.binary_with(AShr, x, i128::from(call.ty(x).bits()) - 1);
    let differing = call.binary(Xor, x, sign);
    let zeros = count(call, "clz", differing);
    Some(call.binary_with(Sub, zeros, 1))
}

/// Reverses bytes or bits: swaps the halves, then the halves of those, and so on.
pub(crate) fn reverse(call: &mut Call) -> Option<Value> {
    let [mut x] = call.args();
    let unit = if call.stem().starts_with("bswap") { 8 } else { 1 };
    let mut width = call.ty(x).bits() / 2;
    while width >= unit {
        let low_halves = (u128::MAX / ((1 << width) + 1)) as i128;
        let low = call.binary_with(And, x, low_halves);
        let raised = call.binary_with(Shl, low, width.into());
        let high = call.binary_with(LShr, x, width.into());
        let lowered = call.binary_with(And, high, low_halves);
        x = call.binary(Or, raised, lowered);
        width /= 2;
    }
    Some(x)
}

/// Computes the exact result in two 64-bit words, whatever the three types, and tests whether it fits.
pub(crate) fn overflow(call: &mut Call) -> Option<Value> {
    let (x, x_high) = widen(call, call.args[0], call.is_signed(0));
    let (y, y_high) = widen(call, call.args[1], call.is_signed(1));
    let (low, high) = if call.stem().contains("mul") {
        let carry = call.math("u_mul_hi", &[x, y], Type::I64);
        let (left, right) = (call.binary(Mul, x_high, y), call.binary(Mul, x, y_high));
        let crossed = call.binary(Add, left, right);
        (call.binary(Mul, x, y), call.binary(Add, crossed, carry))
    } else {
        let op = if call.stem().contains("add") { Add } else { Sub };
        let (low, high) = (call.binary(op, x, y), call.binary(op, x_high, y_high));
        let (smaller, larger) = if op == Add { (low, x) } else { (x, y) };
        let carries = call.compare(Predicate::ULt, smaller, larger);
        let carry = call.resize(carries, Type::I64, false);
        (low, call.binary(op, high, carry))
    };
    let stored = call.builder.resize(low, call.pointee(2), false);
    call.write(call.args[2], stored);
    let (kept_low, kept_high) = widen(call, stored, call.is_signed(2));
    let lost =
        [(low, kept_low), (high, kept_high)].map(|(exact, kept)| call.compare(Predicate::Ne, exact, kept));
    let overflows = call.binary(Or, lost[0], lost[1]);
    Some(call.truth(overflows))
}

/// The low and the high word of `x` at 128 bits.
fn widen(call: &mut Call, x: Value, signed: bool) -> (Value, Value) {
    let low = call.resize(x, Type::I64, signed);
    (low, if signed { call.binary_with(AShr, low, 63) } else { call.int(Type::I64, 0) })
}
