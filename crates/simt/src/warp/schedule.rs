//! Chooses the lanes of a warp that go on, once each has stopped at a wait or has ended.
//!
//! 1. Lanes whose meeting is complete: all in its mask have ended, or wait with that same mask. They
//!    may wait at different calls.
//! 2. Or else the lanes at the earliest step.
//! 3. Or else, unless a lane has only paused, those at the earliest meeting. It can never be complete,
//!    which CUDA leaves undefined; but programs do name lanes that have gone on to a barrier.

use kernc_ir::{Access, BinaryOp, Builder, Op, Predicate, Type, Value};

use super::{LANES, Warps, field, gather, load_lane, store_lane};
use crate::cell::Cell;
use crate::emit::Emit;
use crate::wait::Wait;

impl Warps {
    /// Has all lanes wait at a barrier, in the state 0.
    pub fn reset(&self, builder: &mut Builder<'_>, record: Value) {
        for (array, byte, size) in [(field::KINDS, Wait::Barrier.bit(), LANES), (field::STATES, 0, 4 * LANES)]
        {
            let args = [
                builder.offset(record, array),
                builder.int(Type::I8, byte.into()),
                builder.int(Type::I64, size),
            ];
            builder.push(Op::Fill(Access::aligned(8)), &args, Type::VOID);
        }
    }

    /// Notes where a lane has stopped. The `I8` `kind` is a [`Wait::bit`], or 0 if it has ended.
    pub fn note(&self, builder: &mut Builder<'_>, record: Value, lane: Value, state: Value, kind: Value) {
        store_lane(builder, record, field::STATES, lane, state);
        store_lane(builder, record, field::KINDS, lane, kind);
    }

    pub fn state(&self, builder: &mut Builder<'_>, record: Value, lane: Value) -> Value {
        load_lane(builder, Type::I32, record, field::STATES, lane)
    }

    /// Those of the warp's `lanes` that are at each of [`Wait::ALL`].
    pub fn waiting(&self, builder: &mut Builder<'_>, record: Value, lanes: Value) -> [Value; 4] {
        Wait::ALL.map(|wait| {
            if self.waits.has(wait) || wait == Wait::Barrier {
                gather(builder, record, field::KINDS, wait as u8, lanes)
            } else {
                builder.int(Type::I32, 0)
            }
        })
    }

    pub fn released(&self, builder: &mut Builder<'_>, record: Value) -> Value {
        builder.load_at(Type::I32, record, field::RELEASED)
    }

    pub fn set_released(&self, builder: &mut Builder<'_>, record: Value, lanes: Value) {
        builder.store_at(record, field::RELEASED, lanes);
    }

    /// Ends the meetings or steps of some lanes, and gives those.
    pub fn release(&self, builder: &mut Builder<'_>, record: Value, waiting: [Value; 4]) -> Value {
        let none = builder.int(Type::I32, 0);
        if !self.waits.within_warps() {
            return none;
        }
        let [_, meeting, stepping, paused] = waiting;
        let living = waiting.iter().fold(none, |all, &lanes| builder.binary(BinaryOp::Or, all, lanes));
        let chosen = Cell::new(builder, Type::I32);
        if self.has_masks {
            choose_complete(builder, record, meeting, living, chosen);
        } else {
            let is_complete = builder.compare(Predicate::Eq, meeting, living);
            let lanes = builder.select(is_complete, meeting, none);
            chosen.set(builder, lanes);
        }
        let complete = chosen.get(builder);
        let [is_stuck, none_steps, none_paused] =
            [complete, stepping, paused].map(|lanes| builder.compare(Predicate::Eq, lanes, none));
        builder.when(is_stuck, |builder| {
            let hopeless = builder.select(none_paused, meeting, none);
            let candidates = builder.select(none_steps, hopeless, stepping);
            self.choose_earliest(builder, record, candidates, chosen);
        });
        let released = chosen.get(builder);
        self.set_released(builder, record, released);
        if self.waits.has(Wait::Meeting) {
            let released_meeting = builder.binary(BinaryOp::And, released, meeting);
            let any = builder.compare(Predicate::Ne, released_meeting, none);
            builder.when(any, |builder| {
                let size = builder.int(Type::I64, field::SECOND_SET.into());
                let copy = builder.ptr_add(record, size);
                builder.push(Op::Copy(Access::aligned(8)), &[copy, record, size], Type::VOID);
            });
        }
        released
    }

    fn choose_earliest(&self, builder: &mut Builder<'_>, record: Value, candidates: Value, chosen: Cell) {
        let earliest = Cell::new(builder, Type::I32);
        earliest.set_int(builder, u32::MAX as usize);
        builder.for_each_bit(candidates, |builder, lane, bit| {
            let (state, best, lanes) =
                (self.state(builder, record, lane), earliest.get(builder), chosen.get(builder));
            let [is_earlier, is_same] =
                [Predicate::ULt, Predicate::Eq].map(|it| builder.compare(it, state, best));
            let joined = builder.binary(BinaryOp::Or, lanes, bit);
            let kept = builder.select(is_same, joined, lanes);
            let (lanes, best) =
                (builder.select(is_earlier, bit, kept), builder.select(is_earlier, state, best));
            chosen.set(builder, lanes);
            earliest.set(builder, best);
        });
    }
}

/// Takes the lanes of `meeting` one mask at a time.
fn choose_complete(builder: &mut Builder<'_>, record: Value, meeting: Value, living: Value, chosen: Cell) {
    let [left, group] = [(); 2].map(|()| Cell::new(builder, Type::I32));
    let [test, body, done] = [(); 3].map(|()| builder.function.add_block());
    chosen.set_int(builder, 0);
    left.set(builder, meeting);
    builder.jump(test, &[]);

    builder.block = test;
    let lanes = left.get(builder);
    let any = builder.compare_with(Predicate::Ne, lanes, 0);
    builder.branch(any, body, done);

    builder.block = body;
    let add_if = |builder: &mut Builder<'_>, cell: Cell, condition, added| {
        let before = cell.get(builder);
        let joined = builder.binary(BinaryOp::Or, before, added);
        let after = builder.select(condition, joined, before);
        cell.set(builder, after);
    };
    let first = builder.lowest_lane(lanes);
    let mask = load_lane(builder, Type::I32, record, field::MASKS, first);
    // A lane need not be in its own mask.
    let (one, named) = (builder.int(Type::I32, 1), builder.binary(BinaryOp::And, mask, meeting));
    let first_bit = builder.binary(BinaryOp::Shl, one, first);
    group.set(builder, first_bit);
    builder.for_each_bit(named, |builder, lane, bit| {
        let own = load_lane(builder, Type::I32, record, field::MASKS, lane);
        let is_same = builder.compare(Predicate::Eq, own, mask);
        add_if(builder, group, is_same, bit);
    });
    let (group, awaited) = (group.get(builder), builder.binary(BinaryOp::And, mask, living));
    let (absent, rest) = (builder.without(awaited, group), builder.without(lanes, group));
    let is_complete = builder.compare_with(Predicate::Eq, absent, 0);
    add_if(builder, chosen, is_complete, group);
    left.set(builder, rest);
    builder.jump(test, &[]);
    builder.block = done;
}
