//! Conversions and reinterpretations.

use kernc_ir::{Intrinsic, Predicate, Rounding, Type, Value};

use super::Call;

pub(crate) fn convert(call: &mut Call) -> Option<Value> {
    Some(convert_number(call, call.builtin.found.variant.saturate))
}

pub(crate) fn saturating(call: &mut Call) -> Option<Value> {
    Some(convert_number(call, call.result().is_int()))
}

fn convert_number(call: &mut Call, saturate: bool) -> Value {
    let [x] = call.args();
    let (from, to) = (call.ty(x), call.result());
    let (from_signed, to_signed) = (call.is_signed(0), call.builtin.result.is_signed());
    let is_between_integers = !from.is_float() && !to.is_float();
    if saturate && is_between_integers {
        return clamp(call, x, from_signed, to, to_signed);
    }
    let usual = if to.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
    let is_exact = is_between_integers || (to.is_float() && (from == to || from.bits() < to.bits()));
    let rounding = call.builtin.found.variant.rounding;
    if !saturate && (is_exact || rounding.is_none_or(|rounding| rounding == usual)) {
        return call.convert_number(x, from_signed, to, to_signed);
    }
    call.intrinsic(Intrinsic::Convert { from_signed, to_signed, saturate, rounding }, &[x], to)
}

/// Converts between integers, to the nearest value that `to` can hold.
pub(super) fn clamp(call: &mut Call, mut x: Value, from_signed: bool, to: Type, to_signed: bool) -> Value {
    let range = |ty: Type, signed: bool| {
        let limit = 1i128 << (ty.bits() - u32::from(signed));
        (if signed { -limit } else { 0 }, limit - 1)
    };
    let from = call.ty(x);
    let ((from_least, from_most), (least, most)) = (range(from, from_signed), range(to, to_signed));
    let less = if from_signed { Predicate::SLt } else { Predicate::ULt };
    if from_least < least {
        let least = call.int(from, least);
        let is_below = call.compare(less, x, least);
        x = call.select(is_below, least, x);
    }
    if most < from_most {
        let most = call.int(from, most);
        let is_above = call.compare(less, most, x);
        x = call.select(is_above, most, x);
    }
    call.resize(x, to, from_signed)
}

/// `as_type`.
pub(crate) fn reinterpret(call: &mut Call) -> Option<Value> {
    Some(call.builder.reinterpret(call.args[0], call.result()))
}
