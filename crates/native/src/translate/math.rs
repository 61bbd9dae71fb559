//! The scalar functions of the OpenCL.std set: as instructions where x86 has some, else from libm.

use std::f64::consts::PI;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use kernc_ir::{Scalar, Type};

use super::memory::PLAIN;
use super::{F16, F80, Result, Translator, Values, value_type};

/// Those that libm has under the same name, with the same parameters.
const LIBM: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb modf \
    nextafter pow remainder remquo rint round sin sinh sqrt tan tanh tgamma trunc";

/// The function that serves for one that may be less exact.
pub fn exact_name(name: &str) -> &str {
    name.strip_prefix("native_").or(name.strip_prefix("half_")).unwrap_or(name)
}

impl Translator<'_> {
    /// `types` are those of `args`, and `result` is the result's.
    pub(super) fn math(&mut self, name: &str, types: &[Type], args: &[Value], result: Type) -> Result<Value> {
        let exact = exact_name(name);
        let value = match types.first() {
            Some(&ty) if ty.is_int() && types.iter().all(|&other| other == ty) => self.int_math(exact, args),
            Some(&F16) => self.half_math(exact, types, args, result),
            Some(ty) if ty.is_float() => self.float_math(exact, types, args, result),
            _ => None,
        };
        value.ok_or_else(|| format!("the built-in function '{name}' is not supported in x86-64 code"))
    }

    fn int_math(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let ty = self.type_of(args[0]);
        let signed = name.starts_with("s_");
        let less = if signed { IntCC::SignedLessThan } else { IntCC::UnsignedLessThan };
        Some(match (name, args) {
            ("clz", &[x]) => self.ins().clz(x),
            ("ctz", &[x]) => self.ins().ctz(x),
            ("popcount", &[x]) => self.ins().popcnt(x),
            ("rotate", &[x, count]) => self.ins().rotl(x, count),
            ("s_abs", &[x]) => self.ins().iabs(x),
            ("u_abs", &[x]) => x,
            ("s_min" | "u_min", &[x, y]) => {
                let is_less = self.ins().icmp(less, x, y);
                self.ins().select(is_less, x, y)
            }
            ("s_max" | "u_max", &[x, y]) => {
                let is_less = self.ins().icmp(less, x, y);
                self.ins().select(is_less, y, x)
            }
            ("s_mul24" | "u_mul24", &[x, y]) => self.ins().imul(x, y),
            ("s_mul_hi", &[x, y]) if ty != types::I128 => self.ins().smulhi(x, y),
            ("u_mul_hi", &[x, y]) if ty != types::I128 => self.ins().umulhi(x, y),
            _ => return None,
        })
    }

    /// Computes with `double`s, which hold even the product inside `fma` exactly.
    fn half_math(&mut self, name: &str, types: &[Type], args: &[Value], result: Type) -> Option<Value> {
        if name == "nextafter" || types.iter().any(|ty| ty.address_space().is_some()) {
            return None;
        }
        let widen = |ty| if ty == F16 { Type::F64 } else { ty };
        let args: Values =
            types.iter().zip(args).map(|(&ty, &x)| self.resize_float(ty, widen(ty), x)).collect();
        let types: Vec<Type> = types.iter().copied().map(widen).collect();
        let value = self.float_math(name, &types, &args, widen(result))?;
        Some(self.resize_float(widen(result), result, value))
    }

    fn float_math(&mut self, name: &str, types: &[Type], args: &[Value], result: Type) -> Option<Value> {
        let ty = types[0];
        if ty != F80
            && let Some(value) = self.inline_float_math(name, ty, args)
        {
            return Some(value);
        }
        let suffix = match ty.scalar {
            Scalar::F32 => "f",
            Scalar::F64 => "",
            _ => "l",
        };
        let args: Vec<_> = types.iter().copied().zip(args.iter().copied()).collect();
        let symbol = match (name, &args[..]) {
            // The sine is the result, and the cosine goes through the pointer.
            ("sincos", &[x, cosine]) => {
                let sine = self.temporary(ty.size(), ty.size());
                self.call_for_effect(&format!("sincos{suffix}"), &[x, (Type::PTR, sine), cosine]);
                return Some(self.ins().load(value_type(ty), PLAIN, sine, 0));
            }
            ("lgamma_r", _) => format!("lgamma{suffix}_r"),
            ("powr", _) => format!("pow{suffix}"),
            _ => format!("{}{suffix}", LIBM.split(' ').find(|&known| known == name)?),
        };
        Some(self.call_function(&symbol, &args, result))
    }

    fn inline_float_math(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        Some(match (name, args) {
            ("sqrt", &[x]) => self.ins().sqrt(x),
            ("fabs", &[x]) => self.ins().fabs(x),
            ("floor", &[x]) => self.ins().floor(x),
            ("ceil", &[x]) => self.ins().ceil(x),
            ("trunc", &[x]) => self.ins().trunc(x),
            ("rint", &[x]) => self.ins().nearest(x),
            ("copysign", &[x, y]) => self.ins().fcopysign(x, y),
            ("divide", &[x, y]) => self.ins().fdiv(x, y),
            ("recip" | "rsqrt", &[x]) => {
                let divisor = if name == "rsqrt" { self.ins().sqrt(x) } else { x };
                let one = self.float(ty, 1.0);
                self.ins().fdiv(one, divisor)
            }
            ("mad", &[x, y, z]) => {
                let product = self.ins().fmul(x, y);
                self.ins().fadd(product, z)
            }
            ("fmin" | "fmax", &[x, y]) => {
                // This shape is one `minsd` or `maxsd`, and gives `x` if either is NaN.
                let (low, high) = if name == "fmin" { (y, x) } else { (x, y) };
                let take_y = self.ins().fcmp(FloatCC::LessThan, low, high);
                let best = self.ins().select(take_y, y, x);
                let x_is_nan = self.ins().fcmp(FloatCC::Unordered, x, x);
                self.ins().select(x_is_nan, y, best)
            }
            ("sinpi" | "cospi", &[x]) => {
                let x = self.resize_float(ty, Type::F64, x);
                let result = self.sine_of_half_turns(x, name == "cospi");
                self.resize_float(Type::F64, ty, result)
            }
            _ => return None,
        })
    }

    /// `sinpi` or `cospi`, which glibc lacks before 2.41. Whole half turns come off exactly first.
    fn sine_of_half_turns(&mut self, x: Value, cosine: bool) -> Value {
        let [zero, half, one, pi] = [0.0, 0.5, 1.0, PI].map(|number| self.float(Type::F64, number));
        let magnitude = self.ins().fabs(x);
        let whole = self.ins().nearest(magnitude);
        let mut rest = self.ins().fsub(magnitude, whole);
        if cosine {
            let distance = self.ins().fabs(rest);
            rest = self.ins().fsub(half, distance);
        }
        let angle = self.ins().fmul(rest, pi);
        let sine = self.call_function("sin", &[(Type::F64, angle)], Type::F64);

        let turns = self.ins().fmul(whole, half);
        let whole_turns = self.ins().floor(turns);
        let is_even = self.ins().fcmp(FloatCC::Equal, turns, whole_turns);
        // Unlike negation, this leaves zero positive.
        let opposite = self.ins().fsub(zero, sine);
        let result = self.ins().select(is_even, sine, opposite);
        if cosine {
            return result;
        }
        let sign = self.ins().fcopysign(one, x);
        self.ins().fmul(result, sign)
    }
}
