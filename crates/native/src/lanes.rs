//! A second back end, for a function that eight lanes run together in AVX2's vectors.
//!
//! The input is scalar IR. All lanes get the same argument and share the slots; they differ only in what
//! follows from [`CrossLane::Index`]. Each may take its own path, and one that is not on a path neither reads
//! nor writes there. The code needs an x86-64-v3 processor, and computes what [`compile`](crate::compile)'s would.
//!
//! Cranelift has neither 256-bit vectors nor masks, so this selects instructions and allocates registers itself.

mod allocate;
mod encode;
mod machine;
mod opcode;
mod order;
mod plan;
mod select;
mod serial;
mod shape;

use kernc_ir::{Function, Intrinsic, Op, Scalar, Type};

use crate::Code;

pub const LANES: u32 = 8;

/// The operations that only such a function has. Each is an `Intrinsic::Instruction`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CrossLane {
    /// `lane_index` gives the lane's number as an `I32`.
    Index,
    /// `lane_ballot` takes a `Bool`, and gives an `I32` with a bit for each lane that is here and passes true.
    Ballot,
    /// `lane_sum` takes an `I32` from all lanes, and gives their sum.
    Sum,
}

impl CrossLane {
    fn of(op: &Op) -> Option<Self> {
        let Op::Intrinsic(Intrinsic::Instruction(name, None)) = op else { return None };
        match name.as_str() {
            "lane_index" => Some(Self::Index),
            "lane_ballot" => Some(Self::Ballot),
            "lane_sum" => Some(Self::Sum),
            _ => None,
        }
    }
}

/// Compiles a compact function that takes one pointer, and whose loops have one back edge each.
/// `compile_helper` is given the scalar functions that it needs. An error says why lanes cannot run it.
pub fn compile_lanes(
    function: &Function,
    compile_helper: impl Fn(Function) -> Result<Code, String>,
) -> Result<Code, String> {
    let _span = tracing::info_span!("compile_lanes").entered();
    let is_odd = |ty: Type| ty.is_vector() || matches!(ty.scalar, Scalar::I128 | Scalar::F80);
    if function.insts.iter().any(|inst| is_odd(inst.ty)) {
        return Err("a value has more than 64 bits".into());
    }
    let plan = plan::Plan::new(function)?;
    let (machine, helpers) = select::select(function, &plan)?;
    let helpers: Result<Vec<Code>, _> = helpers.iter().map(|it| compile_helper(it.function())).collect();
    Ok(encode::encode(function, machine, &helpers?))
}

/// Whether a lane of this type has 64 bits, so that all lanes take two vectors. Any other has 32.
fn is_long(ty: Type) -> bool {
    ty.size() == 8
}
