//! Arithmetic, comparisons and selects on vectors.

use kernc_ir::{BinaryOp, Inst as IrInst, Intrinsic, Op, Predicate, Scalar, Type, UnaryOp, Value};

use super::{Lanes, Selector};
use crate::lanes::is_long;
use crate::lanes::machine::{Base, Inst, Memory, Operand, Plain, Reg, VECTOR_BYTES};
use crate::lanes::opcode::{self as x86, Opcode, compare};
use crate::lanes::shape::Shape;

pub(super) const F16: Type = Type::scalar(Scalar::F16);

pub(super) fn sign_bit(ty: Type) -> u64 {
    1 << (ty.bits() - 1)
}

impl Selector<'_> {
    /// None if no few instructions do it.
    pub(super) fn vector_operation(&mut self, inst: &IrInst) -> Option<Lanes> {
        if !inst.op.is_pure() || inst.args.len() > 3 {
            return None;
        }
        let (ty, from) = (inst.ty, self.function[*inst.args.first()?].ty);
        let [a, b, c] = [0, 1, 2].map(|index| self.lanes(inst.args[index.min(inst.args.len() - 1)]));
        match inst.op {
            Op::Unary(UnaryOp::Neg) => Some(self.negated(ty, a)),
            Op::Unary(UnaryOp::Not) if ty == Type::BOOL => Some([self.not(a[0]); 2]),
            Op::Unary(UnaryOp::Not) => Some(self.with_bits(x86::VPXOR, ty, a, ty.mask() as u64)),
            Op::Unary(UnaryOp::FNeg) => Some(self.with_bits(x86::VXORPS, ty, a, sign_bit(ty))),
            Op::PtrAdd => self.binary(BinaryOp::Add, ty, a, b),
            Op::Binary(op) => (self.constant(inst.args[1]))
                .and_then(|constant| self.binary_with(op, ty, a, constant))
                .or_else(|| self.binary(op, ty, a, b)),
            Op::Compare(predicate) => Some([self.comparison(predicate, from, a, b); 2]),
            Op::Select => Some(self.blend(ty, a[0], b, c)),
            Op::Convert(conversion) => self.convert(conversion, from, ty, a),
            Op::Intrinsic(Intrinsic::Convert { to_signed, rounding, .. })
                if from.is_float() && ty.is_int() =>
            {
                self.round_to_int(from, ty, to_signed, rounding, a)
            }
            Op::Intrinsic(Intrinsic::Math(name)) if from == ty => self.math(name.as_str(), ty, [a, b, c]),
            _ => None,
        }
    }

    /// All lanes of an affine value.
    pub(super) fn spread(&mut self, value: Value) -> Lanes {
        let Shape::Affine { stride, index } = self.shape(value) else { unreachable!("it has its lanes") };
        let (ty, mut base) = (self.function[value].ty, self.base(value));
        if ty == Type::BOOL {
            base = self.sign_extended(ty, base);
        }
        let add = x86::VPADD[usize::from(is_long(ty))];
        let mut lanes = match base {
            Operand::Int(first) => self.series(first, stride, is_long(ty)),
            _ if stride == 0 => [self.broadcast(base, is_long(ty)); 2],
            _ => {
                let (first, steps) = (self.broadcast(base, is_long(ty)), self.series(0, stride, is_long(ty)));
                self.both(add, [first; 2], steps)
            }
        };
        if let Some(index) = index {
            let [narrow, _] = self.lanes(index.value);
            let extended =
                self.widened(if index.is_signed { x86::VPMOVSXDQ } else { x86::VPMOVZXDQ }, narrow);
            let scaled = self.times(Type::I64, extended, index.scale as u64);
            lanes =
                if (base, stride) == (Operand::Int(0), 0) { scaled } else { self.both(add, scaled, lanes) };
        }
        lanes
    }

    pub(super) fn broadcast(&mut self, scalar: Operand, is_long: bool) -> Operand {
        let scalar = self.reg(scalar);
        let first = self.unary(x86::VMOVD_FROM_SCALAR.wide(is_long), scalar.into());
        self.unary(x86::VBROADCAST[usize::from(is_long)], first)
    }

    /// The constant `first + step * lane`.
    pub(super) fn series(&mut self, first: i64, step: i64, is_long: bool) -> Lanes {
        let size = if is_long { 8 } else { 4 };
        [0, if is_long { 4 } else { 0 }].map(|start| {
            let mut bytes = [0; VECTOR_BYTES];
            for (element, lane) in bytes.chunks_mut(size).zip(start..) {
                element.copy_from_slice(&first.wrapping_add(step * lane).to_le_bytes()[..size]);
            }
            self.pooled(bytes)
        })
    }

    pub(super) fn pooled(&mut self, bytes: [u8; VECTOR_BYTES]) -> Operand {
        let offset = *self.constants.entry(bytes).or_insert_with(|| {
            self.machine.constants.push(bytes);
            ((self.machine.constants.len() - 1) * VECTOR_BYTES) as i32
        });
        Memory::new(Base::Constants, offset).into()
    }

    pub(super) fn splat(&mut self, bits: u64, is_long: bool) -> Operand {
        self.series(bits as i64, 0, is_long)[0]
    }

    pub(super) fn ones(&mut self) -> Operand {
        self.splat(u64::MAX, false)
    }

    fn not(&mut self, truths: Operand) -> Operand {
        let ones = self.ones();
        self.vector(x86::VPXOR, truths, ones)
    }

    pub(super) fn unary_with(&mut self, opcode: Opcode, a: Operand, immediate: u8) -> Operand {
        let result = self.new_reg(true);
        self.plain(opcode, Some(result), None, a, immediate.into());
        result.into()
    }

    pub(super) fn unary(&mut self, opcode: Opcode, a: Operand) -> Operand {
        self.unary_with(opcode, a, 0)
    }

    pub(super) fn vector_with(&mut self, opcode: Opcode, a: Operand, b: Operand, immediate: u8) -> Operand {
        let (a, result) = (self.vector_reg(a), self.new_reg(true));
        self.plain(opcode, Some(result), Some(a), b, immediate.into());
        result.into()
    }

    pub(super) fn vector(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Operand {
        self.vector_with(opcode, a, b, 0)
    }

    /// For an instruction that has its result in `r/m`.
    pub(super) fn extract(&mut self, opcode: Opcode, a: Operand, immediate: u8) -> Operand {
        let (a, result) = (self.vector_reg(a), self.new_reg(true));
        self.plain(opcode, Some(a), None, result, immediate.into());
        result.into()
    }

    /// The upper 128 bits.
    pub(super) fn upper(&mut self, vector: Operand) -> Operand {
        self.extract(x86::VEXTRACTI128, vector, 1)
    }

    /// Applies `map` to each half's index, or just to the first if the halves of all `args` are the same.
    pub(super) fn halves(
        &mut self,
        args: &[Lanes],
        mut map: impl FnMut(&mut Self, usize) -> Operand,
    ) -> Lanes {
        let first = map(self, 0);
        [first, if args.iter().all(|arg| arg[0] == arg[1]) { first } else { map(self, 1) }]
    }

    pub(super) fn each(&mut self, a: Lanes, mut map: impl FnMut(&mut Self, Operand) -> Operand) -> Lanes {
        self.halves(&[a], |this, half| map(this, a[half]))
    }

    pub(super) fn both(&mut self, opcode: Opcode, a: Lanes, b: Lanes) -> Lanes {
        self.halves(&[a, b], |this, half| this.vector(opcode, a[half], b[half]))
    }

    pub(super) fn with_bits(&mut self, opcode: Opcode, ty: Type, a: Lanes, bits: u64) -> Lanes {
        let constant = self.splat(bits, is_long(ty));
        self.both(opcode, a, [constant; 2])
    }

    pub(super) fn shifted(&mut self, opcode: Opcode, a: Lanes, count: u32) -> Lanes {
        self.each(a, |this, half| {
            let (half, result) = (this.vector_reg(half), this.new_reg(true));
            this.plain(opcode, None, Some(result), half, count as i32);
            result.into()
        })
    }

    pub(super) fn assign(&mut self, variables: [Reg; 2], lanes: Lanes) {
        self.push(Inst::Move(variables[0], lanes[0]));
        if variables[1] != variables[0] {
            self.push(Inst::Move(variables[1], lanes[1]));
        }
    }

    /// Takes each lane of `then` whose sign is set in `selector`, which is as wide.
    pub(super) fn pick(
        &mut self,
        is_long: bool,
        selector: Operand,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        let (selector, vvvv) = (Some(self.vector_reg(selector)), Some(self.vector_reg(otherwise)));
        let (opcode, result) = (x86::VBLENDV[usize::from(is_long)], self.new_reg(true));
        self.push(Inst::Plain(Plain { opcode, reg: Some(result), vvvv, rm: then, immediate: 0, selector }));
        result.into()
    }

    /// The `Bool`s in lanes as wide as asked.
    pub(super) fn selectors(&mut self, truths: Operand, is_long: bool) -> Lanes {
        if is_long { self.widened(x86::VPMOVSXDQ, truths) } else { [truths; 2] }
    }

    pub(super) fn blend(&mut self, ty: Type, truths: Operand, then: Lanes, otherwise: Lanes) -> Lanes {
        let selectors = self.selectors(truths, is_long(ty));
        self.halves(&[selectors], |this, half| {
            this.pick(is_long(ty), selectors[half], then[half], otherwise[half])
        })
    }

    /// Clears what an operation has left above a narrow integer.
    pub(super) fn wrapped(&mut self, ty: Type, a: Lanes) -> Lanes {
        if ty.size() < 4 { self.with_bits(x86::VPAND, ty, a, ty.mask() as u64) } else { a }
    }

    /// Extends a narrow integer to its lane, if it is signed.
    pub(super) fn extended(&mut self, ty: Type, is_signed: bool, a: Lanes) -> Lanes {
        if !is_signed || ty.size() >= 4 || ty == Type::BOOL {
            return a;
        }
        let raised = self.shifted(x86::VPSLL[0], a, 32 - ty.bits());
        self.shifted(x86::VPSRAD, raised, 32 - ty.bits())
    }

    pub(super) fn negated(&mut self, ty: Type, a: Lanes) -> Lanes {
        let zero = self.splat(0, false);
        let negated = self.both(x86::VPSUB[usize::from(is_long(ty))], [zero; 2], a);
        self.wrapped(ty, negated)
    }

    pub(super) fn times(&mut self, ty: Type, a: Lanes, factor: u64) -> Lanes {
        if factor == 1 {
            return a;
        }
        if factor.is_power_of_two() {
            return self.shifted(x86::VPSLL[usize::from(is_long(ty))], a, factor.ilog2());
        }
        let factor = self.splat(factor, is_long(ty));
        self.product(ty, a, [factor; 2])
    }

    fn product(&mut self, ty: Type, a: Lanes, b: Lanes) -> Lanes {
        if !is_long(ty) {
            return self.both(x86::VPMULLD, a, b);
        }
        let [a_high, b_high] = [a, b].map(|it| self.shifted(x86::VPSRL[1], it, 32));
        let [low, left, right] =
            [(a, b), (a_high, b), (b_high, a)].map(|(a, b)| self.both(x86::VPMULUDQ, a, b));
        let middle = self.both(x86::VPADD[1], left, right);
        let middle = self.shifted(x86::VPSLL[1], middle, 32);
        self.both(x86::VPADD[1], low, middle)
    }

    /// Where a constant makes it cheaper.
    fn binary_with(&mut self, op: BinaryOp, ty: Type, a: Lanes, constant: u64) -> Option<Lanes> {
        let (long, count) = (usize::from(is_long(ty)), constant.min(255) as u32);
        let power = (constant.is_power_of_two() && constant < sign_bit(ty)).then(|| constant.ilog2());
        let result = match (op, power) {
            (BinaryOp::Mul, _) => self.times(ty, a, constant),
            (BinaryOp::Shl, _) => self.shifted(x86::VPSLL[long], a, count),
            (BinaryOp::LShr, _) => self.shifted(x86::VPSRL[long], a, count),
            (BinaryOp::AShr, _) if long == 0 => {
                let a = self.extended(ty, true, a);
                self.shifted(x86::VPSRAD, a, count)
            }
            (BinaryOp::UDiv, Some(power)) => self.shifted(x86::VPSRL[long], a, power),
            (BinaryOp::URem, Some(_)) => self.with_bits(x86::VPAND, ty, a, constant - 1),
            (BinaryOp::SDiv | BinaryOp::SRem, Some(power)) => {
                // A negative number rounds up.
                let (zero, signed) = (self.splat(0, false), self.extended(ty, true, a));
                let is_negative = self.both(x86::VPCMPGT[long], [zero; 2], signed);
                let bias = self.with_bits(x86::VPAND, ty, is_negative, constant - 1);
                let biased = self.both(x86::VPADD[long], signed, bias);
                if op == BinaryOp::SRem {
                    let whole = self.with_bits(x86::VPAND, ty, biased, constant.wrapping_neg());
                    self.both(x86::VPSUB[long], signed, whole)
                } else {
                    let count = self.splat(power.into(), long == 1);
                    self.shifted_with_sign(long == 1, biased, [count; 2])
                }
            }
            _ => return None,
        };
        Some(self.wrapped(ty, result))
    }

    fn shifted_with_sign(&mut self, is_long: bool, a: Lanes, counts: Lanes) -> Lanes {
        if !is_long {
            return self.both(x86::VPSRAVD, a, counts);
        }
        let sign = self.splat(sign_bit(Type::I64), true);
        let [a, sign] = [a, [sign; 2]].map(|it| self.both(x86::VPSRLV.wide(true), it, counts));
        let flipped = self.both(x86::VPXOR, a, sign);
        self.both(x86::VPSUB[1], flipped, sign)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, a: Lanes, b: Lanes) -> Option<Lanes> {
        use BinaryOp::*;
        if ty == F16 {
            let [a, b] = [a, b].map(|it| self.half_to_single(it));
            let result = self.binary(op, Type::F32, a, b)?;
            return Some(self.single_to_half(result));
        }
        let is_long = is_long(ty);
        // Only the second may be in memory.
        let swaps =
            matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul) && !matches!(a[0], Operand::Reg(_));
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let result = match op {
            And => return Some(self.both(x86::VPAND, a, b)),
            Or => return Some(self.both(x86::VPOR, a, b)),
            Xor => return Some(self.both(x86::VPXOR, a, b)),
            FAdd => self.both(x86::VADDPS.double(is_long), a, b),
            FSub => self.both(x86::VSUBPS.double(is_long), a, b),
            FMul => self.both(x86::VMULPS.double(is_long), a, b),
            FDiv => self.both(x86::VDIVPS.double(is_long), a, b),
            Add => self.both(x86::VPADD[usize::from(is_long)], a, b),
            Sub => self.both(x86::VPSUB[usize::from(is_long)], a, b),
            Mul => self.product(ty, a, b),
            Shl => self.both(x86::VPSLLV.wide(is_long), a, b),
            LShr => self.both(x86::VPSRLV.wide(is_long), a, b),
            AShr => {
                let a = self.extended(ty, true, a);
                self.shifted_with_sign(is_long, a, b)
            }
            SDiv | SRem | UDiv | URem if is_long => return None,
            SDiv | SRem | UDiv | URem => {
                let is_signed = matches!(op, SDiv | SRem);
                let [a, b] = [a, b].map(|it| self.extended(ty, is_signed, it));
                let quotient = self.quotient(is_signed || ty.size() < 4, a, b);
                if matches!(op, SDiv | UDiv) {
                    quotient
                } else {
                    let whole = self.product(ty, quotient, b);
                    self.both(x86::VPSUB[0], a, whole)
                }
            }
        };
        Some(self.wrapped(ty, result))
    }

    pub(super) fn equal(&mut self, a: Lanes, b: Lanes, is_long: bool) -> Operand {
        let truths = self.both(x86::VPCMPEQ[usize::from(is_long)], a, b);
        self.narrowed(truths, is_long)
    }

    pub(super) fn comparison(&mut self, predicate: Predicate, ty: Type, a: Lanes, b: Lanes) -> Operand {
        use Predicate::*;
        if ty == F16 {
            let [a, b] = [a, b].map(|it| self.half_to_single(it));
            return self.comparison(predicate, Type::F32, a, b);
        }
        let is_long = is_long(ty);
        let float = match predicate {
            Eq => return self.equal(a, b, is_long),
            Ne | SLe | ULe => {
                let opposite = match predicate {
                    Ne => Eq,
                    SLe => SLt,
                    _ => ULt,
                };
                let fails = self.comparison(opposite, ty, b, a);
                return self.not(fails);
            }
            SLt | ULt => {
                let [a, b] = [a, b].map(|it| match predicate {
                    ULt if ty.size() >= 4 => self.with_bits(x86::VPXOR, ty, it, sign_bit(ty)),
                    _ => self.extended(ty, predicate == SLt, it),
                });
                let truths = self.both(x86::VPCMPGT[usize::from(is_long)], b, a);
                return self.narrowed(truths, is_long);
            }
            FEq => compare::EQUAL,
            FNe => compare::NOT_EQUAL,
            FLt => compare::LESS,
            FLe => compare::LESS_OR_EQUAL,
            FUnordered => compare::UNORDERED,
        };
        let truths = self.compare_floats(float, is_long, a, b);
        self.narrowed(truths, is_long)
    }

    /// The result's lanes are as wide as the floats.
    pub(super) fn compare_floats(&mut self, predicate: u8, is_long: bool, a: Lanes, b: Lanes) -> Lanes {
        self.halves(&[a, b], |this, half| {
            this.vector_with(x86::VCMPPS.double(is_long), a[half], b[half], predicate)
        })
    }
}
