//! Replaces a loop with a known number of rounds by as many copies of its body.
//!
//! That pays most where the loop indexes a local array, which then becomes registers.

use super::count::{Count, count_rounds};
use super::duplicate::{close_regions, duplicate};
use super::nest::{Loop, Nest};
use crate::{Block, Function, Op, Terminator, Unroll, Value};

/// A larger array would not fit a GPU's registers.
const MAX_ARRAY_BYTES: u64 = 1024;

/// How many instructions all the copies of a loop may have.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub plain: usize,
    pub with_array: usize,
    pub if_asked: usize,
    /// For all loops of the function together.
    pub total: usize,
    /// Whether a loop with a barrier or a warp function may be unrolled.
    pub copies_waits: bool,
}

/// Unrolls the innermost loops that qualify, and takes that from the budget. Returns whether there were any.
pub(super) fn unroll_fully(function: &mut Function, nest: &Nest, budget: &mut Budget) -> bool {
    let homes = function.homes();
    let mut holds_chosen = vec![false; function.blocks.len()];
    let mut chosen = Vec::new();
    for it in nest.simple_loops().into_iter().rev() {
        if holds_chosen[it.header.index()] || !can_copy(function, &it, budget.copies_waits) {
            continue;
        }
        let size = size(function, &it);
        let most = |insts: usize| insts.min(budget.total) / size;
        let limit = match function[it.header].unroll {
            Unroll::By(1) => continue,
            Unroll::By(count) => most(budget.if_asked).min(count.into()),
            Unroll::Fully => most(budget.if_asked).max(most(unasked(function, &it, budget))),
            Unroll::Allowed => most(unasked(function, &it, budget)),
        };
        if let Some(count) = count_rounds(function, nest, &homes, &it, limit) {
            budget.total -= count.rounds * size;
            nest.loops.around(it.header).for_each(|outer| holds_chosen[outer.index()] = true);
            chosen.push((it, count));
        }
    }
    if chosen.is_empty() {
        return false;
    }
    close_regions(function, chosen.iter().map(|(it, _)| &it.blocks[..]));
    for (it, Count { block, stay, rounds }) in chosen {
        function[it.header].unroll = Unroll::Allowed;
        chain_copies(function, &it, it.preheader, rounds, (block, stay));
        decide(function, block, 1 - stay);
    }
    true
}

/// Puts `count` copies of the loop's body between `first` and the header, without the `test` of a block that
/// is known to take one target. Returns the block that then leads to the header.
pub(super) fn chain_copies(
    function: &mut Function,
    it: &Loop,
    first: Block,
    count: usize,
    test: (Block, usize),
) -> Block {
    (0..count).fold(first, |previous, _| {
        let copies = duplicate(function, &it.blocks);
        decide(function, copies[&test.0], test.1);
        function.redirect(previous, it.header, copies[&it.header]);
        copies[&it.latch]
    })
}

fn decide(function: &mut Function, block: Block, target: usize) {
    function[block].terminator = Terminator::Jump(function[block].terminator.targets()[target].clone());
}

pub(super) fn size(function: &Function, it: &Loop) -> usize {
    it.insts(function).filter(|&value| !function[value].op.is_free()).count() + it.blocks.len()
}

pub(super) fn can_copy(function: &Function, it: &Loop, copies_waits: bool) -> bool {
    let waits =
        |op: &Op| op.is_barrier() || matches!(op, Op::Intrinsic(crate::Intrinsic::Simt(_)) if !op.is_pure());
    it.blocks.iter().all(|&block| !matches!(function[block].terminator, Terminator::Invoke { .. }))
        && (copies_waits || !it.insts(function).any(|value| waits(&function[value].op)))
}

fn unasked(function: &Function, it: &Loop, budget: &Budget) -> usize {
    let indexes_array = |value: Value| {
        let inst = &function[value];
        inst.op == Op::PtrAdd && function.constant(inst.args[1]).is_none() && is_in_array(function, value)
    };
    let walks_array = it.args_from(function, it.preheader).iter().any(|&arg| is_in_array(function, arg));
    if walks_array || it.insts(function).any(indexes_array) {
        budget.with_array
    } else if it.insts(function).any(|value| function[value].op.is_call()) {
        0
    } else {
        budget.plain
    }
}

fn is_in_array(function: &Function, pointer: Value) -> bool {
    matches!(function[function.base_of(pointer)].op, Op::SlotAddress(slot) if function[slot].size <= MAX_ARRAY_BYTES)
}
