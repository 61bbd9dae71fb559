//! Makes all threads of a group meet at the same barriers, until the last of them has ended.
//!
//! OpenCL drivers break a group whose threads return early or wait at different barriers; CUDA allows
//! both. So each thread keeps a state, which says where it goes on:
//!
//! ```text
//! for (round = 0;; round++) {
//!     if (state != ENDED) running[round % 2] = round;
//!     barrier();
//!     if (running[round % 2] != round) return;
//!     dispatch: switch (state) { each piece of the kernel ends by setting the state }
//! }
//! ```
//!
//! Two flags take turns, so a fast thread never overwrites the one that a slow thread has yet to read.
//! They need no initial value: a stale one that happens to match costs the group one idle round.
//!
//! With other waits than barriers, a round has two barriers. Between them each warp's first thread
//! chooses its lanes that go on. Threads at a barrier go on in a round in which no others do.

use std::collections::BTreeMap;

use kernc_intern::Symbol;
use kernc_ir::{Access, BinaryOp, Block, Builder, Function, Op, Predicate, Terminator, Type, Value};
use rustc_hash::FxHashMap;

use crate::cell::Cell;
use crate::dispatch::{cut_back_edges, is_repeatable, restore_dominance, split_entry};
use crate::emit::Emit;
use crate::flow::{Flow, returning_blocks};
use crate::prepare::LOCAL;
use crate::services::{Failure, has_failed, report};
use crate::split::{live_into, split_at_waits};
use crate::wait::{BARRIER, Wait};
use crate::warp::{LANES, Warps, own_lanes};

const ENDED: usize = 0;
const STARTING: usize = 1;
/// A block gives up after this many pauses in a row, counted for each of its threads and a warp
/// more: some seconds. OpenCL does not promise that the block that it waits for will ever start.
const MAX_PAUSES: i128 = 1 << 29;
const FLAG: Access = Access { align: 4, volatile: true };

/// What is the same in each round.
struct Rounds {
    state: Cell,
    /// The [`Wait::bit`] that goes with the state.
    kind: Cell,
    round: Cell,
    /// Since the last barrier.
    pauses: Cell,
    /// Two `I32`s.
    flags: Symbol,
    meeting: Block,
    dispatch: Block,
    exit: Block,
}

/// `flags` names eight bytes of `Local` memory. `warps` is for a kernel with other waits than barriers.
pub fn run_in_rounds(kernel: &mut Function, flags: Symbol, warps: Option<&Warps>) {
    let start = split_entry(kernel);
    Builder::new(kernel).jump(start, &[]);
    let sites = split_at_waits(kernel);
    let back_edges = cut_back_edges(kernel, &Flow::new(kernel), sites.iter().map(|it| it.before).collect());
    sites.iter().for_each(|site| _ = kernel[site.before].insts.pop());
    let cuts: Vec<_> =
        sites.iter().map(|site| (site.before, site.after)).chain(back_edges.iter().copied()).collect();
    let mut cells = carry_across(kernel, &cuts);
    let returns = returning_blocks(kernel);
    let [dispatch, meeting, exit] = [(); 3].map(|()| kernel.add_block());
    kernel[exit].terminator = Terminator::Return(None);

    let builder = &mut Builder::new(kernel);
    let [state, kind, round, pauses] =
        [Type::I32, Type::I8, Type::I32, Type::I32].map(|ty| Cell::new(builder, ty));
    let rounds = Rounds { state, kind, round, pauses, flags, meeting, dispatch, exit };
    let leave = |builder: &mut Builder<'_>, from: Block, new_state: usize, wait: Option<Wait>, to: Block| {
        builder.block = from;
        state.set_int(builder, new_state);
        kind.set_int(builder, wait.map_or(0, Wait::bit).into());
        builder.jump(to, &[]);
    };
    round.set_int(builder, 0);
    pauses.set_int(builder, 0);
    leave(builder, Function::ENTRY, STARTING, Some(Wait::Barrier), meeting);
    let mut cases = vec![(STARTING, start)];
    for site in &sites {
        cases.push((cases.len() + 1, site.after));
        leave(builder, site.before, cases.len(), Some(site.kind), meeting);
    }
    for (before, after) in back_edges {
        cases.push((cases.len() + 1, after));
        leave(builder, before, cases.len(), None, dispatch);
    }
    returns.into_iter().for_each(|block| leave(builder, block, ENDED, None, meeting));

    builder.block = dispatch;
    let current = state.get(builder);
    builder.switch(current, &cases, meeting);
    builder.block = meeting;
    match warps {
        Some(warps) => rounds.emit_scheduling(builder, warps),
        None => rounds.emit_barrier(builder),
    }
    restore_dominance(kernel, |builder, value| {
        cells.entry(value).or_insert_with(|| Cell::new(builder, builder.ty(value))).address(builder)
    });
}

/// Passes the values that live across each cut through as few shared cells as it can. A cell of its own for
/// each would go around the loop of rounds, and drivers take minutes over so many. Gives the cell that
/// has each value after the cut.
fn carry_across(kernel: &mut Function, cuts: &[(Block, Block)]) -> FxHashMap<Value, Cell> {
    let (live, homes) = (live_into(kernel, &Vec::from_iter(cuts.iter().map(|cut| cut.1))), kernel.homes());
    let mut crossings: BTreeMap<Value, Vec<usize>> = BTreeMap::new();
    for (cut, values) in live.iter().enumerate() {
        let kept = |&&it: &&Value| homes[it.index()] != Some(Function::ENTRY) && !is_repeatable(&kernel[it]);
        values.iter().filter(kept).for_each(|&value| crossings.entry(value).or_default().push(cut));
    }
    let rests: Vec<_> = cuts.iter().map(|cut| std::mem::take(&mut kernel[cut.1].insts)).collect();
    let builder = &mut Builder::new(kernel);
    // Each with the cuts at which it is taken.
    let mut carriers: Vec<(Type, Cell, Vec<bool>)> = Vec::new();
    let (mut cells, mut loadings) = (FxHashMap::default(), Vec::new());
    for (value, crossed) in crossings {
        let ty = builder.ty(value);
        let free =
            carriers.iter().position(|(own, _, taken)| *own == ty && !crossed.iter().any(|&cut| taken[cut]));
        let index = free.unwrap_or_else(|| {
            carriers.push((ty, Cell::new(builder, ty), vec![false; cuts.len()]));
            carriers.len() - 1
        });
        let ((_, carrier, taken), own) = (&mut carriers[index], Cell::new(builder, ty));
        cells.insert(value, own);
        for cut in crossed {
            taken[cut] = true;
            loadings.push((cuts[cut].0, *carrier, value));
            builder.block = cuts[cut].1;
            let carried = carrier.get(builder);
            own.set(builder, carried);
        }
    }
    cuts.iter().zip(rests).for_each(|(cut, rest)| kernel[cut.1].insts.extend(rest));
    for (block, carrier, value) in loadings {
        carrier.set(&mut Builder::at(kernel, block), value);
    }
    cells
}

impl Rounds {
    /// Gives the number of the round that starts, and the address of the flags.
    fn begin(&self, builder: &mut Builder<'_>) -> (Value, Value) {
        let round = self.round.get(builder);
        let following = builder.binary_with(BinaryOp::Add, round, 1);
        self.round.set(builder, following);
        (round, builder.push(Op::Address(self.flags), &[], LOCAL))
    }

    fn emit_barrier(&self, builder: &mut Builder<'_>) {
        let ((round, flags), state) = (self.begin(builder), self.state.get(builder));
        let parity = builder.binary_with(BinaryOp::And, round, 1);
        let running = builder.element(flags, parity, 4);
        raise_if_any(builder, running, round, state);
        builder.intrinsic(BARRIER, &[], Type::VOID);
        let any_is_running = is_raised(builder, running, round);
        builder.branch(any_is_running, self.dispatch, self.exit);
    }

    fn end_if_stalled(&self, builder: &mut Builder<'_>) {
        let kind = self.kind.get(builder);
        let [at_barrier, has_paused] = [Wait::Barrier, Wait::Pause]
            .map(|wait| builder.compare_with(Predicate::Eq, kind, wait.bit().into()));
        builder.when(at_barrier, |builder| self.pauses.set_int(builder, 0));
        builder.when(has_paused, |builder| {
            let (before, sizes) = (self.pauses.get(builder), builder.block_dim());
            let threads = builder.product(sizes);
            let weight = builder.binary_with(BinaryOp::Add, threads, LANES);
            let pauses = builder.binary(BinaryOp::Add, before, weight);
            self.pauses.set(builder, pauses);
            let limit = builder.int(Type::I32, MAX_PAUSES);
            let (is_stalled, has_failed) =
                (builder.compare(Predicate::ULt, limit, pauses), has_failed(builder));
            let gives_up = builder.binary(BinaryOp::Or, is_stalled, has_failed);
            builder.when(gives_up, |builder| {
                report(builder, Failure::Stalled);
                self.state.set_int(builder, ENDED);
                self.kind.set_int(builder, 0);
            });
        });
    }

    fn emit_scheduling(&self, builder: &mut Builder<'_>, warps: &Warps) {
        if warps.waits.has(Wait::Pause) {
            self.end_if_stalled(builder);
        }
        let ((round, running), (record, lane)) = (self.begin(builder), warps.own_place(builder));
        let busy = builder.offset(running, 4);
        let (state, kind) = (self.state.get(builder), self.kind.get(builder));
        warps.note(builder, record, lane, state, kind);
        builder.intrinsic(BARRIER, &[], Type::VOID);

        raise_if_any(builder, running, round, state);
        let is_first = builder.compare_with(Predicate::Eq, lane, 0);
        builder.when(is_first, |builder| {
            let lanes = own_lanes(builder);
            let waiting @ [.., paused] = warps.waiting(builder, record, lanes);
            let released = warps.release(builder, record, waiting);
            let is_idle = builder.compare_with(Predicate::Eq, released, 0);
            let going = builder.select(is_idle, paused, released);
            warps.set_released(builder, record, going);
            raise_if_any(builder, busy, round, going);
        });
        builder.intrinsic(BARRIER, &[], Type::VOID);

        let (any_is_running, choose) = (is_raised(builder, running, round), builder.function.add_block());
        let (is_busy, going) = (is_raised(builder, busy, round), warps.released(builder, record));
        builder.branch(any_is_running, choose, self.exit);
        builder.block = choose;
        let shifted = builder.binary(BinaryOp::LShr, going, lane);
        let own_bit = builder.binary_with(BinaryOp::And, shifted, 1);
        let turn = builder.select(is_busy, own_bit, state);
        let goes = builder.compare_with(Predicate::Ne, turn, 0);
        builder.branch(goes, self.dispatch, self.meeting);
    }
}

fn raise_if_any(builder: &mut Builder<'_>, flag: Value, round: Value, bits: Value) {
    let any = builder.compare_with(Predicate::Ne, bits, 0);
    builder.when(any, |builder| builder.store(flag, round, FLAG));
}

fn is_raised(builder: &mut Builder<'_>, flag: Value, round: Value) -> Value {
    let raised_in = builder.load(Type::I32, flag, FLAG);
    builder.compare(Predicate::Eq, raised_in, round)
}
