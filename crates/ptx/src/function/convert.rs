//! Conversions between numbers, pointers, and the same bits cut differently.

use kernc_ir::{Conversion, Rounding, Value};

use super::integer::{sign, word};
use super::{Emitter, flag, part_bits};
use crate::operand::{Class, Operand, Operands};
use crate::spaces::Space;

/// A conversion to or from a float.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    /// Of the integer, if there is one.
    pub is_signed: bool,
    pub saturates: bool,
    pub rounding: Option<Rounding>,
}

impl Emitter<'_> {
    pub(super) fn convert(&mut self, conversion: Conversion, value: Value, lane: usize) {
        use Conversion::*;
        let (from, result) = (self.function[value].args[0], self.result(value, lane));
        let operand = match conversion {
            Truncate if result.class() == Class::B32 => self.low_word(from, lane),
            Truncate | ZeroExtend | SignExtend => {
                let bits =
                    if conversion == Truncate { self.class(from).bits() } else { self.ty(from).bits() };
                let operand = self.operand(from, lane);
                return self.resize(result, operand, bits, conversion == SignExtend);
            }
            PtrToInt | IntToPtr => self.operand_in(from, lane, Space::Generic),
            _ => {
                let is_signed = matches!(conversion, FloatToSigned | SignedToFloat);
                return self.round(Rounded { is_signed, saturates: false, rounding: None }, value, lane);
            }
        };
        self.copy(result, operand);
    }

    pub(super) fn round(&mut self, how: Rounded, value: Value, lane: usize) {
        let arg = self.function[value].args[0];
        let (from, to, sign) = (self.ty(arg), self.ty(value), sign(how.is_signed));
        let (result, operand) = (self.result(value, lane), self.register(arg, lane));
        let mode = match how.rounding.unwrap_or(if to.is_int() {
            Rounding::TowardZero
        } else {
            Rounding::NearestEven
        }) {
            Rounding::NearestEven => ".rn",
            Rounding::TowardZero => ".rz",
            Rounding::Up => ".rp",
            Rounding::Down => ".rm",
        };
        let (from_bits, to_bits, flushing) = (from.bits(), to.bits(), self.flushing(arg));
        if from.is_int() {
            emit!(self, "cvt{mode}.f{to_bits}.{sign}{from_bits} {result}, {operand}");
        } else if to.is_float() {
            let (mode, flushing) = (flag(to_bits < from_bits, mode), flushing.max(self.flushing(value)));
            emit!(self, "cvt{mode}{flushing}.f{to_bits}.f{from_bits} {result}, {operand}");
        } else if to_bits >= 32 || how.saturates {
            emit!(self, "cvt{mode}i{flushing}.{sign}{to_bits}.f{from_bits} {result}, {operand}");
        } else {
            // What is out of range wraps, as on the host.
            let whole =
                self.computed(Class::B32, format_args!("cvt{mode}i{flushing}.s32.f{from_bits}"), &[operand]);
            self.resize(result, whole, 32, false);
        }
    }

    pub(super) fn reinterpret(&mut self, value: Value) {
        let from = self.function[value].args[0];
        let parts = self.stored_parts(from);
        let parts = self.repack(parts, part_bits(self.ty(from)), part_bits(self.ty(value)));
        self.results(value).into_iter().zip(parts).for_each(|(result, part)| self.copy(result, part));
    }

    /// The same bits in registers of `to` bits each, the lowest first.
    pub(super) fn repack(&mut self, parts: Operands, mut bits: u32, to: u32) -> Operands {
        let mut parts: Operands = parts.into_iter().map(|part| self.in_register(part)).collect();
        while bits > to {
            parts = parts.into_iter().flat_map(|part| self.halves(part, bits)).collect();
            bits /= 2;
        }
        while bits < to {
            parts = parts.chunks(2).map(|pair| self.joined(pair[0], pair[pair.len() - 1], bits)).collect();
            bits *= 2;
        }
        parts
    }

    fn halves(&mut self, whole: Operand, bits: u32) -> [Operand; 2] {
        if bits == 16 {
            return [whole, self.computed(Class::B16, "shr.u16", &[whole, word(8)])];
        }
        let [low, high] = [(); 2].map(|()| self.temporary(Class::holding(bits / 2)));
        emit!(self, "mov.b{bits} {{{low}, {high}}}, {whole}");
        [low, high]
    }

    /// Each half has `bits`.
    fn joined(&mut self, low: Operand, high: Operand, bits: u32) -> Operand {
        if bits == 8 {
            let low = self.computed(Class::B16, "and.b16", &[low, word(0xff)]);
            let high = self.computed(Class::B16, "shl.b16", &[high, word(8)]);
            return self.computed(Class::B16, "or.b16", &[low, high]);
        }
        let whole = self.temporary(Class::holding(2 * bits));
        emit!(self, "mov.b{} {whole}, {{{low}, {high}}}", 2 * bits);
        whole
    }
}
