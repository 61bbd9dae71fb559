//! How a value differs from lane to lane.

use kernc_ir::{BinaryOp, Conversion, Function, Inst, Op, Scalar, Type, Value};

use super::{CrossLane, LANES};

/// Keeps all offsets within a vector far inside 32 bits.
const MAX_FACTOR: i64 = 1 << 24;
const LANE_BITS: u32 = LANES.ilog2();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A base that all lanes share, plus `stride` times the lane's number, plus the `index`. The sum wraps
    /// as the type does. Only integers of 32 and 64 bits have more than the base.
    Affine {
        stride: i64,
        index: Option<Index>,
    },
    Varying,
}

/// An `I32` that is not uniform, extended to 64 bits and scaled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Index {
    pub value: Value,
    pub is_signed: bool,
    pub scale: i64,
}

impl Shape {
    pub const UNIFORM: Shape = Shape::linear(0);

    const fn linear(stride: i64) -> Self {
        Shape::Affine { stride, index: None }
    }

    fn scaled(self, factor: i64) -> Self {
        let scale = |it: i64| it.checked_mul(factor).filter(|it| (-MAX_FACTOR..MAX_FACTOR).contains(it));
        let scaled = || {
            let Shape::Affine { stride, index } = self else { return None };
            let index = match index {
                Some(index) => Some(Index { scale: scale(index.scale)?, ..index }),
                None => None,
            };
            Some(Shape::Affine { stride: scale(stride)?, index })
        };
        scaled().unwrap_or(Shape::Varying)
    }

    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Shape::Affine { stride: a, index }, Shape::Affine { stride: b, index: None })
            | (Shape::Affine { stride: a, index: None }, Shape::Affine { stride: b, index }) => {
                Shape::Affine { stride: a + b, index }.scaled(1)
            }
            _ => Shape::Varying,
        }
    }
}

/// What the operations alone say about an integer.
#[derive(Clone, Copy)]
struct Bits {
    /// How many of the lowest are zero in the first lane.
    zeros: u32,
    /// No lane has more, read without a sign.
    max: u64,
}

/// The rules that give an instruction's shape from those of its arguments.
pub struct Rules<'f> {
    function: &'f Function,
    bits: Vec<Bits>,
}

impl<'f> Rules<'f> {
    /// `function` is compact.
    pub fn new(function: &'f Function) -> Self {
        let mut rules = Self { function, bits: Vec::with_capacity(function.insts.len()) };
        for inst in &function.insts {
            let (bits, limit) = (rules.bits_of(inst), inst.ty.mask() as u64);
            rules.bits.push(Bits { max: bits.max.min(limit), ..bits });
        }
        rules
    }

    fn bits_of(&self, inst: &Inst) -> Bits {
        let arg = |index: usize| self.bits[inst.args[index].index()];
        let unknown = Bits { zeros: 0, max: u64::MAX };
        let (a, b) = match inst.op {
            Op::Const(bits) => return Bits { zeros: (bits as u64).trailing_zeros(), max: bits as u64 },
            Op::Convert(Conversion::ZeroExtend | Conversion::Truncate) => return arg(0),
            Op::Convert(Conversion::SignExtend) if self.is_positive(inst.args[0]) => return arg(0),
            Op::Binary(_) => (arg(0), arg(1)),
            ref op if CrossLane::of(op) == Some(CrossLane::Index) => {
                return Bits { zeros: 64, max: u64::from(LANES) - 1 };
            }
            _ => return unknown,
        };
        let product = |b: Bits| Bits { zeros: (a.zeros + b.zeros).min(64), max: a.max.saturating_mul(b.max) };
        let count = self.function.constant(inst.args[1]).filter(|&it| it < inst.ty.bits().min(64).into());
        match (&inst.op, count) {
            (Op::Binary(BinaryOp::Add | BinaryOp::Or), _) => {
                Bits { zeros: a.zeros.min(b.zeros), max: a.max.saturating_add(b.max) }
            }
            (Op::Binary(BinaryOp::Sub), _) => Bits { zeros: a.zeros.min(b.zeros), ..unknown },
            (Op::Binary(BinaryOp::Mul), _) => product(b),
            (Op::Binary(BinaryOp::Shl), Some(count)) => {
                product(Bits { zeros: count as u32, max: 1 << count })
            }
            (Op::Binary(BinaryOp::AShr | BinaryOp::SDiv | BinaryOp::SRem), _)
                if !inst.args.iter().all(|&arg| self.is_positive(arg)) =>
            {
                unknown
            }
            (Op::Binary(BinaryOp::LShr | BinaryOp::AShr), Some(count)) => {
                Bits { zeros: 0, max: a.max >> count }
            }
            (Op::Binary(BinaryOp::And), _) => Bits { zeros: a.zeros.max(b.zeros), max: a.max.min(b.max) },
            (Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv), _) => Bits { zeros: 0, ..a },
            (Op::Binary(BinaryOp::URem | BinaryOp::SRem), _) => Bits { zeros: a.zeros.min(b.zeros), ..a },
            _ => unknown,
        }
    }

    /// Whether no lane has the sign bit.
    pub fn is_positive(&self, value: Value) -> bool {
        u128::from(self.bits[value.index()].max) <= self.function[value].ty.mask() >> 1
    }

    /// Whether truncating it to `ty` changes no lane.
    pub fn fits(&self, value: Value, ty: Type) -> bool {
        u128::from(self.bits[value.index()].max) <= ty.mask()
    }

    /// Whether its lanes differ only in the bits that are zero in the first.
    fn is_aligned(&self, value: Value, stride: i64) -> bool {
        stride > 0 && (stride * (i64::from(LANES) - 1)) >> self.bits[value.index()].zeros.min(31) == 0
    }

    pub fn apply(&self, inst: &Inst, shape_of: impl Fn(Value) -> Shape) -> Shape {
        match CrossLane::of(&inst.op) {
            Some(CrossLane::Index) => return Shape::linear(1),
            Some(_) => return Shape::UNIFORM,
            None => {}
        }
        if inst.args.iter().all(|&arg| shape_of(arg) == Shape::UNIFORM) {
            let is_once = matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Copy(_) | Op::Fill(_));
            return if is_once || inst.op.is_pure() { Shape::UNIFORM } else { Shape::Varying };
        }
        if !matches!(inst.ty.scalar, Scalar::I32 | Scalar::I64 | Scalar::Ptr(_)) {
            return Shape::Varying;
        }
        let arg = |index: usize| shape_of(inst.args[index]);
        match inst.op {
            Op::PtrAdd | Op::Binary(BinaryOp::Add) => arg(0).plus(arg(1)),
            Op::Binary(BinaryOp::Sub) => arg(0).plus(arg(1).scaled(-1)),
            Op::Binary(op) if let Some(bits) = self.function.constant(inst.args[1]) => {
                self.with_constant(op, inst.args[0], arg(0), inst.ty.signed(bits) as i64)
            }
            Op::Convert(conversion) => self.converted(conversion, inst.args[0], arg(0)),
            Op::Select if arg(0) == Shape::UNIFORM && arg(1) == arg(2) => arg(1),
            _ => Shape::Varying,
        }
    }

    fn with_constant(&self, op: BinaryOp, value: Value, shape: Shape, constant: i64) -> Shape {
        let lanes = i64::from(LANES);
        let is_row = shape == Shape::linear(1) && self.is_aligned(value, 1);
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let keeps_rows = constant > 0 && constant % lanes == 0 && (!is_signed || self.is_positive(value));
        match op {
            BinaryOp::Mul => shape.scaled(constant),
            BinaryOp::Shl if (0..31).contains(&constant) => shape.scaled(1 << constant),
            _ if !is_row => Shape::Varying,
            BinaryOp::LShr | BinaryOp::AShr if (LANE_BITS.into()..32).contains(&constant) => Shape::UNIFORM,
            BinaryOp::And if constant & (lanes - 1) == 0 => Shape::UNIFORM,
            BinaryOp::And if !constant & (lanes - 1) == 0 => shape,
            BinaryOp::Or | BinaryOp::Xor if constant & (lanes - 1) == 0 => shape,
            BinaryOp::UDiv | BinaryOp::SDiv if keeps_rows => Shape::UNIFORM,
            BinaryOp::URem | BinaryOp::SRem if keeps_rows => shape,
            _ => Shape::Varying,
        }
    }

    fn converted(&self, conversion: Conversion, value: Value, shape: Shape) -> Shape {
        let stride = match shape {
            Shape::Affine { stride, index: None } => Some(stride),
            _ => None,
        };
        match conversion {
            Conversion::PtrToInt | Conversion::IntToPtr | Conversion::AddressSpace => shape,
            Conversion::Truncate if stride.is_some() => shape,
            Conversion::SignExtend | Conversion::ZeroExtend if self.function[value].ty == Type::I32 => {
                if stride.is_some_and(|stride| self.is_positive(value) || self.is_aligned(value, stride)) {
                    return shape;
                }
                let is_signed = conversion == Conversion::SignExtend || self.is_positive(value);
                Shape::Affine { stride: 0, index: Some(Index { value, is_signed, scale: 1 }) }
            }
            _ => Shape::Varying,
        }
    }
}
