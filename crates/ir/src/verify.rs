//! Checks the invariants that passes and back ends rely on.
//!
//! - Every handle is in range, and no instruction is listed twice.
//! - The entry block's parameters are the signature's, and nothing jumps to it.
//! - A block's parameters are `Op::Param`s, and no other instruction is.
//! - In a reachable block, each value that is used has a result, and its definition dominates the use.
//! - Each edge passes one value of the right type for each parameter.
//! - Each operation has the arguments and the types that its comment in `op.rs` gives.
//! - A constant has no bits beyond its width, alignments are powers of two, and a switch's cases differ.
//! - No `Bool` is in memory or crosses a call.
//! - In a block that ends with an `Invoke`, only free instructions follow the last call.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::cfg::{Cfg, Dominators};
use crate::text::Line;
use crate::{
    AddressSpace, AtomicOp, BinaryOp, Block, Conversion, Function, Inst, Intrinsic, Op, Predicate, Scalar,
    Signature, Simt, Terminator, Type, UnaryOp, Value,
};

/// The first invariant that `function` breaks.
pub fn verify(function: &Function) -> Result<(), String> {
    check_handles(function)
        .and_then(|()| check_blocks(function))
        .map_err(|fault| format!("invalid IR in @{}: {fault}", function.name.as_str()))
}

/// Panics if what `pass` has left is invalid. It looks only in a debug build, or if `KERNC_VERIFY` is set.
#[inline]
pub fn verify_after(pass: &str, function: &Function) {
    static IS_ON: LazyLock<bool> =
        LazyLock::new(|| cfg!(debug_assertions) || std::env::var_os("KERNC_VERIFY").is_some());
    if *IS_ON && let Err(fault) = verify(function) {
        panic!("after {pass}, {fault}\n{function}");
    }
}

/// Makes the call, and then [verifies](verify_after) its first argument under the callee's name.
#[macro_export]
macro_rules! run_pass {
    ($($pass:ident)::+($function:expr $(, $argument:expr)*)) => {{
        let result = $($pass)::+($function $(, $argument)*);
        $crate::verify_after(concat!($("::", stringify!($pass)),+).split_at(2).1, $function);
        result
    }};
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn check_handles(function: &Function) -> Result<(), String> {
    require(!function.blocks.is_empty(), || "it has no entry block".into())?;
    let exists =
        |value: Value| require(value.index() < function.insts.len(), || format!("no {value} exists"));
    let mut listed = vec![false; function.insts.len()];
    for block in function.block_ids() {
        let data = &function[block];
        for (index, &value) in data.params.iter().chain(&data.insts).enumerate() {
            exists(value)?;
            require(!std::mem::replace(&mut listed[value.index()], true), || {
                format!("{value} is listed twice")
            })?;
            let is_param = index < data.params.len();
            require(is_param == (function[value].op == Op::Param), || format!("{value} is out of place"))?;
            function[value].args.iter().copied().try_for_each(exists)?;
        }
        data.terminator.values().try_for_each(exists)?;
        for next in data.terminator.successors() {
            let valid = next != Function::ENTRY && next.index() < function.blocks.len();
            require(valid, || format!("{block} cannot jump to {next}"))?;
        }
    }
    require(function.slots.iter().all(|slot| slot.align.is_power_of_two()), || {
        "a slot is misaligned".into()
    })?;
    let params = function.params().iter().map(|&param| function[param].ty);
    require(takes(&function.signature, params), || "the entry's parameters do not fit the signature".into())
}

fn check_blocks(function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    // Filled in reverse postorder, so a later definition in the same block is still missing.
    let mut homes: Vec<Option<Block>> = vec![None; function.insts.len()];
    for &block in cfg.reverse_postorder() {
        let data = &function[block];
        let available = |homes: &[Option<Block>], value: Value| {
            homes[value.index()].is_some_and(|home| dominators.dominates(home, block))
                && function[value].ty != Type::VOID
        };
        for &value in data.params.iter().chain(&data.insts) {
            let inst = &function[value];
            if let Some(arg) = inst.args.iter().find(|&&arg| !available(&homes, arg)) {
                return Err(format!("{arg} is not available at `{}`", Line(function, value)));
            }
            let args: Vec<Type> = inst.args.iter().map(|&arg| function[arg].ty).collect();
            require(matches!(inst.ty.lanes, 1..=4 | 8 | 16) && is_well_typed(function, inst, &args), || {
                let types: Vec<String> = args.iter().map(Type::to_string).collect();
                format!("`{}` is ill-typed, with arguments ({})", Line(function, value), types.join(", "))
            })?;
            homes[value.index()] = Some(block);
        }
        if let Some(value) = data.terminator.values().find(|&value| !available(&homes, value)) {
            return Err(format!("{value} is not available at the end of {block}"));
        }
        let last = data.insts.iter().map(|&value| &function[value].op).rfind(|op| !op.is_free());
        let invokes = matches!(data.terminator, Terminator::Invoke { .. });
        require(!invokes || last.is_some_and(Op::is_call), || format!("{block} has no call to invoke"))?;
        require(ends_well(function, &data.terminator), || {
            format!("`{}` in {block} is ill-typed", data.terminator)
        })?;
    }
    Ok(())
}

fn ends_well(function: &Function, terminator: &Terminator) -> bool {
    let type_of = |value: &Value| function[*value].ty;
    let edges_fit = terminator
        .targets()
        .iter()
        .all(|target| target.args.iter().map(type_of).eq(function[target.block].params.iter().map(type_of)));
    edges_fit
        && match terminator {
            Terminator::Branch(condition, _) => type_of(condition) == Type::BOOL,
            Terminator::Switch { value, cases, targets } => {
                let ty = type_of(value);
                let mut seen = FxHashSet::default();
                ty.is_int()
                    && !ty.is_vector()
                    && targets.len() == cases.len() + 1
                    && cases.iter().all(|&case| u128::from(case) <= ty.mask() && seen.insert(case))
            }
            Terminator::Return(value) => {
                value.as_ref().map_or(Type::VOID, type_of) == function.signature.result_type()
            }
            Terminator::Invoke { landing, .. } | Terminator::Resume(landing) => is_pointer(type_of(landing)),
            Terminator::Jump(_) | Terminator::Trap | Terminator::Unreachable => true,
        }
}

fn takes(signature: &Signature, args: impl Iterator<Item = Type>) -> bool {
    signature.argument_types().eq(args)
        && signature.argument_types().all(is_storable)
        && signature.result_type().scalar != Scalar::Bool
}

fn is_pointer(ty: Type) -> bool {
    ty.address_space().is_some() && !ty.is_vector()
}

fn is_storable(ty: Type) -> bool {
    !matches!(ty.scalar, Scalar::Void | Scalar::Bool)
}

fn is_logical(ty: Type) -> bool {
    ty.is_int() || ty.scalar == Scalar::Bool
}

fn is_well_typed(function: &Function, inst: &Inst, args: &[Type]) -> bool {
    use BinaryOp::*;
    let ty = inst.ty;
    if let Op::Load(access) | Op::Store(access) | Op::Copy(access) | Op::Fill(access) = inst.op
        && !access.align.is_power_of_two()
    {
        return false;
    }
    match (&inst.op, args) {
        (Op::Param | Op::Undef, []) => ty != Type::VOID,
        (Op::Const(bits), []) => {
            let has_bits = is_logical(ty) || ty.is_float() || ty == Type::opaque(crate::Opaque::Sampler);
            ty != Type::VOID && *bits <= if has_bits { ty.mask() } else { 0 }
        }
        (Op::SlotAddress(slot), []) => {
            slot.index() < function.slots.len() && ty == Type::ptr(AddressSpace::Private)
        }
        (Op::Address(_) | Op::ThreadLocalAddress(_), []) => is_pointer(ty),
        (Op::Unary(UnaryOp::Neg), &[a]) => a == ty && ty.is_int(),
        (Op::Unary(UnaryOp::Not), &[a]) => a == ty && is_logical(ty),
        (Op::Unary(UnaryOp::FNeg), &[a]) => a == ty && ty.is_float(),
        (Op::Binary(FAdd | FSub | FMul | FDiv), _) => args == [ty, ty] && ty.is_float(),
        (Op::Binary(And | Or | Xor), _) => args == [ty, ty] && is_logical(ty),
        (Op::Binary(_), _) => args == [ty, ty] && ty.is_int(),
        (Op::Compare(predicate), &[a, b]) => {
            a == b
                && ty == a.with_scalar(Scalar::Bool)
                && match predicate {
                    Predicate::Eq | Predicate::Ne => is_logical(a) || is_pointer(a),
                    Predicate::SLt | Predicate::SLe => a.is_int(),
                    Predicate::ULt | Predicate::ULe => a.is_int() || is_pointer(a),
                    _ => a.is_float(),
                }
        }
        (Op::Select, &[condition, a, b]) => {
            (condition == Type::BOOL || condition == ty.with_scalar(Scalar::Bool)) && a == ty && b == ty
        }
        (Op::Convert(conversion), &[from]) => converts(*conversion, from, ty),
        (Op::PtrAdd, _) => args == [ty, Type::I64] && is_pointer(ty),
        (Op::Load(_), &[address]) => is_pointer(address) && is_storable(ty),
        (Op::Store(_), &[address, value]) => is_pointer(address) && is_storable(value) && ty == Type::VOID,
        (Op::Copy(_), &[to, from, Type::I64]) => is_pointer(to) && is_pointer(from) && ty == Type::VOID,
        (Op::Fill(_), &[to, Type::I8, Type::I64]) => is_pointer(to) && ty == Type::VOID,
        (Op::Atomic(op, ..), [address, rest @ ..]) => {
            is_pointer(*address)
                && match op {
                    AtomicOp::Load => rest.is_empty() && is_storable(ty),
                    AtomicOp::Store => rest.len() == 1 && ty == Type::VOID,
                    AtomicOp::Exchange => rest == [ty],
                    AtomicOp::CompareExchange => rest == [ty, ty] && ty.is_int(),
                    _ => rest == [ty] && ty.is_int(),
                }
        }
        (Op::Compose, _) => {
            ty.is_vector() && args.len() == ty.lanes.into() && args.iter().all(|&lane| lane == ty.element())
        }
        (Op::Extract, &[vector, Type::I32]) => vector.is_vector() && ty == vector.element(),
        (Op::Insert, _) => ty.is_vector() && args == [ty, Type::I32, ty.element()],
        (Op::Shuffle(lanes), &[a, b]) => {
            a == b
                && a.is_vector()
                && ty.is_vector()
                && a.scalar == ty.scalar
                && lanes.len() == ty.lanes.into()
                && lanes.iter().all(|&lane| lane < 2 * a.lanes)
        }
        (Op::Call(_, signature), args) | (Op::CallIndirect(signature), [args @ .., Type::PTR]) => {
            takes(signature, args.iter().copied()) && ty == signature.result_type()
        }
        (Op::Selector(_), []) => ty == Type::I32,
        (Op::VaStart, &[list]) => is_pointer(list) && ty == Type::VOID,
        (Op::VaArg(_), &[list]) => is_pointer(list) && is_pointer(ty),
        (Op::Intrinsic(intrinsic), _) => match intrinsic {
            Intrinsic::Math(_) => !args.is_empty() && ty != Type::VOID,
            Intrinsic::Convert { .. } => args.len() == 1 && args[0].lanes == ty.lanes,
            Intrinsic::WorkItem(_, dimension) => *dimension < 3 && args.is_empty() && ty == Type::I64,
            Intrinsic::WorkDimensions => args.is_empty() && ty == Type::I32,
            Intrinsic::DynamicShared => args.is_empty() && ty == Type::ptr(AddressSpace::Local),
            Intrinsic::Barrier { .. } | Intrinsic::Fence(..) => args.is_empty() && ty == Type::VOID,
            Intrinsic::BarrierCount => args == [Type::BOOL] && ty == Type::I32,
            // Once its exchange goes through memory, a warp operation is a bare wait.
            Intrinsic::Simt(Simt::Offer | Simt::Vote | Simt::Step) if ty == Type::VOID => args.is_empty(),
            Intrinsic::Simt(Simt::Rank | Simt::Step) => args.is_empty() && ty == Type::I32,
            Intrinsic::Simt(Simt::Offer) => args == [Type::I32, Type::I64] && ty == Type::I32,
            Intrinsic::Simt(Simt::Offered) => args == [Type::I32] && ty == Type::I64,
            Intrinsic::Simt(Simt::Vote) => args == [Type::I32, Type::BOOL] && ty == Type::I32,
            Intrinsic::Simt(Simt::Leave) => args.is_empty() && ty == Type::VOID,
            Intrinsic::Simt(Simt::Clock) => args.is_empty() && ty == Type::I64,
            Intrinsic::Simt(Simt::Services | Simt::Stack) => args.is_empty() && is_pointer(ty),
            Intrinsic::MathInMemory(..) | Intrinsic::Printf => args.iter().copied().any(is_pointer),
            Intrinsic::Instruction(..) => true,
            Intrinsic::Variable(_) => args.is_empty() && ty.is_int(),
            Intrinsic::AsyncCopy(_) => args.len() == 5,
            Intrinsic::WaitEvents => args.len() == 2,
            Intrinsic::OnPtx => args.is_empty() && ty == Type::BOOL,
            Intrinsic::Assembly(_) => ty == Type::I32,
            Intrinsic::AssemblyOutput(_) => args == [Type::I32] && ty != Type::VOID,
            Intrinsic::Statement => args.is_empty() && ty == Type::VOID,
            Intrinsic::Declare(_) => args.len() == 1 && is_pointer(args[0]) && ty == Type::VOID,
            Intrinsic::Alloca => args == [Type::I64] && is_pointer(ty),
        },
        _ => false,
    }
}

fn converts(conversion: Conversion, from: Type, to: Type) -> bool {
    let is_number = |ty: Type| ty.is_int() || ty.is_float();
    match conversion {
        Conversion::Bitcast => is_number(from) && is_number(to) && from.size() == to.size(),
        _ if from.lanes != to.lanes => false,
        Conversion::Truncate => from.is_int() && to.is_int() && from.bits() > to.bits(),
        Conversion::ZeroExtend | Conversion::SignExtend => {
            is_logical(from) && to.is_int() && from.bits() < to.bits()
        }
        Conversion::FloatResize => from.is_float() && to.is_float() && from != to,
        Conversion::FloatToSigned | Conversion::FloatToUnsigned => from.is_float() && to.is_int(),
        Conversion::SignedToFloat | Conversion::UnsignedToFloat => from.is_int() && to.is_float(),
        Conversion::PtrToInt => is_pointer(from) && to == Type::I64,
        Conversion::IntToPtr => from == Type::I64 && is_pointer(to),
        Conversion::AddressSpace => {
            is_pointer(from) && is_pointer(to) && (from == Type::PTR) != (to == Type::PTR)
        }
    }
}
