//! Conversions between `half` and `float`, without branches or calls. Kernels convert at every
//! operation on a half, and x86-64-v2 has no instruction for it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::Translator;

/// The digits that a `float` has beyond a half's.
const EXTRA_DIGITS: i64 = 13;
/// The difference between the biases, in a `float`'s exponent field.
const REBIAS: i64 = (127 - 15) << 23;
/// The least normal half, as a `float`.
const LEAST_NORMAL: i64 = REBIAS + (1 << 23);
/// The last digit of 0.5 as a `float` is worth as much as the least half.
const ONE_HALF: i64 = 0x3f00_0000;

impl Translator<'_> {
    pub(super) fn widen_half(&mut self, half: Value) -> Value {
        let bits = self.ins().sextend(types::I32, half);
        let sign = self.masked(bits, 0x8000_0000);
        let size = self.masked(bits, 0x7fff);
        let digits = self.int(types::I32, EXTRA_DIGITS.into());
        let shifted = self.ins().ishl(size, digits);
        let normal = self.plus(shifted, REBIAS);
        let special = self.plus(shifted, 2 * REBIAS);
        let offset = self.plus(size, ONE_HALF);
        let subnormal = self.plus_as_float(offset, -0.5);
        let finite = self.if_below(size, 0x400, subnormal, normal);
        let size = self.if_below(size, 0x7c00, finite, special);
        let bits = self.ins().bor(size, sign);
        self.reinterpret(bits, types::F32)
    }

    /// Rounds to nearest, and a tie to even.
    pub(super) fn narrow_to_half(&mut self, single: Value) -> Value {
        let bits = self.reinterpret(single, types::I32);
        let size = self.masked(bits, 0x7fff_ffff);
        let digits = self.int(types::I32, EXTRA_DIGITS.into());
        let kept = self.ins().ushr(size, digits);
        let is_odd = self.masked(kept, 1);
        let biased = self.plus(size, (1 << (EXTRA_DIGITS - 1)) - 1 - REBIAS);
        let biased = self.ins().iadd(biased, is_odd);
        let rounded = self.ins().ushr(biased, digits);
        let infinity = self.int(types::I32, 0x7c00);
        let normal = self.ins().umin(rounded, infinity);
        // Only the low 16 bits count, and in those 0.5 has none.
        let subnormal = self.plus_as_float(size, 0.5);
        let number = self.if_below(size, LEAST_NORMAL, subnormal, normal);
        let payload = self.masked(kept, 0x1ff);
        let nan = self.plus(payload, 0x7e00);
        let size = self.if_below(size, 0x7f80_0001, number, nan);
        let sixteen = self.int(types::I32, 16);
        let high = self.ins().ushr(bits, sixteen);
        let sign = self.masked(high, 0x8000);
        let bits = self.ins().bor(size, sign);
        self.ins().ireduce(types::I16, bits)
    }

    fn masked(&mut self, word: Value, mask: i64) -> Value {
        let mask = self.int(types::I32, mask.into());
        self.ins().band(word, mask)
    }

    fn plus(&mut self, word: Value, addend: i64) -> Value {
        let addend = self.int(types::I32, addend.into());
        self.ins().iadd(word, addend)
    }

    fn plus_as_float(&mut self, word: Value, addend: f32) -> Value {
        let (number, addend) = (self.reinterpret(word, types::F32), self.ins().f32const(addend));
        let sum = self.ins().fadd(number, addend);
        self.reinterpret(sum, types::I32)
    }

    fn if_below(&mut self, word: Value, limit: i64, below: Value, otherwise: Value) -> Value {
        let limit = self.int(types::I32, limit.into());
        let is_below = self.ins().icmp(IntCC::UnsignedLessThan, word, limit);
        self.ins().select(is_below, below, otherwise)
    }
}
