//! What OpenCL C 2.0 adds about work-groups, sub-groups and the generic address space.

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, BinaryOp, Intrinsic, Op, Predicate, Type, Value, WorkItem};

use super::Call;

/// SPIR-V's numbers of scopes.
const CROSS_DEVICE: i128 = 0;
const DEVICE: i128 = 1;
const WORK_GROUP: i128 = 2;
const SUB_GROUP: i128 = 3;
const INVOCATION: i128 = 4;

/// The work-items that the function's name says take part, and the rest of that name.
pub(super) fn participants(call: &mut Call) -> Option<(Value, &'static str)> {
    let rest = |prefix| call.stem().strip_prefix(prefix);
    let whole = rest("work_group_").map(|rest| (WORK_GROUP, rest));
    let (scope, rest) = whole.or(rest("sub_group_").map(|rest| (SUB_GROUP, rest)))?;
    Some((call.int(Type::I32, scope), rest))
}

pub(crate) fn vote(call: &mut Call) -> Option<Value> {
    let (scope, verb) = participants(call)?;
    let holds = call.builder.compare_with(Predicate::Ne, call.args[0], 0);
    Some(call.ask(if verb == "all" { "GroupAll" } else { "GroupAny" }, &[scope, holds]))
}

pub(crate) fn broadcast(call: &mut Call) -> Option<Value> {
    let (scope, _) = participants(call)?;
    let (&value, coordinates) = call.args.split_first()?;
    let source = match *coordinates {
        [only] => only,
        _ => call.push(Op::Compose, coordinates, Type { lanes: coordinates.len() as u8, ..Type::I64 }),
    };
    call.finish_with("GroupBroadcast", &[scope, value, source])
}

/// Reductions and scans.
pub(crate) fn combine(call: &mut Call) -> Option<Value> {
    let (scope, rest) = participants(call)?;
    let (extent, verb) = rest.rsplit_once('_')?;
    let operation = ["reduce", "scan_inclusive", "scan_exclusive"].iter().position(|&it| it == extent)?;
    let ([value], ty) = (call.args(), call.result());
    let kind = match verb {
        _ if ty.is_float() => 'F',
        "add" => 'I',
        _ if call.is_signed(0) => 'S',
        _ => 'U',
    };
    let name = Symbol::new(&format!("Group{kind}{}{}", verb[..1].to_uppercase(), &verb[1..]));
    Some(call.intrinsic(Intrinsic::Instruction(name, Some(operation as u32)), &[scope, value], ty))
}

/// A `memory_scope`, as SPIR-V's. The widest does for one that is known only at run time.
fn memory_scope(call: &mut Call, scope: Value) -> Value {
    let scope = match call.constant(scope) {
        Some(0) => INVOCATION,
        Some(1) => WORK_GROUP,
        Some(2) => DEVICE,
        Some(4) => SUB_GROUP,
        _ => CROSS_DEVICE,
    };
    call.int(Type::I32, scope)
}

/// SPIR-V's memory semantics, from `cl_mem_fence_flags` and the bit of an order.
fn semantics(call: &mut Call, flags: Value, order: u128) -> Value {
    let flags = call.constant(flags).unwrap_or(3);
    call.raw(Type::I32, (flags & 3) << 8 | (flags & 4) << 9 | order)
}

const SEQUENTIAL: u128 = 0x10;

pub(crate) fn barrier(call: &mut Call) -> Option<Value> {
    let (waiting, _) = participants(call)?;
    let scope = call.args.get(1).map_or(waiting, |&scope| memory_scope(call, scope));
    let semantics = semantics(call, call.args[0], SEQUENTIAL);
    call.finish_with("ControlBarrier", &[waiting, scope, semantics])
}

pub(crate) fn fence(call: &mut Call) -> Option<Value> {
    let [flags, order, scope] = call.args();
    let order = match call.constant(order) {
        Some(0) => return None,
        Some(2) => 0x2,
        Some(3) => 0x4,
        Some(4) => 0x8,
        _ => SEQUENTIAL,
    };
    let operands = [memory_scope(call, scope), semantics(call, flags, order)];
    call.finish_with("MemoryBarrier", &operands)
}

pub(crate) fn sub_group_item(call: &mut Call) -> Option<Value> {
    let name = match call.stem() {
        "get_sub_group_size" => "SubgroupSize",
        "get_max_sub_group_size" => "SubgroupMaxSize",
        "get_num_sub_groups" => "NumSubgroups",
        "get_enqueued_num_sub_groups" => "NumEnqueuedSubgroups",
        "get_sub_group_id" => "SubgroupId",
        _ => "SubgroupLocalInvocationId",
    };
    Some(call.intrinsic(Intrinsic::Variable(Symbol::new(name)), &[], Type::I32))
}

pub(crate) fn linear_id(call: &mut Call) -> Option<Value> {
    let is_global = call.stem() == "get_global_linear_id";
    Some((0..3).rev().fold(call.int(Type::I64, 0), |outer, axis| {
        let mut along = |item| call.intrinsic(Intrinsic::WorkItem(item, axis), &[], Type::I64);
        let (size, id) = if is_global {
            let [size, id, offset] =
                [WorkItem::GlobalSize, WorkItem::GlobalId, WorkItem::GlobalOffset].map(along);
            (size, call.binary(BinaryOp::Sub, id, offset))
        } else {
            (along(WorkItem::LocalSize), along(WorkItem::LocalId))
        };
        let before = call.binary(BinaryOp::Mul, outer, size);
        call.binary(BinaryOp::Add, before, id)
    }))
}

/// `to_global` and its kin.
pub(crate) fn to_space(call: &mut Call) -> Option<Value> {
    let ty = call.result();
    // SPIR-V's storage classes.
    let class = match ty.address_space()? {
        AddressSpace::Local => 4,
        AddressSpace::Global => 5,
        _ => 7,
    };
    let cast = Intrinsic::Instruction(Symbol::new("GenericCastToPtrExplicit"), Some(class));
    Some(call.builder.intrinsic(cast, call.args, ty))
}

pub(crate) fn fence_flags(call: &mut Call) -> Option<Value> {
    let semantics = call.instruction("GenericPtrMemSemantics", call.args, Type::I32);
    Some(call.binary_with(BinaryOp::LShr, semantics, 8))
}
