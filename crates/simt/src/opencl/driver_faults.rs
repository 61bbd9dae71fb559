//! Keeps the drivers' compilers from their faults with a kernel that [runs in rounds](super::converge).

use kernc_ir::{Access, AddressSpace, BinaryOp, Conversion, Function, Intrinsic, Op, Type, Value, WorkItem};

use crate::prepare::LOCAL;
use crate::rewrite::prepend;

/// Stores each slot's address before the first barrier.
///
/// PoCL gives a whole group one copy of a variable whose uses all follow the same barrier, though the
/// next round passes that barrier again.
pub fn expose_slots(kernel: &mut Function) {
    let slot = |value: Value| if let Op::SlotAddress(slot) = kernel[value].op { Some(slot) } else { None };
    let mut slots: Vec<_> = kernel.listed().filter_map(slot).collect();
    slots.sort_by_key(|slot| slot.index());
    slots.dedup();
    if slots.is_empty() {
        return;
    }
    prepend(kernel, |builder| {
        let sink = builder.slot(8, 8);
        for slot in slots {
            let address = builder.push(Op::SlotAddress(slot), &[], Type::ptr(AddressSpace::Private));
            let number = builder.convert(Conversion::PtrToInt, address, Type::I64);
            builder.store(sink, number, Access { align: 8, volatile: true });
        }
    });
}

/// Passes the address through an integer, and adds a zero that no compiler knows.
///
/// Intel's driver follows a `local` parameter through every use, and runs out of memory in the phis of the rounds.
pub fn disguise_dynamic_shared(kernel: &mut Function) {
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
