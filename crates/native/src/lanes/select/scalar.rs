//! Integer operations in scalar registers: those on uniform values, and on the bases of affine ones.

use kernc_ir::{BinaryOp, Conversion, Inst as IrInst, Intrinsic, Op, Predicate, Type, UnaryOp, Value};

use super::Selector;
use crate::lanes::is_long;
use crate::lanes::machine::{Base, Inst, Memory, Operand, Reg};
use crate::lanes::opcode::{self as x86, Condition, Opcode};
use crate::lanes::shape::Shape;

/// The logarithm of its size, for the tables of opcodes.
pub(super) fn size_index(ty: Type) -> usize {
    ty.size().ilog2() as usize
}

/// The number as an instruction on 32 or 64 bits can hold it.
fn immediate(operand: Operand, is_wide: bool) -> Option<i32> {
    let Operand::Int(value) = operand else { return None };
    if is_wide { value.try_into().ok() } else { Some(value as i32) }
}

impl Selector<'_> {
    /// The base of a result with this shape. None leaves a uniform one to the vectors.
    pub(super) fn scalar_operation(&mut self, inst: &IrInst, shape: Shape) -> Option<Operand> {
        let (ty, function) = (inst.ty, self.function);
        if inst.args.iter().any(|&arg| function[arg].ty.is_float()) {
            return None;
        }
        if matches!(inst.op, Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend))
            && matches!(shape, Shape::Affine { index: Some(_), .. })
        {
            return Some(Operand::Int(0));
        }
        if inst.op == Op::Select {
            let [then, otherwise] = [1, 2].map(|index| self.base(inst.args[index]));
            let condition = self.condition(inst.args[0]);
            return Some(self.choose(condition, then, otherwise));
        }
        let mut arg = |index: usize| inst.args.get(index).map_or(Operand::Int(0), |&arg| self.base(arg));
        let (a, b) = (arg(0), arg(1));
        Some(match inst.op {
            Op::SlotAddress(slot) => {
                self.lea(Memory::new(Base::Frame, self.slots[slot.index()]), true).into()
            }
            Op::Address(name) => {
                let address = self.new_reg(false);
                self.push(Inst::Address(address, name));
                address.into()
            }
            Op::PtrAdd => self.scalar_binary(BinaryOp::Add, ty, a, b),
            Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::SRem))
                if inst.args.iter().all(|&arg| self.plan.rules.is_positive(arg)) =>
            {
                self.scalar_binary(
                    if op == BinaryOp::SDiv { BinaryOp::UDiv } else { BinaryOp::URem },
                    ty,
                    a,
                    b,
                )
            }
            Op::Binary(op) => self.scalar_binary(op, ty, a, b),
            Op::Unary(UnaryOp::Neg) => self.scalar_binary(BinaryOp::Sub, ty, Operand::Int(0), a),
            Op::Unary(UnaryOp::Not) => {
                self.scalar_binary(BinaryOp::Xor, ty, a, Operand::Int(ty.mask() as i64))
            }
            Op::Convert(Conversion::SignExtend) if !self.plan.rules.is_positive(inst.args[0]) => {
                let extended = self.sign_extended(function[inst.args[0]].ty, a);
                self.truncated(ty, extended)
            }
            Op::Convert(Conversion::Truncate) if !self.plan.rules.fits(inst.args[0], ty) => {
                self.truncated(ty, a)
            }
            Op::Convert(_) => a,
            Op::Intrinsic(Intrinsic::Math(name)) if ty.size() >= 4 => {
                let opcode = match name.as_str() {
                    "ctz" => x86::TZCNT,
                    "clz" => x86::LZCNT,
                    "popcount" => x86::POPCNT,
                    _ => return None,
                };
                self.scalar_unary(opcode.wide(is_long(ty)), a).into()
            }
            _ => return None,
        })
    }

    pub(super) fn scalar_binary(&mut self, op: BinaryOp, ty: Type, a: Operand, b: Operand) -> Operand {
        use BinaryOp::*;
        let is_wide = is_long(ty);
        let power = match b {
            Operand::Int(value) if value > 0 && value.count_ones() == 1 => Some(value),
            _ => None,
        };
        let result = match (op, a, immediate(b, is_wide)) {
            (Add | Sub, _, Some(0)) | (Mul, _, Some(1)) | (Mul | Shl, Operand::Int(0), _) => return a,
            (Add, Operand::Int(0), _) => return b,
            (Add | Mul, Operand::Int(_), _) if matches!(b, Operand::Reg(_)) => {
                return self.scalar_binary(op, ty, b, a);
            }
            (Mul | UDiv, ..) if let Some(power) = power => {
                let count = Operand::Int(power.ilog2().into());
                return self.scalar_binary(if op == Mul { Shl } else { LShr }, ty, a, count);
            }
            (URem, ..) if let Some(power) = power => self.alu(x86::AND, a, Operand::Int(power - 1), is_wide),
            (Add, _, offset) => {
                let (base, index) = (Base::Reg(self.reg(a)), offset.is_none().then(|| (self.reg(b), 0)));
                self.lea(Memory { base, index, offset: offset.unwrap_or(0) }, is_wide)
            }
            (Mul, _, Some(factor)) => {
                let (a, product) = (self.reg(a), self.new_reg(false));
                self.plain(x86::IMUL_CONSTANT.wide(is_wide), Some(product), None, a, factor);
                product
            }
            (Mul, ..) => {
                let b = self.reg(b);
                self.alu(x86::IMUL, a, b.into(), is_wide)
            }
            (Sub, ..) => self.alu(x86::SUB, a, b, is_wide),
            (And, ..) => return self.alu(x86::AND, a, b, is_wide).into(),
            (Or, ..) => return self.alu(x86::OR, a, b, is_wide).into(),
            (Xor, ..) => return self.alu(x86::XOR, a, b, is_wide).into(),
            (Shl, ..) => self.scalar_shift([x86::SHL, x86::SHLX], a, b, is_wide),
            (LShr, ..) => self.scalar_shift([x86::SHR, x86::SHRX], a, b, is_wide),
            (AShr, ..) => {
                let a = self.signed_operand(ty, a);
                self.scalar_shift([x86::SAR, x86::SARX], a, b, is_wide)
            }
            (SDiv | SRem | UDiv | URem, ..) => {
                let (is_signed, wants_remainder) = (matches!(op, SDiv | SRem), matches!(op, SRem | URem));
                let args = [a, b].map(|arg| {
                    let arg = if is_signed { self.signed_operand(ty, arg) } else { arg };
                    self.reg(arg)
                });
                let result = self.new_reg(false);
                self.push(Inst::Divide { result, args, is_signed, is_wide, wants_remainder });
                result
            }
            (FAdd | FSub | FMul | FDiv, ..) => unreachable!("floats are vectors"),
        };
        if ty.size() < 4 { self.truncated(ty, result.into()) } else { result.into() }
    }

    fn alu(&mut self, opcode: Opcode, a: Operand, b: Operand, is_wide: bool) -> Reg {
        let result = self.copy(a, false);
        self.apply(opcode.wide(is_wide), result, b);
        result
    }

    fn apply(&mut self, opcode: Opcode, a: Reg, b: Operand) {
        match immediate(b, opcode.is_wide) {
            Some(value) => self.plain(opcode.with_constant(), None, None, a, value),
            None => {
                let b = self.reg(b);
                self.plain(opcode, Some(a), None, b, 0);
            }
        }
    }

    fn scalar_shift(&mut self, [fixed, variable]: [Opcode; 2], a: Operand, b: Operand, is_wide: bool) -> Reg {
        if let Operand::Int(count) = b {
            let result = self.copy(a, false);
            self.plain(fixed.wide(is_wide), None, None, result, count as i32);
            return result;
        }
        let (a, b, result) = (self.reg(a), self.reg(b), self.new_reg(false));
        self.plain(variable.wide(is_wide), Some(result), Some(b), a, 0);
        result
    }

    pub(super) fn scalar_unary(&mut self, opcode: Opcode, operand: Operand) -> Reg {
        let operand = if let Operand::Int(_) = operand { self.reg(operand).into() } else { operand };
        let result = self.new_reg(false);
        self.plain(opcode, Some(result), None, operand, 0);
        result
    }

    pub(super) fn lea(&mut self, address: Memory, is_wide: bool) -> Reg {
        self.scalar_unary(x86::LEA.wide(is_wide), address.into())
    }

    fn truncated(&mut self, ty: Type, value: Operand) -> Operand {
        if is_long(ty) { value } else { self.scalar_unary(x86::ZERO_EXTEND[size_index(ty)], value).into() }
    }

    /// To 64 bits.
    pub(super) fn sign_extended(&mut self, ty: Type, value: Operand) -> Operand {
        match value {
            Operand::Int(bits) => Operand::Int(ty.signed(bits as u128) as i64),
            _ if ty == Type::BOOL => self.scalar_binary(BinaryOp::Sub, Type::I64, Operand::Int(0), value),
            _ => self.scalar_unary(x86::SIGN_EXTEND[size_index(ty)], value).into(),
        }
    }

    /// For a signed operation, which has at least 32 bits.
    fn signed_operand(&mut self, ty: Type, value: Operand) -> Operand {
        if ty.size() < 4 { self.sign_extended(ty, value) } else { value }
    }

    fn choose(&mut self, condition: Condition, then: Operand, otherwise: Operand) -> Operand {
        let (then, result) = (self.reg(then), self.copy(otherwise, false));
        self.plain(condition.cmov(), Some(result), None, then, 0);
        result.into()
    }

    pub(super) fn is_scalar_comparison(&self, value: Value) -> bool {
        let inst = &self.function[value];
        matches!(inst.op, Op::Compare(_)) && self.has_base(value) && self.has_base(inst.args[0])
    }

    /// Sets the flags from a uniform `Bool`.
    pub(super) fn condition(&mut self, truth: Value) -> Condition {
        if self.is_scalar_comparison(truth) && self.plan.home(truth) == self.block {
            return self.compare_scalars(truth);
        }
        let truth = self.base(truth);
        self.compare(truth, Operand::Int(0), false);
        Condition::EQUAL.opposite()
    }

    pub(super) fn compare_scalars(&mut self, comparison: Value) -> Condition {
        let IrInst { op, args, .. } = &self.function[comparison];
        let ty = self.function[args[0]].ty;
        let (condition, is_signed) = match op {
            Op::Compare(Predicate::Eq) => (Condition::EQUAL, false),
            Op::Compare(Predicate::Ne) => (Condition::EQUAL.opposite(), false),
            Op::Compare(Predicate::ULt) => (Condition::BELOW, false),
            Op::Compare(Predicate::ULe) => (Condition::BELOW_OR_EQUAL, false),
            Op::Compare(Predicate::SLt) => (Condition::LESS, true),
            Op::Compare(Predicate::SLe) => (Condition::LESS_OR_EQUAL, true),
            _ => unreachable!("only comparisons of integers are put off"),
        };
        let [a, b] = [args[0], args[1]].map(|arg| {
            let base = self.base(arg);
            if is_signed { self.signed_operand(ty, base) } else { base }
        });
        self.compare(a, b, is_long(ty));
        condition
    }

    pub(super) fn compare(&mut self, a: Operand, b: Operand, is_wide: bool) {
        let a = self.reg(a);
        self.apply(x86::CMP.wide(is_wide), a, b);
    }

    pub(super) fn first_lane(&mut self, ty: Type, vector: Operand) -> Reg {
        let (vector, first) = (self.vector_reg(vector), self.new_reg(false));
        self.plain(x86::VMOVD_TO_SCALAR.wide(is_long(ty)), Some(vector), None, first, 0);
        if ty == Type::BOOL { self.alu(x86::AND, first.into(), Operand::Int(1), false) } else { first }
    }
}
