//! The math operations that take a few vector instructions.

use kernc_ir::{BinaryOp, Rounding, Scalar, Type};

use super::vector::sign_bit;
use super::{Lanes, Selector};
use crate::lanes::is_long;
use crate::lanes::opcode::{self as x86, compare};

impl Selector<'_> {
    /// `ty` is that of the first argument, and of the result.
    pub(super) fn math(&mut self, name: &str, ty: Type, args: [Lanes; 3]) -> Option<Lanes> {
        let name = crate::translate::exact_name(name);
        match ty.scalar {
            Scalar::F32 | Scalar::F64 => self.float_math(name, ty, args),
            _ if ty.is_int() => self.int_math(name, ty, args),
            _ => None,
        }
    }

    fn float_math(&mut self, name: &str, ty: Type, [x, y, z]: [Lanes; 3]) -> Option<Lanes> {
        let is_long = is_long(ty);
        Some(match name {
            "sqrt" => self.each(x, |this, half| this.unary(x86::VSQRTPS.double(is_long), half)),
            "fabs" => self.with_bits(x86::VANDPS, ty, x, sign_bit(ty) - 1),
            "floor" => self.rounded(ty, Rounding::Down, x),
            "ceil" => self.rounded(ty, Rounding::Up, x),
            "trunc" => self.rounded(ty, Rounding::TowardZero, x),
            "rint" => self.rounded(ty, Rounding::NearestEven, x),
            "round" => {
                // With a whole half, the sum could round up to the next integer.
                let almost_half = if is_long { 0.5_f64.to_bits() } else { 0.5_f32.to_bits().into() } - 1;
                let almost_half = self.splat(almost_half, is_long);
                let step = self.float_math("copysign", ty, [[almost_half; 2], x, x])?;
                let sum = self.binary(BinaryOp::FAdd, ty, x, step)?;
                self.rounded(ty, Rounding::TowardZero, sum)
            }
            "copysign" => {
                let magnitude = self.float_math("fabs", ty, [x; 3])?;
                let sign = self.with_bits(x86::VANDPS, ty, y, sign_bit(ty));
                self.both(x86::VORPS, magnitude, sign)
            }
            "recip" | "rsqrt" => {
                let divisor = if name == "rsqrt" { self.float_math("sqrt", ty, [x; 3])? } else { x };
                let one = self.splat(if is_long { 1_f64.to_bits() } else { 1_f32.to_bits().into() }, is_long);
                self.binary(BinaryOp::FDiv, ty, [one; 2], divisor)?
            }
            "fma" => self.halves(&[x, y, z], |this, half| {
                let (factor, sum) = (this.vector_reg(x[half]), this.copy(z[half], true));
                this.plain(x86::VFMADD231.wide(is_long), Some(sum), Some(factor), y[half], 0);
                sum.into()
            }),
            "fmin" | "fmax" => {
                // It gives its second operand if either is NaN.
                let opcode = if name == "fmin" { x86::VMINPS } else { x86::VMAXPS };
                let best = self.both(opcode.double(is_long), y, x);
                let is_nan = self.compare_floats(compare::UNORDERED, is_long, x, x);
                self.halves(&[best], |this, half| this.pick(is_long, is_nan[half], y[half], best[half]))
            }
            _ => return None,
        })
    }

    fn int_math(&mut self, name: &str, ty: Type, [x, y, _]: [Lanes; 3]) -> Option<Lanes> {
        let is_signed = name.starts_with("s_");
        Some(match (name, ty.scalar) {
            ("s_mul_hi" | "u_mul_hi", Scalar::I32) => {
                let opcode = if is_signed { x86::VPMULDQ } else { x86::VPMULUDQ };
                let [x_odd, y_odd] = [x, y].map(|it| self.shifted(x86::VPSRL[1], it, 32));
                let (even, odd) = (self.both(opcode, x, y), self.both(opcode, x_odd, y_odd));
                let even = self.shifted(x86::VPSRL[1], even, 32);
                [self.vector_with(x86::VPBLENDD, even[0], odd[0], 0xaa); 2]
            }
            ("popcount", _) => self.popcount(ty, x),
            ("ctz", _) => {
                let ones = self.splat(ty.mask() as u64, is_long(ty));
                let lower = self.binary(BinaryOp::Add, ty, x, [ones; 2])?;
                let trailing = self.both(x86::VPANDN, x, lower);
                self.popcount(ty, trailing)
            }
            ("clz", _) => {
                let smeared = (0..ty.bits().ilog2()).fold(x, |bits, step| {
                    let lower = self.shifted(x86::VPSRL[usize::from(is_long(ty))], bits, 1 << step);
                    self.both(x86::VPOR, bits, lower)
                });
                let leading = self.with_bits(x86::VPXOR, ty, smeared, ty.mask() as u64);
                self.popcount(ty, leading)
            }
            _ => return None,
        })
    }

    /// Looks up the count of each four bits, and adds those of a lane.
    fn popcount(&mut self, ty: Type, x: Lanes) -> Lanes {
        let table = self.pooled(std::array::from_fn(|index| (index % 16).count_ones() as u8));
        let high = self.shifted(x86::VPSRL[0], x, 4);
        let [low, high] = [x, high].map(|bits| {
            let nibbles = self.with_bits(x86::VPAND, Type::I32, bits, 0x0f0f_0f0f);
            self.both(x86::VPSHUFB, [table; 2], nibbles)
        });
        let bytes = self.both(x86::VPADD[0], low, high);
        if is_long(ty) {
            return self.with_bits(x86::VPSADBW, ty, bytes, 0);
        }
        let sums = self.with_bits(x86::VPMULLD, ty, bytes, 0x0101_0101);
        self.shifted(x86::VPSRL[0], sums, 24)
    }
}
