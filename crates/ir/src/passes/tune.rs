//! The passes that suit only some kinds of machine. They run last, once all inlining is done.

use kernc_intern::sym;

use super::nest::Nest;
use super::unroll::{Budget, unroll_fully};
use super::{
    addresses, compact, contract, dead, flow, hoist, loads, read_only, rotate, simplify, spaces, vectors,
    widen,
};
use crate::Function;

/// Unrolling a loop can give the next one, inside or around it, a known count.
const MAX_UNROLL_ROUNDS: usize = 8;
/// A load that has left a loop can make another's address invariant.
const MAX_LOAD_ROUNDS: usize = 3;

/// What runs the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// A processor, with no optimizer of loops or memory to come.
    Host,
    /// The same, for a kernel whose threads are yet to become loops and lanes.
    CpuDevice,
    /// A GPU whose driver mostly schedules and allocates registers. Loads and stores may become vectors.
    Gpu,
    /// A driver with a whole optimizer of its own.
    Driver,
}

/// Takes an [optimized](super::optimize) function, and leaves it compact. One for a debugger stays as it is.
pub fn tune(function: &mut Function, goal: Goal) {
    if function.has_marks() {
        return;
    }
    let _span = tracing::info_span!("tune").entered();
    let changed = match goal {
        Goal::Host => {
            simplify(function, 1);
            unroll(
                function,
                Budget { plain: 96, with_array: 256, if_asked: 2048, total: 4096, copies_waits: true },
            );
            improve_loops_and_loads(function, false);
            true
        }
        Goal::CpuDevice => unroll(
            function,
            Budget { plain: 0, with_array: 512, if_asked: 0, total: 1024, copies_waits: false },
        ),
        Goal::Gpu => {
            simplify(function, 1);
            let budget =
                Budget { plain: 640, with_array: 4096, if_asked: 32768, total: 65536, copies_waits: true };
            unroll(function, budget);
            read_only::mark_read_only(function);
            improve_loops_and_loads(function, true);
            if vectors::merge_accesses(function) | contract::contract(function, sym!("fma"), true) {
                simplify(function, 1);
            }
            true
        }
        Goal::Driver => {
            contract::contract(function, sym!("mad"), false).then(|| dead::remove_dead(function)).is_some()
        }
    };
    if changed {
        compact(function);
    }
}

/// Returns whether the function has a loop, and so may have changed.
fn unroll(function: &mut Function, mut budget: Budget) -> bool {
    for round in 0..MAX_UNROLL_ROUNDS {
        let Some(nest) = Nest::of_loops(function) else { return round > 0 };
        if !unroll_fully(function, &nest, &mut budget) {
            break;
        }
        simplify(function, 1);
        if spaces::infer(function) | hoist::hoist_invariants(function) {
            simplify(function, 1);
        }
    }
    true
}

fn improve_loops_and_loads(function: &mut Function, unrolls_unasked: bool) {
    let settle = |function: &mut Function| {
        hoist::hoist_invariants(function);
        simplify(function, 1);
    };
    if widen::unroll_partly(function, unrolls_unasked) {
        simplify(function, 1);
    }
    if rotate::rotate_loops(function) {
        simplify(function, 1);
    }
    for _ in 0..MAX_LOAD_ROUNDS {
        if addresses::split_addresses(function) {
            settle(function);
        }
        if !loads::reuse_loads(function) {
            // It may have added preheaders.
            flow::simplify_flow(function, false);
            break;
        }
        settle(function);
    }
}
