//! Kernels that enqueue kernels, and their events.
//!
//! The checker passes a block as two pointers: to its kernel, and to its literal.

use kernc_ir::{Type, Value, Values};

use super::Call;

/// The functions whose arguments are their instruction's operands.
pub(crate) fn plain(call: &mut Call) -> Option<Value> {
    let name = match call.stem() {
        "is_valid_event" => return Some(call.ask("IsValidEvent", call.args)),
        "get_default_queue" => "GetDefaultQueue",
        "enqueue_marker" => "EnqueueMarker",
        "retain_event" => "RetainEvent",
        "release_event" => "ReleaseEvent",
        "create_user_event" => "CreateUserEvent",
        "set_user_event_status" => "SetUserEventStatus",
        _ => "CaptureEventProfilingInfo",
    };
    call.finish_with(name, call.args)
}

pub(crate) fn with_block(call: &mut Call) -> Option<Value> {
    let name = match call.stem() {
        "enqueue_kernel" => "EnqueueKernel",
        "get_kernel_work_group_size" => "GetKernelWorkGroupSize",
        "get_kernel_preferred_work_group_size_multiple" => "GetKernelPreferredWorkGroupSizeMultiple",
        "get_kernel_sub_group_count_for_ndrange" => "GetKernelNDrangeSubGroupCount",
        _ => "GetKernelNDrangeMaxSubGroupSize",
    };
    let (named, local_sizes) = call.args.split_at(call.builtin.params.len());
    let mut operands = Values::from_slice(named);
    // A literal starts with its size and its alignment.
    for offset in [0, 4] {
        let field = call.offset(*named.last()?, offset);
        operands.push(call.read(Type::I32, field));
    }
    // Drivers take the sizes of local memory as pointers into one array, where SPIR-V says integers.
    if !local_sizes.is_empty() {
        let array = call.slot(8 * local_sizes.len() as u64, 8);
        for (index, &size) in (0..).zip(local_sizes) {
            let element = call.offset(array, 8 * index);
            call.write(element, size);
            operands.push(element);
        }
    }
    call.finish_with(name, &operands)
}
