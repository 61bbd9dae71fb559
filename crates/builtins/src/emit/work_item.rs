//! A work-item's place in its launch, and the barriers of its group.

use kernc_intern::Symbol;
use kernc_ir::{Intrinsic, Predicate, Type, Value, WorkItem};

use super::Call;

pub(crate) fn dimensions(call: &mut Call) -> Option<Value> {
    Some(call.intrinsic(Intrinsic::WorkDimensions, &[], Type::I32))
}

/// One of PTX's special registers, whose name ends with its axis.
pub(crate) fn coordinate(call: &mut Call) -> Option<Value> {
    let (register, axis) = call.stem().strip_prefix("read_ptx_sreg_")?.split_once('_')?;
    let item = match register {
        "tid" => WorkItem::LocalId,
        "ntid" => WorkItem::LocalSize,
        "ctaid" => WorkItem::GroupId,
        _ => WorkItem::GroupCount,
    };
    let value = call.intrinsic(Intrinsic::WorkItem(item, "xyz".find(axis)? as u8), &[], Type::I64);
    Some(call.builder.resize(value, call.result(), false))
}

pub(crate) fn query(call: &mut Call) -> Option<Value> {
    // The number is the answer for a dimension past the third.
    let (item, beyond) = match call.stem() {
        "get_global_id" => (WorkItem::GlobalId, 0),
        "get_global_size" => (WorkItem::GlobalSize, 1),
        "get_global_offset" => (WorkItem::GlobalOffset, 0),
        "get_local_id" | "thread_idx" => (WorkItem::LocalId, 0),
        "get_local_size" | "get_enqueued_local_size" | "block_dim" => (WorkItem::LocalSize, 1),
        "get_group_id" | "block_idx" => (WorkItem::GroupId, 0),
        _ => (WorkItem::GroupCount, 1),
    };
    let [dimension] = call.args();
    let along = |call: &mut Call, axis| match call.stem() {
        "get_enqueued_local_size" => {
            let variable = Intrinsic::Variable(Symbol::new("EnqueuedWorkgroupSize"));
            let sizes = call.intrinsic(variable, &[], Type { lanes: 3, ..Type::I64 });
            call.lane(sizes, axis)
        }
        _ => call.intrinsic(Intrinsic::WorkItem(item, axis), &[], Type::I64),
    };
    let value = match call.constant(dimension) {
        Some(axis @ 0..3) => along(call, axis as u8),
        Some(_) => call.int(Type::I64, beyond),
        None => (0..3).fold(call.int(Type::I64, beyond), |otherwise, axis| {
            let is_asked = call.compare_with(Predicate::Eq, dimension, axis.into());
            let value = along(call, axis);
            call.select(is_asked, value, otherwise)
        }),
    };
    Some(call.builder.resize(value, call.result(), false))
}

pub(crate) fn barrier(call: &mut Call) -> Option<Value> {
    // `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`. Ordering both is never wrong.
    const LOCAL: u128 = 1;
    const GLOBAL: u128 = 2;
    let flags = call.args.first().and_then(|&flags| call.constant(flags)).unwrap_or(LOCAL | GLOBAL);
    call.intrinsic(
        Intrinsic::Barrier { local: flags & LOCAL != 0, global: flags & GLOBAL != 0 },
        &[],
        Type::VOID,
    );
    None
}

pub(crate) fn barrier_count(call: &mut Call) -> Option<Value> {
    let holds = call.builder.compare_with(Predicate::Ne, call.args[0], 0);
    Some(call.intrinsic(Intrinsic::BarrierCount, &[holds], Type::I32))
}
