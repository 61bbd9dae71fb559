//! What the instructions on integers and bits compute.

use super::decode::Semantics;
use super::modifiers::Modifiers;
use super::{Class, Scalar, Type};

/// The whole value, whether it was extended with a sign or without.
pub fn wide(ty: Type, value: u64) -> i128 {
    if ty.class == Class::Signed { (value as i64).into() } else { value.into() }
}

pub fn saturate(ty: Type, value: i128) -> u64 {
    let least = if ty.class == Class::Signed { -1 << (ty.bits - 1) } else { 0 };
    value.clamp(least, least + (1 << ty.bits) - 1) as u64
}

fn low_bits(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

pub fn product(ty: Type, is_high: bool, a: u64, b: u64) -> u64 {
    if is_high { (wide(ty, a).wrapping_mul(wide(ty, b)) >> ty.bits) as u64 } else { a.wrapping_mul(b) }
}

pub fn comparison(relation: &str, ty: Type) -> Option<Scalar> {
    let [less, equal, greater] = match relation {
        "eq" => [0, 1, 0],
        "ne" => [1, 0, 1],
        "lt" | "lo" => [1, 0, 0],
        "le" | "ls" => [1, 1, 0],
        "gt" | "hi" => [0, 0, 1],
        "ge" | "hs" => [0, 1, 1],
        _ => return None,
    };
    Some(Box::new(move |a, b, _, _| {
        [less, equal, greater][(wide(ty, a).cmp(&wide(ty, b)) as i8 + 1) as usize]
    }))
}

/// The new value in memory, from the old one and the operands.
pub fn atomic(modifiers: &mut Modifiers, ty: Type) -> Option<Scalar> {
    Some(match modifiers.pick(&["exch", "cas", "inc", "dec", "add", "min", "max", "and", "or", "xor"])? {
        "exch" => Box::new(|_, new, _, _| new),
        "cas" => Box::new(|old, expected, new, _| if old == expected { new } else { old }),
        "inc" => Box::new(|old, limit, _, _| if old >= limit { 0 } else { old + 1 }),
        "dec" => Box::new(|old, limit, _, _| if old == 0 || old > limit { limit } else { old - 1 }),
        name => semantics(name, modifiers, ty)?.function,
    })
}

pub fn semantics(name: &str, modifiers: &mut Modifiers, ty: Type) -> Option<Semantics> {
    let (bits, is_signed) = (u64::from(ty.bits), ty.class == Class::Signed);
    let mut from = [ty; 4];
    let mut to = ty;
    let function: Scalar = match name {
        "add" if modifiers.take("sat") => Box::new(move |a, b, _, _| saturate(ty, wide(ty, a) + wide(ty, b))),
        "sub" if modifiers.take("sat") => Box::new(move |a, b, _, _| saturate(ty, wide(ty, a) - wide(ty, b))),
        "add" => Box::new(|a, b, _, _| a.wrapping_add(b)),
        "sub" => Box::new(|a, b, _, _| a.wrapping_sub(b)),
        // A missing addend is 0.
        "mul" | "mad" => {
            let part = modifiers.pick(&["lo", "hi", "wide"])?;
            if part == "wide" {
                to.bits *= 2;
                from[2] = to;
            }
            let is_high = part == "hi";
            Box::new(move |a, b, c, _| product(ty, is_high, a, b).wrapping_add(c))
        }
        "mul24" | "mad24" => {
            let shift = if modifiers.pick(&["lo", "hi"])? == "hi" { 16 } else { 0 };
            from[..2].fill(Type { bits: 24, ..ty });
            Box::new(move |a, b, c, _| (a.wrapping_mul(b) >> shift).wrapping_add(c))
        }
        "sad" => Box::new(move |a, b, c, _| (wide(ty, a).abs_diff(wide(ty, b)) as u64).wrapping_add(c)),
        // Dividing by zero gives an unspecified value, and no fault.
        "div" => Box::new(move |a, b, _, _| wide(ty, a).checked_div(wide(ty, b)).unwrap_or(-1) as u64),
        "rem" => Box::new(move |a, b, _, _| wide(ty, a).checked_rem(wide(ty, b)).unwrap_or(-1) as u64),
        "abs" => Box::new(|a, _, _, _| (a as i64).unsigned_abs()),
        "neg" => Box::new(|a, _, _, _| a.wrapping_neg()),
        "min" => Box::new(move |a, b, _, _| wide(ty, a).min(wide(ty, b)) as u64),
        "max" => Box::new(move |a, b, _, _| wide(ty, a).max(wide(ty, b)) as u64),
        "and" => Box::new(|a, b, _, _| a & b),
        "or" => Box::new(|a, b, _, _| a | b),
        "xor" => Box::new(|a, b, _, _| a ^ b),
        "not" => Box::new(|a, _, _, _| !a),
        "cnot" => Box::new(|a, _, _, _| (a == 0).into()),
        "lop3" => Box::new(|a, b, c, table| {
            let pick = |value: u64, bit: u64| if bit == 0 { !value } else { value };
            let terms = (0..8).filter(|term| table >> term & 1 == 1);
            terms.fold(0, |all, term| all | pick(a, term & 4) & pick(b, term & 2) & pick(c, term & 1))
        }),
        "shl" | "shr" => {
            from[1] = Type::U32;
            match name {
                "shl" => Box::new(|a, count, _, _| (u128::from(a) << count.min(64)) as u64),
                _ => Box::new(move |a, count, _, _| (wide(ty, a) >> count.min(64)) as u64),
            }
        }
        "shf" => {
            let is_left = modifiers.pick(&["l", "r"])? == "l";
            let wraps = modifiers.pick(&["wrap", "clamp"])? == "wrap";
            Box::new(move |low, high, count, _| {
                let (both, count) = (high << 32 | low, if wraps { count % 32 } else { count.min(32) });
                if is_left { both << count >> 32 } else { both >> count }
            })
        }
        "popc" => Box::new(|a, _, _, _| a.count_ones().into()),
        "clz" => Box::new(move |a, _, _, _| u64::from(a.leading_zeros()) + bits - 64),
        "brev" => Box::new(move |a, _, _, _| a.reverse_bits() >> (64 - bits)),
        "bfind" => {
            let gives_shift = modifiers.take("shiftamt");
            Box::new(move |a, _, _, _| {
                let top = (if wide(ty, a) < 0 { !a } else { a }).checked_ilog2().map(u64::from);
                top.map_or(u64::MAX, |top| if gives_shift { bits - 1 - top } else { top })
            })
        }
        "fns" => Box::new(|mask, base, offset, _| {
            let (base, offset) = (base % 32, offset as i32);
            let bits = (0..32).map(|step| base.wrapping_add((step * offset.signum()) as u64));
            let mut found = bits.filter(|&bit| bit < 32 && mask >> bit & 1 == 1);
            found.nth(offset.unsigned_abs().saturating_sub(1) as usize).unwrap_or(u64::MAX)
        }),
        "bfe" => {
            from[1..].fill(Type::unsigned(8));
            Box::new(move |a, start, length, _| {
                let field = (wide(ty, a) >> start.min(64)) as u64 & low_bits(length);
                let is_negative = is_signed && length > 0 && a >> (start + length - 1).min(bits - 1) & 1 == 1;
                if is_negative { field | !low_bits(length) } else { field }
            })
        }
        "bfi" => {
            from[2..].fill(Type::unsigned(8));
            Box::new(|field, base, start, length| {
                let shifted = |value: u64| value.unbounded_shl(start as u32);
                base & !shifted(low_bits(length)) | shifted(field & low_bits(length))
            })
        }
        "prmt" => Box::new(|low, high, selectors, _| {
            (0..4).fold(0, |all, place| {
                let selector = selectors >> (4 * place);
                let byte = ((high << 32 | low) >> (8 * (selector & 7))) as i8;
                all | u64::from(if selector & 8 == 0 { byte } else { byte >> 7 } as u8) << (8 * place)
            })
        }),
        "dp4a" | "dp2a" => {
            let (count, second) = (if name == "dp4a" { 4 } else { 2 }, *modifiers.types.get(1)?);
            let skipped = if modifiers.pick(&["lo", "hi"]) == Some("hi") { 16 } else { 0 };
            let (left, right) =
                (Type { bits: 32 / count, ..ty }.extender(), Type { bits: 8, ..second }.extender());
            Box::new(move |a, b, c, _| {
                let term =
                    |index| left(a >> (32 / count * index)).wrapping_mul(right(b >> (skipped + 8 * index)));
                (0..count).map(term).fold(c, u64::wrapping_add)
            })
        }
        _ => return None,
    };
    (!ty.is_pair).then_some(Semantics { to, from, function })
}
