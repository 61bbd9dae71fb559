//! Unrolls a counted loop in part: a new loop does several rounds at a time, and the old one does the rest.
//!
//! The new loop tests once, so a GPU can start the loads of all those rounds together.

use super::nest::{Loop, Nest};
use super::unroll::{can_copy, chain_copies, size};
use crate::Predicate::{SLe, SLt, ULe, ULt};
use crate::{BinaryOp, Block, Builder, Function, Op, Target, Terminator, Unroll, Value};

/// Without a hint, a loop of up to so many instructions gets so many copies.
const COPIES: [(usize, usize); 2] = [(48, 4), (96, 2)];
const MAX_ASKED_INSTS: usize = 8192;

/// The test `variable < bound` at the top of a loop, or with `<=`, `>` or `>=`.
struct Counter {
    /// Among the header's parameters.
    index: usize,
    bound: Value,
    /// Towards the bound.
    step: i128,
    is_signed: bool,
    includes_bound: bool,
    /// Which of the header's targets is in the loop.
    stay: usize,
}

/// Whether a hint asks for several copies of some loop.
pub(super) fn has_counts(function: &Function) -> bool {
    function.blocks.iter().any(|block| matches!(block.unroll, Unroll::By(2..)))
}

/// Takes the innermost loops with a hint, and if `unasked` the small ones too. Returns whether anything changed.
pub(super) fn unroll_partly(function: &mut Function, unasked: bool) -> bool {
    if !unasked && !has_counts(function) {
        return false;
    }
    let Some(nest) = Nest::of_loops(function) else { return false };
    let mut changed = nest.has_new_blocks;
    for it in nest.simple_loops() {
        let is_innermost = it.blocks.iter().all(|&block| nest.loops.innermost(block) == Some(it.header));
        if !is_innermost || it.exiting != [it.header] || !can_copy(function, &it, false) {
            continue;
        }
        let size = size(function, &it);
        let waits_anyway = |op: &Op| op.has_effect() && !matches!(op, Op::Store(_) | Op::Copy(_));
        let copies = match function[it.header].unroll {
            Unroll::By(count) => usize::from(count).min(MAX_ASKED_INSTS / size),
            _ if !unasked || it.insts(function).any(|value| waits_anyway(&function[value].op)) => 1,
            _ => COPIES.iter().find(|&&(most, _)| size <= most).map_or(1, |&(_, copies)| copies),
        };
        if copies > 1
            && let Some(counter) = counter(function, &nest, &it)
            && counter.step.unsigned_abs() * copies as u128 <= function[counter.bound].ty.mask() / 4
        {
            add_unrolled_loop(function, &it, &counter, copies);
            changed = true;
        }
    }
    changed
}

fn counter(function: &Function, nest: &Nest, it: &Loop) -> Option<Counter> {
    let (condition, stay) = nest.exit_test(function, it.header, it.header)?;
    let (&Op::Compare(predicate @ (SLt | SLe | ULt | ULe)), args) =
        (&function[condition].op, &function[condition].args)
    else {
        return None;
    };
    // While the loop goes on, `low` is below `high`.
    let (low, high) = (args[stay], args[1 - stay]);
    let (is_signed, includes_bound) =
        (matches!(predicate, SLt | SLe), matches!(predicate, SLe | ULe) == (stay == 0));
    let params = &function[it.header].params;
    [(low, high, 1), (high, low, -1)].into_iter().find_map(|(variable, bound, direction)| {
        let index = params.iter().position(|&param| param == variable)?;
        let next = &function[it.args_from(function, it.latch)[index]];
        (next.op == Op::Binary(BinaryOp::Add) && next.args[0] == variable && next.ty.bits() <= 64)
            .then_some(())?;
        let step = next.ty.signed(function.constant(next.args[1])?);
        let defines_bound = |&block: &Block| {
            function[block].params.iter().chain(&function[block].insts).any(|&it| it == bound)
        };
        (step.signum() == direction && !it.blocks.iter().any(defines_bound)).then_some(Counter {
            index,
            bound,
            step,
            is_signed,
            includes_bound,
            stay,
        })
    })
}

fn add_unrolled_loop(function: &mut Function, it: &Loop, counter: &Counter, copies: usize) {
    let &Counter { index, bound, step, is_signed, includes_bound, stay } = counter;
    let (header, body) = (function.add_block_before(it.header), function.add_block());
    function.redirect(it.preheader, it.header, header);
    let rest = function[header].terminator.targets()[0].clone();
    function[body].terminator = Terminator::Jump(rest.clone());

    // The limit is the bound, drawn in by the further rounds. Where that would wrap, nothing passes it.
    let mut builder = Builder::at(function, it.preheader);
    let (ty, below) = (builder.ty(bound), if is_signed { SLt } else { ULt });
    let lowest = if is_signed { -1 << (ty.bits() - 1) } else { 0 };
    let end = if step > 0 { lowest } else { lowest - 1 };
    let slack = step * (copies as i128 - 1) - step.signum() * i128::from(includes_bound);
    let ordered = |builder: &mut Builder<'_>, near: Value, far: Value| {
        if step > 0 { builder.compare(below, near, far) } else { builder.compare(below, far, near) }
    };
    let [nearest, end, slack] = [end + slack, end, slack].map(|number| builder.int(ty, number));
    let (wraps, drawn_in) =
        (ordered(&mut builder, bound, nearest), builder.binary(BinaryOp::Sub, bound, slack));
    let limit = builder.select(wraps, end, drawn_in);
    builder.block = header;
    let has_room = ordered(&mut builder, rest.args[index], limit);
    builder.terminate(Terminator::Branch(has_room, [Target::from(body), rest]));

    function[it.header].unroll = Unroll::Allowed;
    let latch = chain_copies(function, it, body, copies, (it.header, stay));
    function.redirect(latch, it.header, header);
    for block in [header, it.header] {
        function[block].unroll = Unroll::By(1);
    }
}
