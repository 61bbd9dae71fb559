//! Runs a block whose threads may wait at different points, one warp at a time.
//!
//! ```text
//! do for (each warp)
//!        for (lanes = any thread has paused ? the paused : those at a barrier; lanes; lanes = release())
//!            for (each of the lanes) switch (its state) { each region ends by noting the new state }
//! while (any thread waits);
//! ```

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
        self.for_each_warp(builder, warps, threads, |builder, _, record| warps.reset(builder, record));
        let [at_barriers, at_pauses] = [(); 2].map(|()| Cell::new(builder, Type::I32));
        at_pauses.set_int(builder, 0);
        let [round, exit] = [(); 2].map(|()| builder.function.add_block());
        builder.function[exit].terminator = Terminator::Return(None);
        builder.jump(round, &[]);

        builder.block = round;
        let (paused, count) = (at_pauses.get(builder), self.count.get(builder));
        let ends_barrier = builder.compare_with(Predicate::Eq, paused, 0);
        // While some threads spin, the others stay at their barrier, and their votes stand.
        builder.when(ends_barrier, |builder| self.count.set_int(builder, 0));
        [at_barriers, at_pauses].iter().for_each(|cell| cell.set_int(builder, 0));
        let mut emitted = Ok(());
        self.for_each_warp(builder, warps, threads, |builder, first, record| {
            let existing = lanes_from(builder, first, threads);
            let [at_barrier, .., paused] = warps.waiting(builder, record, existing);
            let (starting, going) =
                (builder.select(ends_barrier, at_barrier, paused), Cell::new(builder, Type::I32));
            let [run, idle] = [(); 2].map(|()| builder.function.add_block());
            going.set(builder, starting);
            builder.jump(run, &[]);

            builder.block = run;
            let lanes = going.get(builder);
            builder.for_each_lane(lanes, |builder, lane, _| {
                let (rank, state) =
                    (builder.binary(BinaryOp::Add, first, lane), warps.state(builder, record, lane));
                let end = Thread::add_end(builder);
                emitted = self.emit_regions(builder, state, |builder| Thread {
                    index: unflatten.indices(builder, rank),
                    rank,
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
            going.set(builder, released);
            let any = builder.compare_with(Predicate::Ne, released, 0);
            builder.branch(any, run, idle);

            builder.block = idle;
            for (cell, lanes) in [(at_barriers, at_barrier), (at_pauses, paused)] {
                let before = cell.get(builder);
                let after = builder.binary(BinaryOp::Or, before, lanes);
                cell.set(builder, after);
            }
        });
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

    /// Runs what `emit` adds for each warp, given its first thread's rank and its record.
    fn for_each_warp(
        &self,
        builder: &mut Builder<'_>,
        warps: &Warps,
        threads: Value,
        emit: impl FnOnce(&mut Builder<'_>, Value, Value),
    ) {
        let next = Cell::new(builder, Type::I32);
        let [body, after] = [(); 2].map(|()| builder.function.add_block());
        next.set_int(builder, 0);
        builder.jump(body, &[]);
        builder.block = body;
        let first = next.get(builder);
        let record = warps.record(builder, self.records, first);
        emit(builder, first, record);
        let following = builder.binary_with(BinaryOp::Add, first, LANES);
        next.set(builder, following);
        let more = builder.compare(Predicate::ULt, following, threads);
        builder.branch(more, body, after);
        builder.block = after;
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
