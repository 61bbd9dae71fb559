//! Runs a block whose threads may wait at different points.
//!
//! ```text
//! do { for (each warp) lanes[warp] = any thread has paused ? the paused : those at a barrier;
//!      while (any warp has lanes) for (each such warp) {
//!          for (each of its lanes) switch (state) { each region ends by noting the new state }
//!          lanes[warp] = release(); }
//! } while (any thread waits);
//! ```
//!
//! Warps take turns at each wait, so none gets far ahead. Programs with a barrier too few count on that.

use kernc_ir::{BinaryOp, Builder, Predicate, Terminator, Type, Value};
use rustc_hash::FxHashMap;

use super::region::Region;
use super::{Launch, Thread, call_runtime, field};
use crate::cell::Cell;
use crate::emit::{Emit, Unflatten};
use crate::warp::{LANES, Warps, lanes_from};

impl Launch<'_> {
    pub(super) fn emit_rounds(&self, builder: &mut Builder<'_>, warps: &Warps) -> Result<(), String> {
        let (threads, unflatten) = (builder.product(self.block_dim), Unflatten::new(builder, self.block_dim));
        let last = builder.binary_with(BinaryOp::Sub, threads, 1);
        let (last, two) = (builder.binary_with(BinaryOp::UDiv, last, LANES), builder.int(Type::I32, 2));
        let beyond = builder.binary(BinaryOp::Shl, two, last);
        let all = builder.binary_with(BinaryOp::Sub, beyond, 1);
        let locate = |builder: &mut Builder<'_>, warp| {
            let first = builder.binary_with(BinaryOp::Mul, warp, LANES);
            (first, warps.record(builder, self.records, first), lanes_from(builder, first, threads))
        };
        builder.for_each_bit(all, |builder, warp, _| {
            let (_, record, _) = locate(builder, warp);
            warps.reset(builder, record);
        });
        let [at_barriers, at_pauses, running] = [(); 3].map(|()| Cell::new(builder, Type::I32));
        at_pauses.set_int(builder, 0);
        let [round, turn, settled, exit] = [(); 4].map(|()| builder.function.add_block());
        builder.function[exit].terminator = Terminator::Return(None);
        builder.jump(round, &[]);

        builder.block = round;
        let (paused, count) = (at_pauses.get(builder), self.votes(builder));
        let ends_barrier = builder.compare_with(Predicate::Eq, paused, 0);
        // While some threads spin, the others stay at their barrier, and their votes stand.
        builder.when(ends_barrier, |builder| self.count.set_int(builder, 0));
        [at_barriers, at_pauses].iter().for_each(|cell| cell.set_int(builder, 0));
        builder.for_each_bit(all, |builder, warp, _| {
            let (_, record, existing) = locate(builder, warp);
            let [at_barrier, .., paused] = warps.waiting(builder, record, existing);
            let lanes = builder.select(ends_barrier, at_barrier, paused);
            warps.set_released(builder, record, lanes);
        });
        running.set(builder, all);
        builder.jump(turn, &[]);

        builder.block = turn;
        let (mut emitted, taking_turn) = (Ok(()), running.get(builder));
        running.set_int(builder, 0);
        builder.for_each_bit(taking_turn, |builder, warp, warp_bit| {
            let (first, record, existing) = locate(builder, warp);
            let lanes = warps.released(builder, record);
            let state_of = |builder: &mut Builder<'_>, lane| warps.state(builder, record, lane);
            self.lanes.for_each_thread(builder, lanes, state_of, |builder, group, state| {
                let (rank, lane) =
                    (builder.binary(BinaryOp::Add, first, group), self.lanes.own_index(builder, group));
                let end = Thread::add_end(builder);
                emitted = self.emit_regions(builder, state, |builder| Thread {
                    index: {
                        let first = unflatten.indices(builder, rank);
                        self.lanes.own_indices(builder, first)
                    },
                    rank: self.lanes.own_index(builder, rank),
                    frame: builder.element(self.frames, rank, self.layout.frame_bytes),
                    count,
                    uniforms: FxHashMap::default(),
                    end,
                });
                builder.block = end;
                let [state, kind] = [0, 1].map(|index| builder.function[end].params[index]);
                warps.note(builder, record, lane, state, kind);
            });
            let waiting @ [at_barrier, .., paused] = warps.waiting(builder, record, existing);
            let released = warps.release(builder, record, waiting);
            let (goes_on, none) =
                (builder.compare_with(Predicate::Ne, released, 0), builder.int(Type::I32, 0));
            for (cell, if_so, if_not) in
                [(running, warp_bit, none), (at_barriers, none, at_barrier), (at_pauses, none, paused)]
            {
                let (before, added) = (cell.get(builder), builder.select(goes_on, if_so, if_not));
                let after = builder.binary(BinaryOp::Or, before, added);
                cell.set(builder, after);
            }
        });
        let left = running.get(builder);
        let any = builder.compare_with(Predicate::Ne, left, 0);
        builder.branch(any, turn, settled);

        builder.block = settled;
        let [at_barrier, paused] = [at_barriers, at_pauses].map(|cell| cell.get(builder));
        if self.layout.needs.other_blocks {
            let spins = builder.compare_with(Predicate::Ne, paused, 0);
            builder.when(spins, |builder| _ = call_runtime(builder, field::STALL, Type::VOID));
        }
        let waiting = builder.binary(BinaryOp::Or, at_barrier, paused);
        let any = builder.compare_with(Predicate::Ne, waiting, 0);
        builder.branch(any, round, exit);
        emitted
    }

    /// Runs the region that `state` names.
    fn emit_regions(
        &self,
        builder: &mut Builder<'_>,
        state: Value,
        thread: impl Fn(&mut Builder<'_>) -> Thread,
    ) -> Result<(), String> {
        let cases: Vec<_> =
            (0..=self.layout.sites.len()).map(|it| (it, builder.function.add_block())).collect();
        builder.switch(state, &cases[1..], cases[0].1);
        for (state, block) in cases {
            builder.block = block;
            let thread = thread(builder);
            Region::emit(builder, self, &thread, state.checked_sub(1))?;
        }
        Ok(())
    }
}
