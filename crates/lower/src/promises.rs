//! What the language and the options let the passes assume about arithmetic.

use kernc_ir::{BinaryOp, Flags, Type};
use kernc_source::{Options, Side};

/// The flags of a function's written arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct Promises {
    signed: Flags,
    float: Flags,
}

impl Promises {
    pub fn new(options: Options, side: Side, is_exact: bool) -> Self {
        let (mut signed, mut float) = (Flags::empty(), Flags::empty());
        signed.set(Flags::NO_SIGNED_WRAP, !options.signed_overflow_wraps);
        float.set(Flags::CONTRACT, side == Side::Device && options.contracts && !is_exact);
        float.set(Flags::RELAXED, options.dialect.is_opencl() && options.fast_math);
        Self { signed, float }
    }

    pub fn flags(self, op: BinaryOp, ty: Type, is_signed: bool) -> Flags {
        match op {
            BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul => self.float,
            BinaryOp::FDiv => self.float & Flags::RELAXED,
            // Lanes wrap, and so does a narrow type, whose arithmetic is an `int`'s.
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul
                if is_signed && matches!(ty, Type::I32 | Type::I64) =>
            {
                self.signed
            }
            _ => Flags::empty(),
        }
    }
}
