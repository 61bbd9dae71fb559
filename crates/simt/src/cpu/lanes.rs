//! What differs when the function is for the back end that runs several threads at once, as lanes.
//!
//! The lanes are a *group* of neighbours along x. All of them run the loops over groups alike, and the
//! back end keeps them apart inside a region. Their frames are merged, so that a saved value is one vector.

use kernc_intern::{Symbol, sym};
use kernc_ir::passes::compact;
use kernc_ir::{
    BinaryOp, Builder, Function, Intrinsic, Predicate, Target, Terminator, Type, Value, verify_after,
};

use crate::cell::Cell;
use crate::emit::Emit;
use crate::flow::Flow;

/// Has the bits of any size of a block.
const SIZE_BITS: i128 = 2047;

#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: u32,
    /// The running lane's number, unless it is the only one.
    number: Option<Value>,
}

fn instruction(builder: &mut Builder<'_>, name: Symbol, args: &[Value]) -> Value {
    builder.intrinsic(Intrinsic::Instruction(name, None), args, Type::I32)
}

impl Lanes {
    pub fn new(builder: &mut Builder<'_>, count: u32) -> Self {
        Self { count, number: (count > 1).then(|| instruction(builder, sym!("lane_index"), &[])) }
    }

    /// Shows the back end that an index within a block is small.
    fn bounded(self, builder: &mut Builder<'_>, index: Value) -> Value {
        self.number.map_or(index, |_| builder.binary_with(BinaryOp::And, index, SIZE_BITS))
    }

    /// Also shows it that this is a multiple of the count.
    pub fn aligned(self, builder: &mut Builder<'_>, index: Value) -> Value {
        let bits = SIZE_BITS & -i128::from(self.count);
        self.number.map_or(index, |_| builder.binary_with(BinaryOp::And, index, bits))
    }

    /// The running lane's index, given the first lane's, which is a multiple of the count.
    pub fn own_index(self, builder: &mut Builder<'_>, first: Value) -> Value {
        let first = self.aligned(builder, first);
        self.number.map_or(first, |number| builder.binary(BinaryOp::Add, first, number))
    }

    /// The same for `threadIdx`.
    pub fn own_indices(self, builder: &mut Builder<'_>, [x, y, z]: [Value; 3]) -> [Value; 3] {
        [self.own_index(builder, x), self.bounded(builder, y), self.bounded(builder, z)]
    }

    /// The running lane's place, given the first lane's.
    pub fn own_place(self, builder: &mut Builder<'_>, first: Value, stride: u64) -> Value {
        self.number.map_or(first, |number| builder.element(first, number, stride))
    }

    /// For a value that all threads have alike. In memory it is so to the back end too, on whatever paths they set it.
    pub fn common_cell(self, builder: &mut Builder<'_>, ty: Type) -> Cell {
        Cell::new(builder, ty).pinned(self.number.is_some())
    }

    /// Of an `I32` that each lane has.
    pub fn sum(self, builder: &mut Builder<'_>, value: Value) -> Value {
        self.number.map_or(value, |_| instruction(builder, sym!("lane_sum"), &[value]))
    }

    /// Runs what `emit` adds for the threads of a warp whose bits are in `threads`, as many at once as are in
    /// one group and one state. It is given the index in the warp of the group's first, and that state.
    pub fn for_each_thread(
        self,
        builder: &mut Builder<'_>,
        threads: Value,
        state_of: impl Fn(&mut Builder<'_>, Value) -> Value,
        emit: impl FnOnce(&mut Builder<'_>, Value, Value),
    ) {
        if self.number.is_none() {
            return builder.for_each_bit(threads, |builder, thread, _| {
                let state = state_of(builder, thread);
                emit(builder, thread, state);
            });
        }
        let [test, body, after] = [(); 3].map(|()| builder.function.add_block());
        let left = builder.function.add_param(test, Type::I32);
        builder.jump(test, &[threads]);
        builder.block = test;
        let any = builder.compare_with(Predicate::Ne, left, 0);
        builder.terminate(Terminator::Branch(any, [body, after].map(Target::from)));

        builder.block = body;
        let lowest = builder.lowest_lane(left);
        let (first, own) = (self.aligned(builder, lowest), self.own_index(builder, lowest));
        let [state, own_state] = [lowest, own].map(|thread| state_of(builder, thread));
        let shifted = builder.binary(BinaryOp::LShr, left, own);
        let bit = builder.binary_with(BinaryOp::And, shifted, 1);
        let (is_left, is_same) =
            (builder.compare_with(Predicate::Eq, bit, 1), builder.compare(Predicate::Eq, state, own_state));
        let runs = builder.binary(BinaryOp::And, is_left, is_same);
        let running = instruction(builder, sym!("lane_ballot"), &[runs]);
        let running = builder.binary(BinaryOp::Shl, running, first);
        let rest = builder.binary(BinaryOp::Xor, left, running);
        builder.when(runs, |builder| emit(builder, first, state));
        builder.jump(test, &[rest]);
        builder.block = after;
    }
}

/// Gives each loop of a compact function a single edge back, from a block of its own, as that back end asks.
pub fn unify_latches(function: &mut Function) {
    let (flow, blocks) = (Flow::new(function), function.blocks.len());
    for &header in flow.loops.headers() {
        let mut latches = flow.cfg.predecessors(header).iter().filter(|&&it| flow.loops.contains(header, it));
        if latches.next().is_some_and(|&it| flow.loops.innermost(it) != Some(header))
            || latches.next().is_some()
        {
            flow.add_latch(function, header);
        }
    }
    if function.blocks.len() > blocks {
        verify_after("unify_latches", function);
        compact(function);
    }
}
