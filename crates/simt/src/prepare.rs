//! Brings a kernel into the form that both transforms start from.
//!
//! Afterwards it is compact, a thread ends only by returning, the only work-item queries are CUDA's
//! four and the rank, nothing writes to the bytes of a by-value argument, and all waits are explicit.

use kernc_intern::Symbol;
use kernc_ir::passes::compact;
use kernc_ir::{
    Access, AddressSpace, BinaryOp, Builder, Function, Global, Intrinsic, Op, Passing, Simt, Terminator,
    Type, Value, WorkItem, run_pass, verify_after,
};

use crate::lockstep::keep_warps_in_step;
use crate::rewrite::{prepend, replace_intrinsics};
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
    Global::zeroed(Symbol::new(&format!("{kernel}.{suffix}")), AddressSpace::Local, size, 8)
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
        if kernel.only_reads(param) {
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
