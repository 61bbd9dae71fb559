//! Makes an OpenCL kernel of a CUDA one, with the hidden parameters that the runtime passes.
//!
//! A block is launched as a work-group of one dimension, since drivers form sub-groups along x alone.

mod converge;

use kernc_intern::Symbol;
use kernc_ir::{
    Access, AtomicOp, BinaryOp, Builder, Conversion, Function, Global, Intrinsic, KernelParam, MemoryScope,
    Op, Ordering, Passing, Simt, Type, Unroll, Value, WorkItem, run_pass, verify_after,
};

use crate::emit::Unflatten;
use crate::flow::{Flow, blocks_with};
use crate::prepare::{LOCAL, Prepared, local_variable, prepare};
use crate::rewrite::{prepend, replace_intrinsics};
use crate::services::{GLOBAL, count_ticks};
use crate::wait::{BARRIER, Wait};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenClKernel {
    pub function: Function,
    /// `Local` variables that the function now refers to, named after it.
    pub globals: Vec<Global>,
}

pub fn for_opencl(kernel: &Function) -> Result<OpenClKernel, String> {
    let _span = tracing::info_span!("simt_for_opencl").entered();
    let Prepared { kernel: mut function, is_uniform, warps, .. } = prepare(kernel, &|_| None)?;
    run_pass!(forget_unrolling_of_waits(&mut function));
    let has_records = warps.waits.within_warps() || warps.waits.has(Wait::Pause);
    let mut globals = Vec::from_iter(has_records.then(|| warps.variable.clone()));
    if function.listed().any(|value| function[value].op == Op::Intrinsic(Intrinsic::BarrierCount)) {
        let counter = add_local(&mut globals, kernel.name, "count", 4);
        replace_intrinsics(&mut function, |builder, intrinsic, args| {
            (intrinsic == Intrinsic::BarrierCount).then(|| count_votes(builder, counter, args[0]))
        });
    }
    replace_intrinsics(&mut function, |builder, intrinsic, _| {
        (intrinsic == Intrinsic::Simt(Simt::Clock)).then(|| count_ticks(builder))
    });
    verify_after("count_votes and count_ticks", &function);
    if !is_uniform {
        let flags = add_local(&mut globals, kernel.name, "flags", 8);
        run_pass!(converge::run_in_rounds(&mut function, flags, has_records.then_some(&warps)));
        run_pass!(disguise_dynamic_shared(&mut function));
    }
    run_pass!(make_pointers_global(&mut function));
    run_pass!(flatten_block(&mut function));
    Ok(OpenClKernel { function, globals })
}

/// A driver for a CPU cuts the kernel at each barrier, and can take minutes over an unrolled loop of shuffles.
fn forget_unrolling_of_waits(kernel: &mut Function) {
    let asks = |unroll| matches!(unroll, Unroll::Fully | Unroll::By(2..));
    if !kernel.blocks.iter().any(|block| asks(block.unroll)) {
        return;
    }
    for header in Flow::new(kernel).loops_around(blocks_with(kernel, |inst| Wait::of(&inst.op).is_some())) {
        if asks(kernel[header].unroll) {
            kernel[header].unroll = Unroll::Allowed;
        }
    }
}

/// Passes the address through an integer, and adds a zero that no compiler knows.
///
/// Intel's driver follows a `local` parameter through every use, and runs out of memory in the rounds' phis.
fn disguise_dynamic_shared(kernel: &mut Function) {
    let uses: Vec<_> =
        kernel.listed().filter(|&it| kernel[it].op == Op::Intrinsic(Intrinsic::DynamicShared)).collect();
    if uses.is_empty() {
        return;
    }
    let disguised = prepend(kernel, |builder| {
        let address = builder.intrinsic(Intrinsic::DynamicShared, &[], LOCAL);
        let number = builder.convert(Conversion::PtrToInt, address, Type::I64);
        let width = builder.intrinsic(Intrinsic::WorkItem(WorkItem::LocalSize, 0), &[], Type::I64);
        let zero = builder.binary_with(BinaryOp::LShr, width, 31);
        let same = builder.binary(BinaryOp::Add, number, zero);
        builder.convert(Conversion::IntToPtr, same, LOCAL)
    });
    kernel.map_uses(|value| if uses.contains(&value) { disguised } else { value });
}

fn add_local(globals: &mut Vec<Global>, kernel: Symbol, suffix: &str, size: u64) -> Symbol {
    globals.push(local_variable(kernel, suffix, size));
    globals[globals.len() - 1].name
}

fn make_pointers_global(kernel: &mut Function) {
    for (index, param) in kernel.params().to_vec().into_iter().enumerate() {
        if kernel[param].ty == Type::PTR {
            kernel.signature.params[index] = Passing::Value(GLOBAL);
            kernel.retype_param(Function::ENTRY, index, GLOBAL, Conversion::AddressSpace);
        }
    }
}

fn add_hidden_param(kernel: &mut Function, name: &str, type_name: &str, ty: Type) -> Value {
    if let Some(info) = kernel.kernel.as_mut().filter(|it| it.params.len() == kernel.signature.params.len()) {
        let (name, type_name) = (Symbol::new(name), Symbol::new(type_name));
        info.params.push(KernelParam {
            name,
            type_name,
            is_const: false,
            is_restrict: false,
            is_volatile: false,
        });
    }
    kernel.signature.params.push(Passing::Value(ty));
    kernel.add_param(Function::ENTRY, ty)
}

/// Adds the hidden parameters, and answers the queries about the block from them.
fn flatten_block(kernel: &mut Function) {
    let dynamic_shared = add_hidden_param(kernel, "__dynamic_shared", "char*", LOCAL);
    let sizes =
        ["__block_x", "__block_y", "__block_z"].map(|name| add_hidden_param(kernel, name, "uint", Type::I32));
    let services = add_hidden_param(kernel, "__services", "void*", GLOBAL);
    let (flat, rank, indices) = prepend(kernel, |builder| {
        let flat = builder.push(Op::Undef, &[], Type::I64);
        let rank = builder.resize(flat, Type::I32, false);
        (flat, rank, Unflatten::new(builder, sizes).indices(builder, rank))
    });
    replace_intrinsics(kernel, |builder, intrinsic, _| {
        let (values, dimension) = match intrinsic {
            Intrinsic::DynamicShared => return Some(dynamic_shared),
            Intrinsic::Simt(Simt::Rank) => return Some(rank),
            Intrinsic::Simt(Simt::Services) => return Some(services),
            Intrinsic::WorkItem(WorkItem::LocalId, dimension) => (indices, dimension),
            Intrinsic::WorkItem(WorkItem::LocalSize, dimension) => (sizes, dimension),
            _ => return None,
        };
        Some(builder.resize(values[usize::from(dimension)], Type::I64, false))
    });
    // Only now, or it would have been replaced too.
    kernel[flat].op = Op::Intrinsic(Intrinsic::WorkItem(WorkItem::LocalId, 0));
}

/// Every thread clears the counter, since any one of them may have returned.
fn count_votes(builder: &mut Builder<'_>, counter: Symbol, vote: Value) -> Value {
    let counter = builder.push(Op::Address(counter), &[], LOCAL);
    let (zero, vote) = (builder.int(Type::I32, 0), builder.resize(vote, Type::I32, false));
    builder.store(counter, zero, Access::aligned(4));
    builder.intrinsic(BARRIER, &[], Type::VOID);
    builder.push(
        Op::Atomic(AtomicOp::Add, Ordering::Relaxed, MemoryScope::Group),
        &[counter, vote],
        Type::I32,
    );
    builder.intrinsic(BARRIER, &[], Type::VOID);
    let count = builder.load(Type::I32, counter, Access::aligned(4));
    builder.intrinsic(BARRIER, &[], Type::VOID);
    count
}
