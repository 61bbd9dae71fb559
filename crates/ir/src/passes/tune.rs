//! The passes that suit only some kinds of machine. They run last, once all inlining is done.

use super::nest::Nest;
use super::unroll::{Budget, unroll_fully};
use super::{
    addresses, compact, contract, hoist, join_blocks, loads, read_only, rotate, simplify, spaces, stores,
    unroll_partly, vectors,
};
use crate::cfg::{Cfg, Dominators, Loops};
use crate::{Block, Function, Intrinsic, Op, Value, run_pass};

/// Unrolling a loop can give the next one, inside or around it, a known count.
const MAX_UNROLL_ROUNDS: usize = 8;
/// A load that has left a loop can make another's address invariant.
const MAX_LOAD_ROUNDS: usize = 3;
/// Most of a C++ library's functions are shorter, and have nothing to gain.
const MIN_HOST_INSTS: usize = 32;

/// What runs the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// A processor, with no optimizer of loops or memory to come.
    Host,
    /// The same, for a kernel whose threads are yet to become loops and lanes.
    CpuDevice,
    /// A GPU whose driver mostly schedules and allocates registers. Loads and stores may become vectors.
    Gpu,
    /// A driver with a whole optimizer of its own, which needs help only where SPIR-V says less than the source.
    Driver,
}

/// Takes an [optimized](super::optimize) function, and leaves it compact. One for a debugger stays as it is.
pub fn tune(function: &mut Function, goal: Goal) {
    if function.has_marks() {
        return;
    }
    let _span = tracing::info_span!("tune").entered();
    let changed = match goal {
        Goal::Host if function.blocks.len() == 1 && function.insts.len() < MIN_HOST_INSTS => false,
        Goal::Host => {
            simplify(function, 1);
            unroll(
                function,
                Budget { plain: 96, with_array: 256, if_asked: 2048, total: 4096, copies_waits: true },
            );
            unroll_partly(function, false);
            improve_loops(function, true);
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
            run_pass!(read_only::mark_read_only(function));
            unroll_partly(function, true);
            improve_loops(function, true);
            if run_pass!(vectors::merge_accesses(function)) | run_pass!(contract::contract(function)) {
                simplify(function, 1);
            }
            true
        }
        Goal::Driver => {
            // SPIR-V 1.0 can ask for unrolling, but not for a count.
            let (has_counts, keeps_memory) =
                (unroll_partly::has_counts(function), keeps_memory_across_math(function));
            if has_counts || keeps_memory {
                simplify(function, 1);
            }
            if has_counts {
                unroll(
                    function,
                    Budget { plain: 0, with_array: 0, if_asked: 8192, total: 16384, copies_waits: false },
                );
                unroll_partly(function, false);
            }
            if keeps_memory {
                improve_loops(function, false);
            }
            has_counts || keeps_memory
        }
    };
    if changed {
        run_pass!(compact(function));
    }
}

/// Returns whether the function has a loop, and so may have changed.
fn unroll(function: &mut Function, mut budget: Budget) -> bool {
    for round in 0..MAX_UNROLL_ROUNDS {
        let Some(nest) = Nest::of_loops(function) else { return round > 0 };
        if !run_pass!(unroll_fully(function, &nest, &mut budget)) {
            break;
        }
        simplify(function, 1);
        if run_pass!(spaces::infer(function)) | run_pass!(hoist::hoist_invariants(function)) {
            simplify(function, 1);
        }
    }
    true
}

fn unroll_partly(function: &mut Function, unasked: bool) {
    if run_pass!(unroll_partly::unroll_partly(function, unasked)) {
        simplify(function, 1);
    }
}

fn settle(function: &mut Function) {
    run_pass!(hoist::hoist_invariants(function));
    simplify(function, 1);
}

fn improve_loops(function: &mut Function, splits_addresses: bool) {
    if run_pass!(rotate::rotate_loops(function)) {
        simplify(function, 1);
    }
    for _ in 0..MAX_LOAD_ROUNDS {
        if splits_addresses && run_pass!(addresses::split_addresses(function)) {
            settle(function);
        }
        if !run_pass!(loads::reuse_loads(function)) {
            break;
        }
        settle(function);
    }
    // This also removes the preheaders that the analyses have added.
    if run_pass!(stores::sink_stores(function)) {
        simplify(function, 1);
    } else {
        join_blocks(function);
    }
}

/// Whether a loop accesses one address in every round, and calls a math function. A driver takes such a call in
/// SPIR-V to read and write all memory, unlike one in source, and so leaves the access in the loop.
fn keeps_memory_across_math(function: &Function) -> bool {
    let is_math = |&value: &Value| matches!(function[value].op, Op::Intrinsic(Intrinsic::Math(_)));
    let goes_back = |block: Block| function[block].terminator.successors().any(|next| next <= block);
    if !function.block_ids().any(goes_back) {
        return false;
    }
    let (cfg, homes) = (Cfg::new(function), function.homes());
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut found = vec![(false, false); function.blocks.len()];
    function.block_ids().any(|block| {
        let Some(header) = loops.innermost(block) else { return false };
        let is_fixed = |&value: &Value| {
            matches!(function[value].op, Op::Load(_) | Op::Store(_))
                && homes[function[value].args[0].index()].is_some_and(|home| !loops.contains(header, home))
        };
        let (has_math, has_access) = &mut found[header.index()];
        *has_math |= function[block].insts.iter().any(is_math);
        *has_access |= function[block].insts.iter().any(is_fixed);
        *has_math && *has_access
    })
}
