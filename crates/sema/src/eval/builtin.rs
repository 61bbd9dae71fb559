//! Builtin functions on constants, and the C library's functions that GCC treats as those.

use kernc_intern::Symbol;

use super::math::{self, Typed};
use super::memory::Pointer;
use super::{Evaluator, Frame, Outcome, Value, refuse};
use crate::decls::function_naming;
use crate::model::*;

const UNKNOWN: &str = "it calls a builtin that cannot be evaluated with these arguments";

fn integer_function(name: &str, args: &[Typed]) -> Option<i128> {
    let &[(bits, ty)] = args else { return None };
    let (value, unused) = (ty.wrap(bits as i128), 128 - ty.size() as u32 * 8);
    Some(match name {
        _ if ty.is_float() => return None,
        "abs" | "labs" | "llabs" if ty.wrap(value.wrapping_abs()) >= 0 => value.abs(),
        "bitreverse8" | "bitreverse16" | "bitreverse32" | "bitreverse64" => {
            (bits.reverse_bits() >> unused) as i128
        }
        "bswap16" | "bswap32" | "bswap64" | "bswap128" => (bits.swap_bytes() >> unused) as i128,
        "clrsb" => ((value ^ value >> 127).leading_zeros() - unused - 1).into(),
        "clz" if bits != 0 => (bits.leading_zeros() - unused).into(),
        "ctz" if bits != 0 => bits.trailing_zeros().into(),
        "ffs" => if bits == 0 { 0 } else { bits.trailing_zeros() + 1 }.into(),
        "parity" => (bits.count_ones() & 1).into(),
        "popcount" => bits.count_ones().into(),
        _ => return None,
    })
}

impl<'a> Evaluator<'a, '_> {
    /// The name of a function of the system's headers, if there is a builtin of that name too.
    pub(super) fn library_name(&self, function: Function) -> Option<&'static str> {
        let entity = Some(function.entity())
            .filter(|entity| !entity.source.item.is_user() && entity.args.is_none())?;
        let naming = function_naming(self.cx.db, function);
        let (Name::Identifier(name), true) =
            (naming.name, naming.parent == Parent::Namespace(Namespace::global()))
        else {
            return None;
        };
        kernc_builtins::exists(Symbol::new(&format!("__builtin_{name}")), entity.dialect())
            .then(|| name.as_str())
    }

    /// `name` lacks its `__builtin_`.
    pub(super) fn builtin(
        &mut self,
        frame: &mut Frame<'a>,
        name: &str,
        args: &[ExprId],
        result: Ty,
    ) -> Outcome<Value> {
        if args.iter().any(|&arg| frame.body[arg].ty.is_aggregate()) {
            return refuse(UNKNOWN);
        }
        let mut values = args.iter().map(|&arg| self.value(frame, arg)).collect::<Outcome<Vec<_>>>()?;
        let (body, result) = (frame.body, self.number(result));
        let typed = |(value, &arg): (&Value, &ExprId)| Ok((value.bits()?, self.number(body[arg].ty)));
        match (name, &values[..]) {
            ("expect" | "expect_with_probability" | "assume_aligned" | "assume" | "prefetch", [_, ..]) => {
                Ok(values.swap_remove(0))
            }
            (_, [_, _, destination]) if name.ends_with("_overflow") => {
                let operands = values[..2].iter().zip(args).map(typed).collect::<Outcome<Vec<_>>>()?;
                let ty = body[args[2]].ty.pointee().unwrap_or_default();
                self.checked_arithmetic(name, [operands[0], operands[1]], destination.pointer()?, ty)
            }
            _ if name.starts_with("str") || name.starts_with("mem") => self.string_function(name, &values),
            _ => {
                let args = values.iter().zip(args).map(typed).collect::<Outcome<Vec<_>>>()?;
                let mut stems =
                    ["", "f", "l", "ll"].into_iter().filter_map(|suffix| name.strip_suffix(suffix));
                let call = |stem| {
                    integer_function(stem, &args)
                        .map(|value| result.bits(value))
                        .or_else(|| math::call(stem, &args, result))
                };
                stems.find_map(call).map_or_else(|| refuse(UNKNOWN), |bits| Ok(Value::Scalar(bits)))
            }
        }
    }

    /// Stores the wrapped result, and gives whether that differs from the exact one.
    fn checked_arithmetic(
        &mut self,
        name: &str,
        operands: [Typed; 2],
        at: Pointer,
        ty: Ty,
    ) -> Outcome<Value> {
        let [a, b] = operands.map(|(bits, ty)| ty.wrap(bits as i128));
        let (exact, is_lost) = match name {
            _ if name.contains("add") => a.overflowing_add(b),
            _ if name.contains("sub") => a.overflowing_sub(b),
            _ => a.overflowing_mul(b),
        };
        let number = self.number(ty);
        self.write(at.into(), ty, Value::Scalar(number.bits(exact)))?;
        Ok(Value::Scalar((is_lost || number.wrap(exact) != exact).into()))
    }

    fn byte(&mut self, text: Pointer, index: u64) -> Outcome<u8> {
        self.step()?;
        let ty = Ty::from(Arithmetic::UChar).qualified(Qualifiers::CONST);
        Ok(self.read(text.plus(index).into(), ty)?.bits()? as u8)
    }

    fn string_function(&mut self, name: &str, args: &[Value]) -> Outcome<Value> {
        let Some(text) = args.first() else { return refuse(UNKNOWN) };
        let (text, ends_at_zero) = (text.pointer()?, name.starts_with("str"));
        let limit = args.get(2).map_or(Ok(u128::MAX), Value::bits)? as u64;
        let mut found = Value::Scalar(0);
        if !matches!(name, "strlen" | "strcmp" | "strncmp" | "memcmp" | "strchr" | "strrchr" | "memchr") {
            return refuse(UNKNOWN);
        }
        for index in 0..limit {
            let byte = self.byte(text, index)?;
            match args.get(1) {
                None => found = Value::Scalar(index.into()),
                Some(other) if name.ends_with("cmp") => {
                    let order = byte.cmp(&self.byte(other.pointer()?, index)?);
                    if order.is_ne() {
                        return Ok(Value::Scalar(Arithmetic::Int.bits(order as i128)));
                    }
                }
                Some(wanted) if byte == wanted.bits()? as u8 => {
                    found = Value::Pointer(text.plus(index));
                    if name != "strrchr" {
                        break;
                    }
                }
                Some(_) => {}
            }
            if byte == 0 && ends_at_zero {
                break;
            }
        }
        Ok(found)
    }
}
