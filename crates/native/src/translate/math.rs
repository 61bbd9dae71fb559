//! The math operations of C and CUDA: as instructions where x86 has some, else from libm.

use std::f64::consts::PI;

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use kernc_ir::Type;

use super::{Result, Translator};

/// Those that libm has under the same name, with the same parameters.
const LIBM: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb modf \
    nextafter pow remainder remquo rint round sin sinh sqrt tan tanh tgamma trunc";

/// The function that serves for one that may be less exact.
pub fn exact_name(name: &str) -> &str {
    name.strip_prefix("native_").unwrap_or(name)
}

impl Translator<'_> {
    /// `types` are those of `args`, and `result` is the result's.
    pub(super) fn math(&mut self, name: &str, types: &[Type], args: &[Value], result: Type) -> Result<Value> {
        let exact = exact_name(name);
        let value = match types.first() {
            Some(&ty) if ty.is_int() && types.iter().all(|&other| other == ty) => self.int_math(exact, args),
            Some(&(Type::F32 | Type::F64)) => self.float_math(exact, types, args, result),
            _ => None,
        };
        value.ok_or_else(|| format!("the built-in function '{name}' is not supported in x86-64 code"))
    }

    fn int_math(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let is_wide = self.type_of(args[0]) == types::I128;
        Some(match (name, args) {
            ("clz", &[x]) => self.ins().clz(x),
            ("ctz", &[x]) => self.ins().ctz(x),
            ("popcount", &[x]) => self.ins().popcnt(x),
            ("s_abs", &[x]) => self.ins().iabs(x),
            ("s_mul_hi", &[x, y]) if !is_wide => self.ins().smulhi(x, y),
            ("u_mul_hi", &[x, y]) if !is_wide => self.ins().umulhi(x, y),
            _ => return None,
        })
    }

    fn float_math(&mut self, name: &str, types: &[Type], args: &[Value], result: Type) -> Option<Value> {
        self.inline_float_math(name, types[0], args).or_else(|| {
            let stem = LIBM.split(' ').find(|&known| known == name)?;
            let suffix = if types[0] == Type::F32 { "f" } else { "" };
            let args: Vec<_> = types.iter().copied().zip(args.iter().copied()).collect();
            Some(self.call_function(&format!("{stem}{suffix}"), &args, result))
        })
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
            ("recip" | "rsqrt", &[x]) => {
                let divisor = if name == "rsqrt" { self.ins().sqrt(x) } else { x };
                let one = self.float(ty, 1.0);
                self.ins().fdiv(one, divisor)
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
