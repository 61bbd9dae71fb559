//! Integers of up to 64 bits, and conditions.

use kernc_ir::{BinaryOp, Conversion, Inst, Intrinsic, Op, Predicate, Type, UnaryOp, Value};

use super::{Emitter, Unsupported, part_bits};
use crate::operand::{Class, Operand};
use crate::spaces::Space;

/// How deep [`Emitter::low_word`] repeats arithmetic in 32 bits.
const MAX_NARROWED: u32 = 3;

/// As in `s32` and `u32`.
pub(super) fn sign(is_signed: bool) -> char {
    if is_signed { 's' } else { 'u' }
}

pub(super) fn word(value: u32) -> Operand {
    Operand::Immediate(Class::B32, value.into())
}

impl Emitter<'_> {
    /// An integer, extended or truncated to all the bits of `class`.
    pub(super) fn extended(&mut self, value: Value, part: usize, class: Class, is_signed: bool) -> Operand {
        let bits = part_bits(self.ty(value));
        match self.operand(value, part) {
            Operand::Immediate(_, constant) => {
                let unused = 64 - bits.min(class.bits());
                let high = constant << unused;
                Operand::Immediate(
                    class,
                    if is_signed { high >> unused } else { (high as u64 >> unused) as i64 },
                )
            }
            operand if bits == class.bits() => operand,
            operand => {
                let result = self.temporary(class);
                self.resize(result, operand, bits, is_signed);
                result
            }
        }
    }

    /// `bits` of `operand` have meaning.
    pub(super) fn resize(&mut self, result: Operand, operand: Operand, bits: u32, is_signed: bool) {
        let (to, sign, operand) = (result.class().bits(), sign(is_signed), self.in_register(operand));
        match bits {
            1 => emit!(self, "selp.b{to} {result}, {}, 0, {operand}", if is_signed { -1 } else { 1 }),
            _ if bits == to => self.copy(result, operand),
            _ => emit!(self, "cvt.{sign}{to}.{sign}{bits} {result}, {operand}"),
        }
    }

    /// The low 32 bits of an integer. Offsets in shared memory need no more.
    pub(super) fn low_word(&mut self, value: Value, lane: usize) -> Operand {
        self.narrowed(value, lane, MAX_NARROWED)
    }

    fn narrowed(&mut self, value: Value, lane: usize, depth: u32) -> Operand {
        let Inst { op, args, ty, .. } = &self.function[value];
        let opcode = match *op {
            _ if *ty != Type::I64 => None,
            Op::Intrinsic(Intrinsic::WorkItem(item, axis))
                if let Some(word) = self.coordinate(item, axis) =>
            {
                return word;
            }
            Op::Convert(conversion @ (Conversion::ZeroExtend | Conversion::SignExtend)) => {
                return self.extended(args[0], lane, Class::B32, conversion == Conversion::SignExtend);
            }
            Op::Binary(BinaryOp::Add) => Some("add.s32"),
            Op::Binary(BinaryOp::Mul) => Some("mul.lo.s32"),
            Op::Binary(BinaryOp::Shl) if self.function.constant(args[1]).is_some() => Some("shl.b32"),
            _ => None,
        };
        match opcode.filter(|_| depth > 0) {
            Some(opcode) => {
                let sources = [0, 1].map(|index| self.narrowed(args[index], lane, depth - 1));
                self.computed(Class::B32, opcode, &sources)
            }
            None => self.extended(value, lane, Class::B32, false),
        }
    }

    pub(super) fn integer_unary(&mut self, op: UnaryOp, value: Value, lane: usize) {
        let (result, operand) = (self.result(value, lane), self.register(self.function[value].args[0], lane));
        match op {
            UnaryOp::Neg => emit!(self, "neg.s{} {result}, {operand}", result.class().bits()),
            _ => emit!(self, "not.{} {result}, {operand}", result.class()),
        }
    }

    pub(super) fn integer_binary(&mut self, op: BinaryOp, value: Value, lane: usize) {
        use BinaryOp::*;
        let (args, result) = (&self.function[value].args, self.result(value, lane));
        let (class, bits, is_signed) = (result.class(), result.class().bits(), op == AShr);
        if matches!(op, Add | Mul | Shl) && self.fuse(op, value, lane) {
            return;
        }
        let mut operand = |index: usize| match op {
            Shl | LShr | AShr if index == 1 => self.low_word(args[1], lane),
            LShr | AShr => self.extended(args[index], lane, class, is_signed),
            _ if class == Class::Predicate => self.register(args[index], lane),
            _ => self.operand(args[index], lane),
        };
        let (left, right, sign) = (operand(0), operand(1), sign(is_signed));
        match op {
            Add => emit!(self, "add.s{bits} {result}, {left}, {right}"),
            Sub => emit!(self, "sub.s{bits} {result}, {left}, {right}"),
            Mul => emit!(self, "mul.lo.s{bits} {result}, {left}, {right}"),
            And => emit!(self, "and.{class} {result}, {left}, {right}"),
            Or => emit!(self, "or.{class} {result}, {left}, {right}"),
            Xor => emit!(self, "xor.{class} {result}, {left}, {right}"),
            Shl => emit!(self, "shl.{class} {result}, {left}, {right}"),
            _ => emit!(self, "shr.{sign}{bits} {result}, {left}, {right}"),
        }
    }

    /// Makes a `mul.wide` or a `mad` of it if it can.
    fn fuse(&mut self, op: BinaryOp, value: Value, lane: usize) -> bool {
        let (function, result) = (self.function, self.result(value, lane));
        let args = &function[value].args;
        if op == BinaryOp::Add {
            // A product in another block may have been moved out of a loop.
            let is_product = |it: Value| {
                function[it].op == Op::Binary(BinaryOp::Mul)
                    && self.uses[it.index()] == 1
                    && self.homes[it.index()] == self.homes[value.index()]
            };
            let product = (0..2).find(|&index| is_product(args[index]) && result.class() == Class::B32);
            let Some(index) = product else { return false };
            let [a, b] = [0, 1].map(|factor| self.operand(function[args[index]].args[factor], lane));
            emit!(self, "mad.lo.s32 {result}, {a}, {b}, {}", self.operand(args[1 - index], lane));
            return true;
        }
        let Op::Convert(extension @ (Conversion::SignExtend | Conversion::ZeroExtend)) = function[args[0]].op
        else {
            return false;
        };
        let widens = |it: Value| {
            function[it].op == Op::Convert(extension) && self.ty(function[it].args[0]) == Type::I32
        };
        let factor =
            function.constant(args[1]).map(|it| if op == BinaryOp::Shl { 1 << it.min(32) } else { it });
        let factor = match factor.and_then(|factor| i32::try_from(factor).ok()) {
            _ if !widens(args[0]) => return false,
            Some(factor) => Operand::Immediate(Class::B32, factor.into()),
            None if op == BinaryOp::Mul && widens(args[1]) => self.low_word(args[1], lane),
            None => return false,
        };
        let sign = sign(extension == Conversion::SignExtend);
        emit!(self, "mul.wide.{sign}32 {result}, {}, {factor}", self.low_word(args[0], lane));
        true
    }

    pub(super) fn compare(&mut self, predicate: Predicate, value: Value, lane: usize) {
        let (args, result) = (&self.function[value].args, self.result(value, lane));
        let (comparison, is_signed) = comparison(predicate);
        let [left, right] = match self.ty(args[0]) {
            _ if matches!(predicate, Predicate::Eq | Predicate::Ne)
                && let Some(bit) = self.tested_bit(args, lane) =>
            {
                [bit, Operand::Immediate(bit.class(), 0)]
            }
            ty if ty.is_int() => {
                [0, 1].map(|index| self.extended(args[index], lane, Class::of(ty.scalar), is_signed))
            }
            ty if ty.address_space().is_some() => {
                let space = Space::meet(self.space(args[0]), self.space(args[1]));
                [0, 1].map(|index| self.operand_in(args[index], lane, space))
            }
            _ => {
                emit!(
                    self,
                    "xor.pred {result}, {}, {}",
                    self.register(args[0], lane),
                    self.register(args[1], lane)
                );
                if predicate == Predicate::Eq {
                    emit!(self, "not.pred {result}, {result}");
                }
                return;
            }
        };
        emit!(self, "setp.{comparison}.{}{} {result}, {left}, {right}", sign(is_signed), left.class().bits());
    }

    /// If these are `x >> n & 1` and 0, then `x & 1 << n`, which saves the shift.
    fn tested_bit(&mut self, args: &[Value], lane: usize) -> Option<Operand> {
        let (function, class) = (self.function, self.class(args[0]));
        let with_constant = |value: Value, ops: &[BinaryOp]| match function[value] {
            Inst { op: Op::Binary(op), ref args, .. } if ops.contains(&op) => {
                Some((args[0], function.constant(args[1])?))
            }
            _ => None,
        };
        let (shifted, mask) = with_constant(args[0], &[BinaryOp::And])?;
        let (number, count) = with_constant(shifted, &[BinaryOp::LShr, BinaryOp::AShr])?;
        let is_test = mask == 1 && function.constant(args[1]) == Some(0) && self.ty(number).bits() >= 16;
        (is_test && count < class.bits().into()).then(|| {
            let sources = [self.operand(number, lane), Operand::Immediate(class, 1 << count)];
            self.computed(class, format_args!("and.{class}"), &sources)
        })
    }

    /// Makes a `min` or a `max` of a selection if it is one.
    pub(super) fn select_extreme(&mut self, value: Value, lane: usize) -> bool {
        use Predicate::*;
        let Inst { args, ty, .. } = &self.function[value];
        let condition = &self.function[args[0]];
        let opcode = match (&condition.op, &condition.args[..]) {
            _ if !ty.is_int() || ty.bits() > 64 => None,
            (&Op::Compare(order @ (SLt | SLe | ULt | ULe)), &[a, b]) if [a, b] == args[1..] => {
                Some(("min", order))
            }
            (&Op::Compare(order @ (SLt | SLe | ULt | ULe)), &[a, b]) if [b, a] == args[1..] => {
                Some(("max", order))
            }
            _ => None,
        };
        opcode
            .map(|(opcode, order)| self.by_sign(opcode, comparison(order).1, value, &args[1..], lane))
            .is_some()
    }

    fn by_sign(&mut self, opcode: &str, is_signed: bool, value: Value, args: &[Value], lane: usize) {
        let result = self.result(value, lane);
        let [left, right] = [0, 1].map(|index| self.extended(args[index], lane, result.class(), is_signed));
        emit!(self, "{opcode}.{}{} {result}, {left}, {right}", sign(is_signed), result.class().bits());
    }

    pub(super) fn integer_math(&mut self, name: &str, value: Value, lane: usize) -> Result<(), Unsupported> {
        let Inst { args, ty, .. } = &self.function[value];
        let (bits, is_signed) = (ty.bits(), name.starts_with("s_"));
        match name {
            "s_mul_hi" | "u_mul_hi" if (16..=64).contains(&bits) => {
                self.by_sign("mul.hi", is_signed, value, args, lane)
            }
            "popcount" | "clz" | "ctz" if bits == 32 || bits == 64 => {
                let mut operand = self.register(args[0], lane);
                if name == "ctz" {
                    operand = self.computed(operand.class(), format_args!("brev.b{bits}"), &[operand]);
                }
                let opcode = if name == "popcount" { "popc" } else { "clz" };
                let count = self.computed(Class::B32, format_args!("{opcode}.b{bits}"), &[operand]);
                self.resize(self.result(value, lane), count, 32, false);
            }
            _ => return Err(format!("the function '{name}' of '{ty}'")),
        }
        Ok(())
    }
}

/// Its name in `setp`, and whether it reads integers as signed.
pub(super) fn comparison(predicate: Predicate) -> (&'static str, bool) {
    match predicate {
        Predicate::Eq | Predicate::FEq => ("eq", false),
        Predicate::Ne => ("ne", false),
        Predicate::SLt => ("lt", true),
        Predicate::SLe => ("le", true),
        Predicate::ULt | Predicate::FLt => ("lt", false),
        Predicate::ULe | Predicate::FLe => ("le", false),
        Predicate::FNe => ("neu", false),
        Predicate::FUnordered => ("nan", false),
    }
}
