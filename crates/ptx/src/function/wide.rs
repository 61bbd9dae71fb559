//! Integers of 128 bits, as pairs of registers.

use kernc_ir::{BinaryOp, Conversion, Op, Predicate, UnaryOp, Value};

use super::integer::{comparison, sign, word};
use super::{Emitter, flag};
use crate::operand::{Class, Operand};

/// The low half, and the high one.
type Pair = [Operand; 2];

const ZERO: Operand = Operand::Immediate(Class::B64, 0);

impl Emitter<'_> {
    /// An operation that takes or gives one.
    pub(super) fn wide(&mut self, value: Value) {
        let inst = &self.function[value];
        let results = match inst.op {
            Op::Convert(conversion) if inst.ty.bits() < 128 => {
                return self.convert_from_wide(conversion, value);
            }
            Op::Convert(conversion) => self.convert_to_wide(conversion, inst.args[0]),
            Op::Compare(predicate) => {
                let [left, right] = [0, 1].map(|index| self.pair(inst.args[index]));
                let holds = self.compare_pairs(predicate, left, right);
                return self.copy(self.result(value, 0), holds);
            }
            Op::Binary(op) => {
                let [left, right] = [0, 1].map(|index| self.pair(inst.args[index]));
                self.combine_pairs(op, left, right)
            }
            Op::Unary(UnaryOp::Neg) => {
                let operand = self.pair(inst.args[0]);
                self.combine_pairs(BinaryOp::Sub, [ZERO; 2], operand)
            }
            _ => self.pair(inst.args[0]).map(|half| self.long("not.b64", &[half])),
        };
        (0..2).for_each(|part| self.copy(self.result(value, part), results[part]));
    }

    fn pair(&mut self, value: Value) -> Pair {
        [0, 1].map(|part| self.register(value, part))
    }

    fn long(&mut self, opcode: &str, sources: &[Operand]) -> Operand {
        self.computed(Class::B64, opcode, sources)
    }

    fn halfwise(&mut self, opcodes: [&str; 2], left: Pair, right: Pair) -> Pair {
        [0, 1].map(|half| self.long(opcodes[half], &[left[half], right[half]]))
    }

    fn choose_pair(&mut self, condition: Operand, then: Pair, otherwise: Pair) -> Pair {
        [0, 1].map(|half| self.long("selp.b64", &[then[half], otherwise[half], condition]))
    }

    fn compare_pairs(&mut self, predicate: Predicate, left: Pair, right: Pair) -> Operand {
        let (name, is_signed) = comparison(predicate);
        let by_low = self.computed(Class::Predicate, format_args!("setp.{name}.u64"), &[left[0], right[0]]);
        let highs = [left[1], right[1]];
        let by_high =
            self.computed(Class::Predicate, format_args!("setp.{name}.{}64", sign(is_signed)), &highs);
        let (is_tie, holds) =
            (self.computed(Class::Predicate, "setp.eq.u64", &highs), self.temporary(Class::Predicate));
        self.choose(holds, is_tie, by_low, by_high);
        holds
    }

    fn combine_pairs(&mut self, op: BinaryOp, left: Pair, right: Pair) -> Pair {
        use BinaryOp::*;
        match op {
            Add => self.halfwise(["add.cc.s64", "addc.s64"], left, right),
            Sub => self.halfwise(["sub.cc.s64", "subc.s64"], left, right),
            And => self.halfwise(["and.b64"; 2], left, right),
            Or => self.halfwise(["or.b64"; 2], left, right),
            Xor => self.halfwise(["xor.b64"; 2], left, right),
            Mul => {
                let carry = self.long("mul.hi.u64", &[left[0], right[0]]);
                let high = self.long("mad.lo.s64", &[left[0], right[1], carry]);
                [
                    self.long("mul.lo.s64", &[left[0], right[0]]),
                    self.long("mad.lo.s64", &[left[1], right[0], high]),
                ]
            }
            Shl | LShr | AShr => {
                let count = self.computed(Class::B32, "cvt.u32.u64", &right[..1]);
                self.shift_pair(op, left, count)
            }
            UDiv | URem => self.divide_pairs(left, right)[usize::from(op == URem)],
            _ => {
                let [left_sign, right_sign] =
                    [left, right].map(|pair| self.long("shr.s64", &[pair[1], word(63)]));
                let (left, right) = (self.with_sign(left, left_sign), self.with_sign(right, right_sign));
                let result = self.divide_pairs(left, right)[usize::from(op == SRem)];
                let sign =
                    if op == SRem { left_sign } else { self.long("xor.b64", &[left_sign, right_sign]) };
                self.with_sign(result, sign)
            }
        }
    }

    /// Negated if `sign` is all ones.
    fn with_sign(&mut self, pair: Pair, sign: Operand) -> Pair {
        let flipped = self.combine_pairs(BinaryOp::Xor, pair, [sign; 2]);
        self.combine_pairs(BinaryOp::Sub, flipped, [sign; 2])
    }

    /// PTX shifts all bits out when the count is 64 or more.
    fn shift_pair(&mut self, op: BinaryOp, pair: Pair, count: Operand) -> Pair {
        let (giver, own, other, back) = match op {
            BinaryOp::Shl => (0, "shl.b64", "shl.b64", "shr.u64"),
            BinaryOp::LShr => (1, "shr.u64", "shr.u64", "shl.b64"),
            _ => (1, "shr.s64", "shr.u64", "shl.b64"),
        };
        let [rest, excess] =
            [[word(64), count], [count, word(64)]].map(|it| self.computed(Class::B32, "sub.s32", &it));
        let (kept, given) =
            (self.long(other, &[pair[1 - giver], count]), self.long(back, &[pair[giver], rest]));
        let (near, far) = (self.long("or.b64", &[kept, given]), self.long(own, &[pair[giver], excess]));
        let is_near = self.computed(Class::Predicate, "setp.lt.u32", &[count, word(64)]);
        let mut result = [self.long("selp.b64", &[near, far, is_near]); 2];
        result[giver] = self.long(own, &[pair[giver], count]);
        result
    }

    /// How many zeros it starts with.
    fn leading_zeros(&mut self, pair: Pair) -> Operand {
        let [low, high] = pair.map(|half| self.computed(Class::B32, "clz.b64", &[half]));
        let is_short = self.computed(Class::Predicate, "setp.eq.u64", &[pair[1], ZERO]);
        emit!(self, "@{is_short} add.s32 {high}, {high}, {low}");
        high
    }

    /// The quotient and the remainder, a bit at a time.
    fn divide_pairs(&mut self, left: Pair, right: Pair) -> [Pair; 2] {
        let zeros = [right, left].map(|pair| self.leading_zeros(pair));
        let place = self.computed(Class::B32, "sub.s32", &zeros);
        let state = [[ZERO; 2], left].map(|pair| pair.map(|half| self.long("mov.b64", &[half])));
        let ([quotient, rest], again, done) = (state, self.new_label(), self.new_label());
        self.place(again);
        emit!(self, "@{} bra {done}", self.computed(Class::Predicate, "setp.lt.s32", &[place, word(0)]));
        let multiple = self.shift_pair(BinaryOp::Shl, right, place);
        let fits = self.compare_pairs(Predicate::ULe, multiple, rest);
        let less = self.combine_pairs(BinaryOp::Sub, rest, multiple);
        let new = [self.combine_pairs(BinaryOp::Add, quotient, quotient), self.choose_pair(fits, less, rest)];
        state.into_iter().flatten().zip(new.into_iter().flatten()).for_each(|(to, from)| self.copy(to, from));
        emit!(self, "@{fits} or.b64 {0}, {0}, 1", quotient[0]);
        emit!(self, "sub.s32 {place}, {place}, 1");
        emit!(self, "bra {again}");
        self.place(done);
        state
    }

    fn convert_to_wide(&mut self, conversion: Conversion, from: Value) -> Pair {
        if !self.ty(from).is_float() {
            let is_signed = conversion == Conversion::SignExtend;
            let low = self.extended(from, 0, Class::B64, is_signed);
            return [low, if is_signed { self.long("shr.s64", &[low, word(63)]) } else { ZERO }];
        }
        let mut number = self.register(from, 0);
        if number.class() != Class::F64 {
            number = self.computed(Class::F64, format_args!("cvt.f64.f{}", self.ty(from).bits()), &[number]);
        }
        // Each step is exact.
        let size = self.computed(Class::F64, "abs.f64", &[number]);
        let high = self.computed(Class::F64, "mul.rn.f64", &[size, double(2f64.powi(-64))]);
        let high = self.computed(Class::F64, "cvt.rzi.f64.f64", &[high]);
        let low = self.computed(Class::F64, "fma.rn.f64", &[high, double(-(2f64.powi(64))), size]);
        let (pair, bits) =
            ([low, high].map(|it| self.long("cvt.rzi.u64.f64", &[it])), self.long("mov.b64", &[number]));
        let sign = self.long("shr.s64", &[bits, word(63)]);
        self.with_sign(pair, sign)
    }

    fn convert_from_wide(&mut self, conversion: Conversion, value: Value) {
        let (result, mut pair) = (self.result(value, 0), self.pair(self.function[value].args[0]));
        if conversion == Conversion::Truncate {
            return self.resize(result, pair[0], 64, false);
        }
        let sign = if conversion == Conversion::SignedToFloat {
            self.long("shr.s64", &[pair[1], word(63)])
        } else {
            ZERO
        };
        pair = self.with_sign(pair, sign);
        // The top 64 bits, the last of which says whether any others are set, round as the whole does.
        let zeros = self.leading_zeros(pair);
        let [rest, top] = self.shift_pair(BinaryOp::Shl, pair, zeros);
        let sticky = self.long("min.u64", &[rest, Operand::Immediate(Class::B64, 1)]);
        let top = self.long("or.b64", &[top, sticky]);
        let class = if result.class() == Class::F32 { Class::F32 } else { Class::F64 };
        let mut rounded = self.computed(class, format_args!("cvt.rn.{class}.u64"), &[top]);
        if class == Class::F32 {
            rounded = self.computed(Class::F64, "cvt.f64.f32", &[rounded]);
        }
        // The sign and the exponent of 2 to the power of 64 - `zeros`.
        let exponent = self.computed(Class::B32, "sub.s32", &[word(1023 + 64), zeros]);
        let exponent = self.long("cvt.u64.u32", &[exponent]);
        let fields = [self.long("shl.b64", &[exponent, word(52)]), self.long("shl.b64", &[sign, word(63)])];
        let scale = self.long("or.b64", &fields);
        let scaled = self.computed(Class::F64, "mul.rn.f64", &[rounded, scale]);
        let bits = self.ty(value).bits();
        emit!(self, "cvt{}.f{bits}.f64 {result}, {scaled}", flag(bits < 64, ".rn"));
    }
}

fn double(value: f64) -> Operand {
    Operand::Immediate(Class::F64, value.to_bits() as i64)
}
