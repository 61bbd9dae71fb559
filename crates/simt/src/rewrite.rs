//! Puts new code into a function: in the place of instructions, or before them all.

use kernc_ir::{Builder, Function, Inst, Intrinsic, Op, Value};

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
