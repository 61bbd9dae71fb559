//! Hints, and calls that leave the function.

use kernc_intern::Symbol;
use kernc_ir::{Intrinsic, Op, Terminator, Type, Value};
use kernc_source::Side;

use super::Call;

pub(crate) fn nothing(_: &mut Call) -> Option<Value> {
    None
}

pub(crate) fn first_argument(call: &mut Call) -> Option<Value> {
    Some(call.args[0])
}

/// Calls the C library's function of the same name.
pub(crate) fn library(call: &mut Call) -> Option<Value> {
    let name = call.builtin.name.as_str().trim_start_matches("__builtin_");
    let result = call.library(name, call.args, call.result());
    (call.result() != Type::VOID).then_some(result)
}

/// The address of the function that the builtin is named after.
pub(crate) fn address(call: &mut Call) -> Option<Value> {
    let name = call.builtin.name;
    Some(call.push(Op::Address(name), &[], Type::PTR))
}

/// An x86 instruction, on the values of `rax`, `rbx`, `rcx` and `rdx` that the argument points to.
pub(crate) fn on_registers(call: &mut Call) -> Option<Value> {
    call.finish_with(call.stem(), call.args)
}

/// The address of the C library's function whose name follows the prefix.
pub(crate) fn library_address(call: &mut Call) -> Option<Value> {
    let name = call.builtin.name.as_str().trim_start_matches("__kernc_address_of_");
    Some(call.push(Op::Address(Symbol::new(name)), &[], Type::PTR))
}

pub(crate) fn stop(call: &mut Call) -> Option<Value> {
    match (call.stem(), call.side) {
        ("unreachable", _) => call.terminate(Terminator::Unreachable),
        ("abort", Side::Host) => {
            library(call);
            call.terminate(Terminator::Unreachable);
        }
        _ => call.terminate(Terminator::Trap),
    }
    call.block = call.function.add_block();
    None
}

pub(crate) fn printf(call: &mut Call) -> Option<Value> {
    Some(call.builder.intrinsic(Intrinsic::Printf, call.args, Type::I32))
}
