//! Moves a store that every round makes to one address behind its loop, if nothing in the loop looks there.

use super::alias::{Aliasing, touches_memory};
use super::nest::Nest;
use crate::{Function, Op, Value};

/// Each store is compared with each access of its loop.
const MAX_ACCESSES: usize = 128;

/// Returns whether anything changed.
pub(super) fn sink_stores(function: &mut Function) -> bool {
    let Some(nest) = Nest::of_loops(function) else { return false };
    let (aliasing, homes) = (Aliasing::new(function, &nest.cfg), function.homes());
    let mut sunk = Vec::new();
    for it in nest.simple_loops() {
        let &[last] = &it.exiting[..] else { continue };
        let Some((_, stay)) = nest.exit_test(function, it.header, last) else { continue };
        let accesses: Vec<Value> =
            it.insts(function).filter(|&it| touches_memory(&function[it].op)).collect();
        let can_sink = |&store: &Value| {
            let home = |value: Value| homes[value.index()].expect("it is listed");
            matches!(function[store].op, Op::Store(access) if !access.volatile)
                && nest.loops.innermost(home(store)) == Some(it.header)
                && nest.dominators.dominates(home(store), last)
                && !nest.loops.contains(it.header, home(function[store].args[0]))
                && {
                    let location = aliasing.location(function, store, 0);
                    accesses
                        .iter()
                        .all(|&other| other == store || !aliasing.may_touch(function, other, &location))
                }
        };
        if accesses.len() <= MAX_ACCESSES {
            let exit = function[last].terminator.targets()[1 - stay].block;
            let stores: Vec<Value> = accesses.iter().copied().filter(can_sink).collect();
            sunk.extend((!stores.is_empty()).then_some((it, last, exit, stores)));
        }
    }
    let changed = nest.has_new_blocks || !sunk.is_empty();
    for (it, last, exit, stores) in sunk {
        it.blocks.iter().for_each(|&block| function[block].insts.retain(|value| !stores.contains(value)));
        let after = function.split_edge(last, exit);
        function[after].insts = stores;
    }
    changed
}
