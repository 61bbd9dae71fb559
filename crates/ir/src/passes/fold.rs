//! Constant folding and algebraic rules. Each rule gives a simpler value, or nothing.

use super::evaluate;
use super::number::Numbering;
use crate::BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use crate::Conversion::{AddressSpace, Bitcast, IntToPtr, PtrToInt, SignExtend, Truncate, ZeroExtend};
use crate::{BinaryOp, Conversion, Flags, Inst, Intrinsic, Op, Predicate, Scalar, Type, UnaryOp, Value};

impl Numbering<'_> {
    pub(super) fn fold(&mut self, op: &Op, args: &[Value], ty: Type, flags: Flags) -> Option<Value> {
        match (op, args) {
            (&Op::Unary(op), &[a]) => self.fold_unary(op, a, ty),
            (&Op::Binary(op), &[a, b]) => self.fold_binary(op, a, b, ty, flags),
            (&Op::Compare(predicate), &[a, b]) => self.fold_compare(predicate, a, b, ty),
            (&Op::Convert(conversion), &[a]) => self.fold_convert(conversion, a, ty),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b, ty),
            (Op::PtrAdd, &[pointer, bytes]) => self.fold_ptr_add(pointer, bytes, ty, flags),
            (&Op::Intrinsic(Intrinsic::Math(name)), _) => self.fold_math(name.as_str(), args, ty),
            (Op::Extract, &[vector, lane]) => self.fold_extract(vector, self.bits(lane)?, ty),
            (Op::Compose, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
                self.constant(self.bits(*first)?, ty)
            }
            _ => None,
        }
    }

    fn bits(&self, value: Value) -> Option<u128> {
        self.function.constant(value)
    }

    fn parts(&self, value: Value) -> (&Op, &[Value]) {
        (&self.function[value].op, &self.function[value].args)
    }

    fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    fn constant(&mut self, bits: u128, ty: Type) -> Option<Value> {
        Some(self.emit(Op::Const(bits & ty.mask()), &[], ty))
    }

    fn not(&mut self, value: Value) -> Value {
        self.emit(Op::Unary(UnaryOp::Not), &[value], self.ty(value))
    }

    fn with_constant(&mut self, op: BinaryOp, a: Value, bits: u128, flags: Flags) -> Option<Value> {
        let b = self.constant(bits, self.ty(a))?;
        Some(self.emit_with(Op::Binary(op), &[a, b], self.ty(a), flags))
    }

    /// The `Bool` that `value` is the zero extension of.
    fn as_truth(&self, value: Value) -> Option<Value> {
        match self.parts(value) {
            (Op::Convert(ZeroExtend), &[inner]) if self.ty(inner).scalar == Scalar::Bool => Some(inner),
            _ => None,
        }
    }

    fn fold_unary(&mut self, op: UnaryOp, a: Value, ty: Type) -> Option<Value> {
        match self.parts(a) {
            (&Op::Const(bits), _) => self.constant(evaluate::unary(op, ty, bits), ty),
            (&Op::Unary(inner), &[value]) if inner == op => Some(value),
            (&Op::Compare(predicate), &[left, right]) => {
                let (opposite, args) = match predicate {
                    Predicate::Eq => (Predicate::Ne, [left, right]),
                    Predicate::Ne => (Predicate::Eq, [left, right]),
                    Predicate::FEq => (Predicate::FNe, [left, right]),
                    Predicate::FNe => (Predicate::FEq, [left, right]),
                    Predicate::SLt => (Predicate::SLe, [right, left]),
                    Predicate::SLe => (Predicate::SLt, [right, left]),
                    Predicate::ULt => (Predicate::ULe, [right, left]),
                    Predicate::ULe => (Predicate::ULt, [right, left]),
                    Predicate::FLt | Predicate::FLe | Predicate::FUnordered => return None,
                };
                Some(self.emit(Op::Compare(opposite), &args, ty))
            }
            _ => None,
        }
    }

    fn fold_binary(&mut self, op: BinaryOp, a: Value, b: Value, ty: Type, flags: Flags) -> Option<Value> {
        match (self.bits(a), self.bits(b), op) {
            (Some(a), Some(b), _) => self.constant(evaluate::binary(op, ty, a, b)?, ty),
            (Some(_), None, Add | Mul | And | Or | Xor) => {
                Some(self.emit_with(Op::Binary(op), &[b, a], ty, flags))
            }
            (None, Some(bits), _) if !ty.is_float() => self.fold_with_constant(op, a, bits, ty, flags),
            (None, Some(bits), BinaryOp::FDiv) => self.with_constant(
                BinaryOp::FMul,
                a,
                evaluate::exact_reciprocal(ty, bits)?,
                flags | Flags::CONTRACT,
            ),
            (.., And | Or) if a == b => Some(a),
            (.., Sub | Xor) if a == b => self.constant(0, ty),
            (.., And | Or | Xor) => {
                let truths = [self.as_truth(a)?, self.as_truth(b)?];
                let truth = self.emit(Op::Binary(op), &truths, self.ty(truths[0]));
                Some(self.emit(Op::Convert(ZeroExtend), &[truth], ty))
            }
            _ => None,
        }
    }

    fn fold_with_constant(
        &mut self,
        op: BinaryOp,
        a: Value,
        bits: u128,
        ty: Type,
        flags: Flags,
    ) -> Option<Value> {
        let none = Flags::empty();
        match (op, bits) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | SDiv | UDiv, 1) => Some(a),
            (Mul | And, 0) | (SRem | URem, 1) => self.constant(0, ty),
            (And, _) if bits == ty.mask() => Some(a),
            (Or, _) if bits == ty.mask() => self.constant(bits, ty),
            (Xor, _) if bits == ty.mask() => Some(self.not(a)),
            (And, _) if self.function[a].op == Op::Undef => self.constant(0, ty),
            (And, 1) if self.as_truth(a).is_some() => Some(a),
            (Xor, 1) if let Some(truth) = self.as_truth(a) => {
                let opposite = self.not(truth);
                Some(self.emit(Op::Convert(ZeroExtend), &[opposite], ty))
            }
            // The lowest number is its own negation.
            (Sub, _) if bits == 1 << (ty.bits() - 1) => self.with_constant(Add, a, bits, none),
            (Sub, _) => self.with_constant(Add, a, bits.wrapping_neg(), flags),
            (UDiv, _) if bits.is_power_of_two() => self.with_constant(LShr, a, bits.ilog2().into(), none),
            (URem, _) if bits.is_power_of_two() => self.with_constant(And, a, bits - 1, none),
            (Add | Mul | And | Or | Xor, _) => match self.parts(a) {
                (&Op::Binary(inner), &[value, first]) if inner == op => {
                    let first = self.bits(first)?;
                    let both = evaluate::binary(op, ty, first, bits)?;
                    let (first, second) = (ty.signed(first), ty.signed(bits));
                    let exact = if op == Add { first.checked_add(second) } else { first.checked_mul(second) };
                    let kept =
                        if exact == Some(ty.signed(both)) { flags & self.function[a].flags } else { none };
                    self.with_constant(op, value, both, kept)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_compare(&mut self, predicate: Predicate, a: Value, b: Value, ty: Type) -> Option<Value> {
        let compared = self.ty(a);
        match (self.bits(a), self.bits(b), predicate) {
            (Some(a), Some(b), _) => self.constant(evaluate::compare(predicate, compared, a, b)?.into(), ty),
            _ if a == b && !compared.is_float() => {
                self.constant(evaluate::compare(predicate, compared, 0, 0)?.into(), ty)
            }
            (Some(_), None, Predicate::Eq | Predicate::Ne) => {
                Some(self.emit(Op::Compare(predicate), &[b, a], ty))
            }
            (None, Some(bits), Predicate::Eq | Predicate::Ne) => self.fold_equality(predicate, a, bits, ty),
            _ => None,
        }
    }

    /// `a == bits` or `a != bits`.
    fn fold_equality(&mut self, predicate: Predicate, a: Value, bits: u128, ty: Type) -> Option<Value> {
        let if_unequal = u128::from(predicate == Predicate::Ne);
        match self.parts(a) {
            _ if self.ty(a) == ty => Some(if bits == if_unequal { self.not(a) } else { a }),
            (&Op::Convert(extension @ (ZeroExtend | SignExtend)), &[inner]) => {
                let narrow = self.ty(inner);
                if evaluate::convert(extension, narrow, self.ty(a), bits & narrow.mask())? != bits {
                    return self.constant(if_unequal, ty);
                }
                let b = self.constant(bits, narrow)?;
                Some(self.emit(Op::Compare(predicate), &[inner, b], ty))
            }
            (Op::SlotAddress(_), _) => self.constant(if_unequal, ty),
            (Op::Convert(AddressSpace), &[inner])
                if matches!(self.function[inner].op, Op::SlotAddress(_)) =>
            {
                self.constant(if_unequal, ty)
            }
            _ => None,
        }
    }

    fn fold_convert(&mut self, conversion: Conversion, a: Value, to: Type) -> Option<Value> {
        let (first, inner) = match self.parts(a) {
            _ if self.ty(a) == to => return Some(a),
            (&Op::Const(bits), _) => {
                return self.constant(evaluate::convert(conversion, self.ty(a), to, bits)?, to);
            }
            (Op::Undef, _)
                if matches!(conversion, Bitcast | Truncate | PtrToInt | IntToPtr | AddressSpace) =>
            {
                return Some(self.emit(Op::Undef, &[], to));
            }
            (&Op::Convert(first), &[inner]) => (first, inner),
            _ => return None,
        };
        let from = self.ty(inner);
        let direct = match (first, conversion) {
            (ZeroExtend | SignExtend, Truncate) if from.bits() < to.bits() => first,
            (ZeroExtend | SignExtend | Truncate, Truncate) => Truncate,
            (ZeroExtend, ZeroExtend | SignExtend) | (SignExtend, SignExtend) => first,
            // The fourth lane of a vector of three is lost on the way.
            (Bitcast, Bitcast) if self.ty(a).lanes != 3 => Bitcast,
            (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt) | (AddressSpace, AddressSpace) => {
                return (from == to).then_some(inner);
            }
            _ => return None,
        };
        Some(self.emit(Op::Convert(direct), &[inner], to))
    }

    fn fold_select(&mut self, condition: Value, a: Value, b: Value, ty: Type) -> Option<Value> {
        match self.parts(condition) {
            (&Op::Const(holds), _) => return Some(if holds != 0 { a } else { b }),
            _ if a == b || self.function[b].op == Op::Undef => return Some(a),
            _ if self.function[a].op == Op::Undef => return Some(b),
            (Op::Unary(UnaryOp::Not), &[inner]) => return Some(self.emit(Op::Select, &[inner, b, a], ty)),
            _ if self.ty(condition).lanes != ty.lanes => return None,
            _ => {}
        }
        match (self.bits(a), self.bits(b), ty.scalar) {
            (_, Some(0), Scalar::Bool) => Some(self.emit(Op::Binary(And), &[condition, a], ty)),
            (Some(1), _, Scalar::Bool) => Some(self.emit(Op::Binary(Or), &[condition, b], ty)),
            (Some(1), Some(0), _) if ty.is_int() => {
                Some(self.emit(Op::Convert(ZeroExtend), &[condition], ty))
            }
            (Some(0), Some(1), _) if !ty.is_float() => {
                let opposite = self.not(condition);
                Some(self.emit(Op::Convert(ZeroExtend), &[opposite], ty))
            }
            _ => None,
        }
    }

    fn fold_ptr_add(&mut self, pointer: Value, bytes: Value, ty: Type, flags: Flags) -> Option<Value> {
        match (self.parts(pointer), self.bits(bytes)?) {
            (_, 0) => Some(pointer),
            ((Op::PtrAdd, &[base, first]), second) => {
                let sum = self.constant(self.bits(first)? + second, Type::I64)?;
                Some(self.emit_with(Op::PtrAdd, &[base, sum], ty, flags & self.function[pointer].flags))
            }
            _ => None,
        }
    }

    /// A call of the C library.
    pub(super) fn fold_call(&mut self, call: Value) -> Option<Value> {
        let Inst { op: Op::Call(name, _), ref args, ty, flags, .. } = self.function[call] else {
            return None;
        };
        (flags.contains(Flags::LIBRARY) && args.iter().all(|&arg| self.ty(arg) == ty)).then_some(())?;
        let math = match name.as_str() {
            "pow" | "powf" => "pow",
            "logl" => "log",
            _ => return None,
        };
        self.fold_math(math, &args.clone(), ty)
    }

    fn fold_math(&mut self, name: &str, args: &[Value], ty: Type) -> Option<Value> {
        let last = self.bits(*args.last()?)?;
        match (name, args) {
            ("pow", &[x, _]) if evaluate::float(ty, last) == Some(2.0) => {
                Some(self.emit_with(Op::Binary(BinaryOp::FMul), &[x, x], ty, Flags::CONTRACT))
            }
            (name, &[x]) if self.ty(x) == ty => self.constant(evaluate::math(name, ty, last)?, ty),
            _ => None,
        }
    }

    fn fold_extract(&mut self, mut vector: Value, mut lane: u128, ty: Type) -> Option<Value> {
        loop {
            match self.parts(vector) {
                (&Op::Const(bits), _) => return self.constant(bits, ty),
                (Op::Compose, lanes) => return lanes.get(lane as usize).copied(),
                (Op::Insert, &[_, at, scalar]) if self.bits(at)? == lane => return Some(scalar),
                (Op::Insert, &[rest, ..]) => vector = rest,
                (Op::Shuffle(picks), &[first, second]) => {
                    let (pick, lanes) = (*picks.get(lane as usize)?, self.ty(first).lanes);
                    (vector, lane) = (if pick < lanes { first } else { second }, (pick % lanes).into());
                }
                _ => return None,
            }
        }
    }
}
