//! Recovers the address spaces of `Generic` pointers, which drivers access more slowly, if at all.
//!
//! A space is known at a cast to `Generic` and at a kernel's parameter, which is `Global`. It spreads
//! through `PtrAdd`, `Select` and block parameters. Those take the specific type, memory accesses use
//! it, and every other use gets a cast back.

use super::prune;
use crate::cfg::Cfg;
use crate::{AddressSpace, Builder, Conversion, Function, Op, Terminator, Type, Value};

/// Returns whether any space was recovered.
pub(super) fn infer(function: &mut Function) -> bool {
    let cfg = prune(function);
    let spaces = solve(function, &cfg);
    if spaces.iter().all(Option::is_none) {
        return false;
    }
    // For each pointer of a known space, the value that has that type.
    let mut specific: Vec<Option<Value>> = vec![None; spaces.len()];
    let entry = std::mem::take(&mut function[Function::ENTRY].insts);
    for (index, space) in spaces.iter().enumerate() {
        let (value, Some(ty)) = (Value(index as u32), space.map(Type::ptr)) else { continue };
        specific[index] = Some(match function[value].op {
            Op::Convert(_) => function[value].args[0],
            Op::Param if function.params().contains(&value) => {
                Builder::new(function).convert(Conversion::AddressSpace, value, ty)
            }
            _ => {
                function[value].ty = ty;
                value
            }
        });
    }
    let casts = std::mem::replace(&mut function[Function::ENTRY].insts, entry);
    for &block in cfg.reverse_postorder() {
        let insts = std::mem::take(&mut function[block].insts);
        let builder = &mut Builder::at(function, block);
        for value in insts {
            let mut inst = builder.function[value].clone();
            builder.origin = inst.origin;
            let passes_on = specific[value.index()] == Some(value);
            for (index, arg) in inst.args.iter_mut().enumerate() {
                let space = spaces[arg.index()];
                let wanted = match inst.op {
                    Op::Atomic(..) if space == Some(AddressSpace::Private) => None,
                    _ if inst.op.accesses(index) => space,
                    _ => spaces[value.index()].filter(|_| passes_on),
                };
                *arg = operand(builder, &specific, *arg, wanted);
            }
            builder.function[value] = inst;
            builder.keep(value);
        }
        let mut terminator = std::mem::take(&mut builder.function[block].terminator);
        let mut wanted: Vec<_> = terminator.operand().map(|_| None).into_iter().collect();
        for next in terminator.successors() {
            wanted.extend(builder.function[next].params.iter().map(|param| spaces[param.index()]));
        }
        // An invoked call has to stay last.
        let insts = &builder.function[block].insts;
        let invoked = matches!(terminator, Terminator::Invoke { .. })
            .then(|| insts.iter().rposition(|&it| builder.function[it].op.is_call()))
            .flatten();
        let from_call = invoked.map_or_else(Vec::new, |index| builder.function[block].insts.split_off(index));
        for (arg, wanted) in terminator.values_mut().zip(wanted) {
            *arg = operand(builder, &specific, *arg, wanted);
        }
        builder.function[block].insts.extend(from_call);
        builder.terminate(terminator);
    }
    function[Function::ENTRY].insts.splice(0..0, casts);
    true
}

/// What was `value`, as a pointer to the `wanted` space, or else with its old type.
fn operand(
    builder: &mut Builder<'_>,
    specific: &[Option<Value>],
    value: Value,
    wanted: Option<AddressSpace>,
) -> Value {
    match (specific[value.index()], wanted) {
        (Some(specific), Some(_)) => specific,
        (Some(_), None) => builder.convert(Conversion::AddressSpace, value, Type::PTR),
        // It can only be undefined, or it would have kept its user `Generic`.
        (None, Some(space)) if builder.ty(value) == Type::PTR => {
            builder.push(Op::Undef, &[], Type::ptr(space))
        }
        (None, _) => value,
    }
}

/// The specific space of each `Generic` pointer that has one.
fn solve(function: &Function, cfg: &Cfg) -> Vec<Option<AddressSpace>> {
    let source = |value: Value, _: &[_]| match function[value].op {
        Op::Param if function.kernel.is_some() => Some(AddressSpace::Global),
        Op::Convert(Conversion::AddressSpace) => function[function[value].args[0]].ty.address_space(),
        _ => Some(AddressSpace::Generic),
    };
    let spaces = function.spread(cfg, |ty| ty == Type::PTR, AddressSpace::Generic, source);
    spaces.into_iter().map(|space| space.filter(|&space| space != AddressSpace::Generic)).collect()
}
