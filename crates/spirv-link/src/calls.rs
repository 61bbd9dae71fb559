//! Finds recursion, which may arise only when modules meet.

use rspirv::dr::Operand;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::program::{Id, Program, target};

pub(crate) fn refuse_recursion(program: &Program) -> Result<(), String> {
    let mut callees: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    let mut stack = Vec::new();
    for function in program.functions.iter().rev() {
        let Some(id) = function[0].result_id else { continue };
        let calls = function.iter().filter(|instruction| instruction.class.opcode == Op::FunctionCall);
        callees.insert(id, calls.filter_map(target).collect());
        stack.push((id, false));
    }
    // A function is in here from when the walk enters it, and is true once the walk has left it.
    let mut is_done = FxHashMap::default();
    while let Some((id, is_leaving)) = stack.pop() {
        match is_done.get(&id) {
            _ if is_leaving => _ = is_done.insert(id, true),
            Some(true) => {}
            Some(false) => {
                let name = program.names.iter().find(|name| target(name) == Some(id));
                let name = match name.map(|name| &name.operands[1]) {
                    Some(Operand::LiteralString(name)) => format!("'{name}'"),
                    _ => "a function".into(),
                };
                let file = program.file_of(id);
                return Err(format!("{name} in '{file}' is recursive, which OpenCL devices do not support"));
            }
            None => {
                is_done.insert(id, false);
                stack.push((id, true));
                stack.extend(callees.get(&id).into_iter().flatten().map(|&callee| (callee, false)));
            }
        }
    }
    Ok(())
}
