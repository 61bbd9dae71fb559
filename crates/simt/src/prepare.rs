//! Brings a kernel into the form that both transforms start from.
//!
//! Afterwards it is compact, a thread ends only by returning, the only work-item queries are CUDA's
//! four and the rank, nothing writes to the bytes of a by-value argument, and all waits are explicit.

use kernc_intern::Symbol;
use kernc_ir::passes::compact;
use kernc_ir::{
    Access, AddressSpace, BinaryOp, Builder, Conversion, Function, Global, Inst, Intrinsic, Linkage, Op,
    Passing, Simt, Terminator, Type, Value, WorkItem, run_pass, verify_after,
};

use crate::lockstep::keep_warps_in_step;
use crate::sanitize;
use crate::services::{Needs, borrow_stack, uses};
use crate::spin::{insert_pauses, may_wait_for_other_blocks};
use crate::uniform::Uniformity;
use crate::wait::{Wait, Waits};
use crate::warp::Warps;

pub const LOCAL: Type = Type::ptr(AddressSpace::Local);

pub struct Prepared {
    pub kernel: Function,
    /// Whether all threads reach each wait together. Then the waits are barriers.
    pub is_uniform: bool,
    pub warps: Warps,
    pub needs: Needs,
}

/// `shared` gives the `Local` globals of a kernel that is sanitized.
pub fn prepare<'g>(
    kernel: &Function,
    shared: &dyn Fn(Symbol) -> Option<&'g Global>,
) -> Result<Prepared, String> {
    if kernel.signature.result != Passing::Value(Type::VOID) {
        return Err(format!("the kernel `{}` must return void", kernel.name.as_str()));
    }
    let mut kernel = kernel.clone();
    compact(&mut kernel);
    for block in kernel.block_ids() {
        if kernel[block].terminator == Terminator::Trap {
            kernel[block].terminator = Terminator::Return(None);
            sanitize::leave(&mut kernel, block);
        }
    }
    replace_intrinsics(&mut kernel, derive_query);
    verify_after("derive_query", &kernel);
    run_pass!(copy_written_arguments(&mut kernel));
    run_pass!(insert_pauses(&mut kernel));
    run_pass!(keep_warps_in_step(&mut kernel));
    let waits = Waits::of(&kernel);
    let needs = Needs {
        services: waits.has(Wait::Pause) || uses(&kernel, Simt::Services) || uses(&kernel, Simt::Clock),
        stacks: uses(&kernel, Simt::Stack),
        other_blocks: may_wait_for_other_blocks(&kernel),
    };
    if needs.stacks {
        run_pass!(borrow_stack(&mut kernel));
    }
    if !waits.is_empty() || needs.stacks {
        compact(&mut kernel);
    }
    let is_uniform =
        waits.is_empty() || (!waits.has(Wait::Pause) && Uniformity::new(&kernel).has_uniform_waits(&kernel));
    if kernel.is_sanitized {
        run_pass!(
            sanitize::watch_kernel(&mut kernel, &|name| shared(name).map_or(0, |variable| variable.size))
        );
        compact(&mut kernel);
    }
    let warps = run_pass!(Warps::lower(&mut kernel, is_uniform));
    kernel.redeclare_after(|op| Wait::of(op).is_some());
    verify_after("redeclare_after", &kernel);
    Ok(Prepared { kernel, is_uniform, warps, needs })
}

/// A shared variable that a transform needs, named after the kernel.
pub fn local_variable(kernel: Symbol, suffix: &str, size: u64) -> Global {
    Global {
        name: Symbol::new(&format!("{}.{suffix}", kernel.as_str())),
        linkage: Linkage::Internal,
        space: AddressSpace::Local,
        size,
        align: 8,
        read_only: false,
        thread_local: false,
        in_constant_bank: false,
        bytes: Vec::new(),
        relocations: Vec::new(),
    }
}

/// Lets `replace` emit code in the place of each intrinsic, given its arguments, and name the result.
pub fn replace_intrinsics(
    function: &mut Function,
    mut replace: impl FnMut(&mut Builder<'_>, Intrinsic, &[Value]) -> Option<Value>,
) {
    replace_insts(function, |builder, value| {
        let Inst { op: Op::Intrinsic(intrinsic), ref args, .. } = builder.function[value] else {
            return None;
        };
        let args = args.clone();
        replace(builder, intrinsic, &args)
    });
}

/// Lets `replace` emit code in the place of each instruction, and name the result.
pub fn replace_insts(
    function: &mut Function,
    mut replace: impl FnMut(&mut Builder<'_>, Value) -> Option<Value>,
) {
    let mut replacements = vec![None; function.insts.len()];
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let builder = &mut Builder::at(function, block);
        for value in insts {
            builder.origin = builder.function[value].origin;
            replacements[value.index()] = replace(builder, value);
            if replacements[value.index()].is_none() {
                builder.keep(value);
            }
        }
    }
    function.map_uses(|value| replacements.get(value.index()).copied().flatten().unwrap_or(value));
}

/// Lets `emit` add instructions at the start of the function.
pub fn prepend<T>(function: &mut Function, emit: impl FnOnce(&mut Builder<'_>) -> T) -> T {
    let rest = std::mem::take(&mut function[Function::ENTRY].insts);
    let result = emit(&mut Builder::new(function));
    function[Function::ENTRY].insts.extend(rest);
    result
}

/// The value that `address` is an offset or a cast of.
pub fn base_of(function: &Function, mut address: Value) -> Value {
    while derives_address(&function[address].op) {
        address = function[address].args[0];
    }
    address
}

fn derives_address(op: &Op) -> bool {
    matches!(op, Op::PtrAdd | Op::Convert(Conversion::AddressSpace))
}

fn derive_query(builder: &mut Builder<'_>, intrinsic: Intrinsic, _: &[Value]) -> Option<Value> {
    let mut combine = |op, items: [WorkItem; 2], dimension| {
        let [a, b] =
            items.map(|item| builder.intrinsic(Intrinsic::WorkItem(item, dimension), &[], Type::I64));
        builder.binary(op, a, b)
    };
    match intrinsic {
        Intrinsic::WorkItem(WorkItem::GlobalId, dimension) => {
            let first = combine(BinaryOp::Mul, [WorkItem::GroupId, WorkItem::LocalSize], dimension);
            let local = builder.intrinsic(Intrinsic::WorkItem(WorkItem::LocalId, dimension), &[], Type::I64);
            Some(builder.binary(BinaryOp::Add, first, local))
        }
        Intrinsic::WorkItem(WorkItem::GlobalSize, dimension) => {
            Some(combine(BinaryOp::Mul, [WorkItem::GroupCount, WorkItem::LocalSize], dimension))
        }
        Intrinsic::WorkItem(WorkItem::GlobalOffset, _) => Some(builder.int(Type::I64, 0)),
        Intrinsic::WorkDimensions => Some(builder.int(Type::I32, 3)),
        _ => None,
    }
}

/// Threads share an argument's bytes, so each copies those that it may write to.
fn copy_written_arguments(kernel: &mut Function) {
    for (param, passing) in kernel.params().to_vec().into_iter().zip(kernel.signature.params.clone()) {
        let Passing::Aggregate(aggregate) = passing else { continue };
        if is_only_read(kernel, param) {
            continue;
        }
        let copy = prepend(kernel, |builder| builder.slot(aggregate.size.into(), aggregate.align));
        kernel.map_uses(|value| if value == param { copy } else { value });
        kernel[Function::ENTRY].insts.remove(0);
        prepend(kernel, |builder| {
            builder.keep(copy);
            let size = builder.int(Type::I64, aggregate.size.into());
            builder.push(Op::Copy(Access::aligned(aggregate.align)), &[copy, param, size], Type::VOID);
        });
    }
}

fn is_only_read(kernel: &Function, pointer: Value) -> bool {
    let points_in = |value: Value| base_of(kernel, value) == pointer;
    let only_reads = |inst: &Inst| match inst.op {
        Op::Load(_) => true,
        Op::Copy(_) => !points_in(inst.args[0]),
        ref op => derives_address(op) || !inst.args.iter().copied().any(points_in),
    };
    kernel.listed().all(|value| only_reads(&kernel[value]))
        && !kernel.blocks.iter().flat_map(|block| block.terminator.values()).any(points_in)
}
