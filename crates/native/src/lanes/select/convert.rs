//! Conversions between vectors. Out of range and from NaN, they give what scalar code does.

use kernc_ir::{Conversion, Rounding, Scalar, Type};

use super::vector::{F16, sign_bit};
use super::{Lanes, Selector};
use crate::lanes::is_long;
use crate::lanes::machine::Operand;
use crate::lanes::opcode::{self as x86, Opcode, compare};

/// From here on a `double` counts in ones, so its low bits are an integer's.
const TWO_TO_52: u64 = 0x433 << 52;
/// From here on it counts in steps of 2³².
const TWO_TO_84: u64 = 0x453 << 52;

impl Selector<'_> {
    pub(super) fn convert(
        &mut self,
        conversion: Conversion,
        from: Type,
        to: Type,
        a: Lanes,
    ) -> Option<Lanes> {
        use Conversion::*;
        let is_signed = matches!(conversion, SignExtend | FloatToSigned | SignedToFloat);
        Some(match conversion {
            Bitcast | PtrToInt | IntToPtr | AddressSpace => a,
            Truncate => {
                let narrow = self.narrowed(a, is_long(from));
                self.wrapped(to, [narrow; 2])
            }
            ZeroExtend | SignExtend => {
                let a = match from.scalar {
                    Scalar::Bool if !is_signed => self.shifted(x86::VPSRL[0], a, 31),
                    _ => self.extended(from, is_signed, a),
                };
                match is_long(to) {
                    true => self.widened(if is_signed { x86::VPMOVSXDQ } else { x86::VPMOVZXDQ }, a[0]),
                    false => self.wrapped(to, a),
                }
            }
            FloatResize => self.resized_floats(from, to, a)?,
            FloatToSigned | FloatToUnsigned if is_long(to) => return None,
            FloatToSigned | FloatToUnsigned => {
                let whole = self.floats_to_ints(from, is_signed || to.size() < 4, a)?;
                self.wrapped(to, [whole; 2])
            }
            SignedToFloat | UnsignedToFloat => self.ints_to_floats(from, is_signed, to, a)?,
        })
    }

    pub(super) fn widened(&mut self, opcode: Opcode, a: Operand) -> Lanes {
        let upper = self.upper(a);
        [a, upper].map(|half| self.unary(opcode, half))
    }

    /// The low 32 bits of each lane.
    pub(super) fn narrowed(&mut self, a: Lanes, is_long: bool) -> Operand {
        if is_long { self.dwords_of(a, 0x88) } else { a[0] }
    }

    /// The low or the high 32 bits of each lane, as `picks` tells `vshufps`.
    pub(super) fn dwords_of(&mut self, a: Lanes, picks: u8) -> Operand {
        let mixed = self.vector_with(x86::VSHUFPS, a[0], a[1], picks);
        self.unary_with(x86::VPERMQ, mixed, 0xd8)
    }

    /// Of the low 128 bits of each.
    pub(super) fn joined(&mut self, halves: Lanes) -> Operand {
        self.vector_with(x86::VINSERTI128, halves[0], halves[1], 1)
    }

    /// Eight integers of 16 bits, side by side.
    pub(super) fn packed_words(&mut self, a: Operand) -> Operand {
        let upper = self.upper(a);
        self.vector(x86::VPACKUSDW.short(), a, upper)
    }

    pub(super) fn half_to_single(&mut self, a: Lanes) -> Lanes {
        let words = self.packed_words(a[0]);
        [self.unary(x86::VCVTPH2PS, words); 2]
    }

    pub(super) fn single_to_half(&mut self, a: Lanes) -> Lanes {
        let words = self.extract(x86::VCVTPS2PH, a[0], 0);
        [self.unary(x86::VPMOVZX_TO_DWORDS[1], words); 2]
    }

    fn resized_floats(&mut self, from: Type, to: Type, a: Lanes) -> Option<Lanes> {
        Some(match (from.scalar, to.scalar) {
            _ if from == to => a,
            (Scalar::F16, _) => {
                let single = self.half_to_single(a);
                self.resized_floats(Type::F32, to, single)?
            }
            (Scalar::F32, Scalar::F16) => self.single_to_half(a),
            (Scalar::F32, _) => self.widened(x86::VCVTPS2PD, a[0]),
            (_, Scalar::F32) => {
                let halves = self.each(a, |this, half| this.unary(x86::VCVTPD2PS, half));
                [self.joined(halves); 2]
            }
            _ => return None,
        })
    }

    fn ints_to_floats(&mut self, from: Type, is_signed: bool, to: Type, a: Lanes) -> Option<Lanes> {
        let a = self.extended(from, is_signed, a);
        let fits_signed = is_signed || from.size() < 4;
        match (is_long(from), to.scalar) {
            (true, Scalar::F64) => Some(self.longs_to_doubles(is_signed, a)),
            (true, _) => None,
            (false, Scalar::F16) => {
                let single = self.ints_to_floats(Type::I32, fits_signed, Type::F32, a)?;
                Some(self.single_to_half(single))
            }
            (false, Scalar::F32) if fits_signed => Some([self.unary(x86::VCVTDQ2PS, a[0]); 2]),
            (false, _) => {
                let exact = self.ints_to_doubles(fits_signed, a[0]);
                self.resized_floats(Type::F64, to, exact)
            }
        }
    }

    fn ints_to_doubles(&mut self, is_signed: bool, a: Operand) -> Lanes {
        if is_signed {
            return self.widened(x86::VCVTDQ2PD, a);
        }
        let long = self.widened(x86::VPMOVZXDQ, a);
        let raised = self.with_bits(x86::VPOR, Type::F64, long, TWO_TO_52);
        self.with_bits(x86::VSUBPS.double(true), Type::F64, raised, TWO_TO_52)
    }

    /// Converts each half of the bits exactly, so that only their sum rounds.
    fn longs_to_doubles(&mut self, is_signed: bool, a: Lanes) -> Lanes {
        let bias = if is_signed { sign_bit(Type::I32) } else { 0 };
        let exponent = self.splat(TWO_TO_52, true);
        let low = self.each(a, |this, half| this.vector_with(x86::VPBLENDD, half, exponent, 0xaa));
        let high = self.shifted(x86::VPSRL[1], a, 32);
        let high = self.with_bits(x86::VPXOR, Type::F64, high, TWO_TO_84 | bias);
        // The bit 20 stands for the 2⁵² in `low`.
        let high = self.with_bits(x86::VSUBPS.double(true), Type::F64, high, TWO_TO_84 | bias | 1 << 20);
        self.both(x86::VADDPS.double(true), high, low)
    }

    /// To 32 bits, with saturation.
    fn floats_to_ints(&mut self, from: Type, is_signed: bool, a: Lanes) -> Option<Operand> {
        let wide = if is_signed && from != Type::F64 { Type::F32 } else { Type::F64 };
        let a = self.resized_floats(from, wide, a)?;
        let is_number = self.compare_floats(compare::ORDERED, is_long(wide), a, a);
        let a = self.both(x86::VANDPS, a, is_number);
        if wide == Type::F32 {
            // What is out of range becomes the least integer, whose bits are the opposite of the greatest's.
            let limit = self.splat((-(i32::MIN as f32)).to_bits().into(), false);
            let [is_large, _] = self.compare_floats(compare::LESS_OR_EQUAL, false, [limit; 2], a);
            let whole = self.unary(x86::VCVTTPS2DQ, a[0]);
            return Some(self.vector(x86::VPXOR, whole, is_large));
        }
        let max = if is_signed { f64::from(i32::MAX) } else { f64::from(u32::MAX) };
        let mut a = self.with_bits(x86::VMINPS.double(true), wide, a, max.to_bits());
        if !is_signed {
            a = self.with_bits(x86::VMAXPS.double(true), wide, a, 0);
        }
        Some(self.doubles_to_ints(is_signed, a))
    }

    /// For those that are in range.
    fn doubles_to_ints(&mut self, is_signed: bool, a: Lanes) -> Operand {
        if is_signed {
            let halves = self.each(a, |this, half| this.unary(x86::VCVTTPD2DQ, half));
            return self.joined(halves);
        }
        let whole = self.rounded(Type::F64, Rounding::TowardZero, a);
        let raised = self.with_bits(x86::VADDPS.double(true), Type::F64, whole, TWO_TO_52);
        self.narrowed(raised, true)
    }

    /// Of 32-bit integers. A `double` is too precise for its rounding to reach the next integer.
    pub(super) fn quotient(&mut self, is_signed: bool, a: Lanes, b: Lanes) -> Lanes {
        let [a, b] = [a, b].map(|it| self.ints_to_doubles(is_signed, it[0]));
        let quotient = self.both(x86::VDIVPS.double(true), a, b);
        [self.doubles_to_ints(is_signed, quotient); 2]
    }

    pub(super) fn rounded(&mut self, ty: Type, rounding: Rounding, a: Lanes) -> Lanes {
        let mode = match rounding {
            Rounding::NearestEven => 0,
            Rounding::Down => 1,
            Rounding::Up => 2,
            Rounding::TowardZero => 3,
        };
        self.each(a, |this, half| this.unary_with(x86::VROUND[usize::from(is_long(ty))], half, mode))
    }

    pub(super) fn round_to_int(
        &mut self,
        from: Type,
        to: Type,
        is_signed: bool,
        rounding: Option<Rounding>,
        a: Lanes,
    ) -> Option<Lanes> {
        if from == F16 || to != Type::I32 {
            return None;
        }
        let whole = rounding.map_or(a, |rounding| self.rounded(from, rounding, a));
        Some([self.floats_to_ints(from, is_signed, whole)?; 2])
    }
}
