//! Integer division, which a GPU has no hardware for. The assembler makes nothing of a constant divisor.

use kernc_ir::{BinaryOp, Conversion, Flags, Inst, Intrinsic, Op, Value};

use super::Emitter;
use super::integer::{sign, word};
use crate::operand::{Class, Operand};

/// How far [`Emitter::is_non_negative`] looks.
const MAX_DEPTH: u32 = 4;

impl Emitter<'_> {
    pub(super) fn divide(&mut self, op: BinaryOp, value: Value, lane: usize) {
        let (args, result) = (&self.function[value].args, self.result(value, lane));
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem)
            && !args.iter().all(|&arg| self.is_non_negative(arg, MAX_DEPTH));
        let is_quotient = matches!(op, BinaryOp::SDiv | BinaryOp::UDiv);
        let [left, right] = [0, 1].map(|index| self.extended(args[index], lane, result.class(), is_signed));
        let (class, bits, left) = (result.class(), result.class().bits(), self.in_register(left));
        let (opcode, sign) = (if is_quotient { "div" } else { "rem" }, sign(is_signed));
        let size = |divisor: i64| if is_signed { divisor.unsigned_abs() } else { divisor as u64 };
        match right {
            Operand::Immediate(_, divisor)
                if !is_signed && !is_quotient && size(divisor).is_power_of_two() =>
            {
                emit!(self, "and.{class} {result}, {left}, {}", size(divisor) - 1)
            }
            Operand::Immediate(_, divisor) if size(divisor) > 1 => {
                let quotient = match is_signed {
                    true => self.signed_quotient(left, size(divisor)),
                    false => self.unsigned_quotient(left, size(divisor)),
                };
                if !is_quotient {
                    let negated = Operand::Immediate(class, size(divisor).wrapping_neg() as i64);
                    emit!(self, "mad.lo.s{bits} {result}, {quotient}, {negated}, {left}");
                } else if is_signed && divisor < 0 {
                    emit!(self, "neg.s{bits} {result}, {quotient}");
                } else {
                    self.copy(result, quotient);
                }
            }
            Operand::Register(Class::B64, _) => self.divide_long(opcode, sign, result, [left, right]),
            _ => emit!(self, "{opcode}.{sign}{bits} {result}, {left}, {right}"),
        }
    }

    /// Dividing 64 bits takes long, and most such numbers fit in 32.
    fn divide_long(&mut self, opcode: &str, sign: char, result: Operand, [left, right]: [Operand; 2]) {
        let (short, done) = (self.new_label(), self.new_label());
        let both = self.computed(Class::B64, "or.b64", &[left, right]);
        let high = self.computed(Class::B64, "and.b64", &[both, Operand::Immediate(Class::B64, -1 << 32)]);
        let fits = self.computed(Class::Predicate, "setp.eq.s64", &[high, Operand::Immediate(Class::B64, 0)]);
        emit!(self, "@{fits} bra {short}");
        emit!(self, "{opcode}.{sign}64 {result}, {left}, {right}");
        emit!(self, "bra {done}");
        self.place(short);
        let words = [left, right].map(|operand| self.computed(Class::B32, "cvt.u32.u64", &[operand]));
        let narrow = self.computed(Class::B32, format_args!("{opcode}.u32"), &words);
        emit!(self, "cvt.u64.u32 {result}, {narrow}");
        self.place(done);
    }

    /// `opcode` lacks only its width.
    fn step(&mut self, opcode: &str, left: Operand, right: Operand) -> Operand {
        self.computed(left.class(), format_args!("{opcode}{}", left.class().bits()), &[left, right])
    }

    /// Multiplies by the reciprocal, as in Granlund and Montgomery's "Division by Invariant Integers".
    fn unsigned_quotient(&mut self, number: Operand, divisor: u64) -> Operand {
        let (class, log) = (number.class(), divisor.ilog2());
        if divisor.is_power_of_two() {
            return self.step("shr.u", number, word(log));
        }
        let (factor, excess) = reciprocal(divisor, class.bits() + log);
        if excess <= 1 << log {
            let high = self.step("mul.hi.u", number, Operand::Immediate(class, factor as i64));
            return self.step("shr.u", high, word(log));
        }
        // It takes one more bit than a register has. The number itself is added for that one.
        let rest = ((2 << log) - u128::from(divisor)) << class.bits();
        let high =
            self.step("mul.hi.u", number, Operand::Immediate(class, (rest / u128::from(divisor) + 1) as i64));
        let gap = self.step("sub.s", number, high);
        let half = self.step("shr.u", gap, word(1));
        let mean = self.step("add.s", high, half);
        self.step("shr.u", mean, word(log))
    }

    fn signed_quotient(&mut self, number: Operand, divisor: u64) -> Operand {
        let (class, bits, log) = (number.class(), number.class().bits(), divisor.ilog2());
        if divisor.is_power_of_two() {
            let sign = self.step("shr.s", number, word(bits - 1));
            let bias = self.step("shr.u", sign, word(bits - log));
            let biased = self.step("add.s", number, bias);
            return self.step("shr.s", biased, word(log));
        }
        // If a positive factor is too rough, the next wraps around, and the number is added to make up for that.
        let wraps = reciprocal(divisor, bits + log - 1).1 > 1 << log;
        let shift = log - u32::from(!wraps);
        let factor = reciprocal(divisor, bits + shift).0 as i128 - (i128::from(wraps) << bits);
        let mut high = self.step("mul.hi.s", number, Operand::Immediate(class, factor as i64));
        if wraps {
            high = self.step("add.s", high, number);
        }
        let (floor, is_negative) =
            (self.step("shr.s", high, word(shift)), self.step("shr.u", number, word(bits - 1)));
        self.step("add.s", floor, is_negative)
    }

    fn is_non_negative(&self, value: Value, depth: u32) -> bool {
        use BinaryOp::*;
        let Inst { op, args, ty, flags, .. } = &self.function[value];
        let holds = |index: usize| depth > 0 && self.is_non_negative(args[index], depth - 1);
        match *op {
            Op::Const(bits) => ty.signed(bits) >= 0,
            Op::Convert(Conversion::ZeroExtend) => true,
            Op::Convert(Conversion::Truncate) => {
                ty.bits() == 32 && matches!(self.function[args[0]].op, Op::Intrinsic(Intrinsic::WorkItem(..)))
            }
            Op::Convert(Conversion::SignExtend) | Op::Binary(AShr | LShr | UDiv | URem | SRem) => holds(0),
            Op::Binary(And) => holds(0) || holds(1),
            Op::Binary(SDiv) => holds(0) && holds(1),
            Op::Binary(Add | Mul) => flags.contains(Flags::NO_SIGNED_WRAP) && holds(0) && holds(1),
            _ => false,
        }
    }
}

/// 2 to the `power`, over a `divisor` that does not divide it, rounded up. Then by how much their product is too large.
fn reciprocal(divisor: u64, power: u32) -> (u128, u128) {
    let (whole, divisor) = (1u128 << power, u128::from(divisor));
    (whole / divisor + 1, divisor - whole % divisor)
}
