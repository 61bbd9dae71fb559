//! Lets other threads run while one spins on memory.
//!
//! A loop that polls memory and carries nothing from one turn to the next, flags aside, can only be
//! ended by another thread: it pauses in each turn. A loop that carries more may be spinning if its end
//! depends on polling one fixed address: it pauses now and then. That leaves out the loop around a
//! compare-and-swap that retries an update, which ends by itself.

use kernc_intern::sym;
use kernc_ir::{
    AddressSpace, AtomicOp, BinaryOp, Block, Builder, Conversion, Edges, Function, Inst, Intrinsic, Op,
    Predicate, Simt, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::emit::Emit;
use crate::flow::{Flow, blocks_with};
use crate::prepare::LOCAL;
use crate::wait::PAUSE;

/// More than a loop over a warp's lanes takes, whose threads a pause would put out of step.
const TURNS_BETWEEN_PAUSES: i128 = 64;

/// Puts a [`PAUSE`] on the back edges of such loops.
pub fn insert_pauses(function: &mut Function) {
    let polling = blocks_with(function, |inst| polls(function, inst));
    if polling.is_empty() {
        return;
    }
    let flow = Flow::new(function);
    // At a barrier the others run anyway.
    let waiting = flow.loops_around(blocks_with(function, |inst| inst.op.is_barrier()));
    let (homes, incoming) = (function.homes(), function.incoming());
    let mut spinning = Vec::new();
    for header in flow.loops_around(polling).into_iter().filter(|header| !waiting.contains(header)) {
        let is_sure = function[header].params.iter().all(|&it| function[it].ty == Type::BOOL);
        if is_sure || (Loop { function, flow: &flow, homes: &homes, incoming: &incoming, header }).may_spin()
        {
            spinning.push((header, is_sure));
        }
    }
    let latches: Vec<Block> = spinning.iter().map(|&(header, _)| flow.add_latch(function, header)).collect();
    let incoming = function.incoming();
    for ((header, is_sure), latch) in spinning.into_iter().zip(latches) {
        if is_sure {
            Builder::at(function, latch).intrinsic(PAUSE, &[], Type::VOID);
        } else {
            pause_now_and_then(function, header, latch, &incoming[header.index()]);
        }
    }
}

/// Whether it pauses, and polls memory that other blocks can write to.
pub fn may_wait_for_other_blocks(function: &Function) -> bool {
    let insts = || function.listed().map(|value| &function[value]);
    insts().any(|inst| inst.op == Op::Intrinsic(PAUSE))
        && insts().any(|inst| polls(function, inst) && function[function.base_of(inst.args[0])].ty != LOCAL)
}

/// Whether a thread may stay in a loop until another has gone on. That would be for ever if they ran in step.
pub fn may_wait_in_loop(function: &Function) -> bool {
    // A callee might hold such a loop.
    if function
        .listed()
        .any(|value| function[value].op.is_call() || function[value].op == Op::Intrinsic(PAUSE))
    {
        return true;
    }
    let polling = blocks_with(function, |inst| polls(function, inst) || is_fence(inst));
    if polling.is_empty() {
        return false;
    }
    let (flow, homes, incoming) = (Flow::new(function), function.homes(), function.incoming());
    let waiting = flow.loops_around(blocks_with(function, |inst| inst.op.is_barrier()));
    let mut others = flow.loops_around(polling).into_iter().filter(|header| !waiting.contains(header));
    others.any(|header| Loop { function, flow: &flow, homes: &homes, incoming: &incoming, header }.may_wait())
}

fn is_fence(inst: &Inst) -> bool {
    matches!(inst.op, Op::Intrinsic(Intrinsic::Fence(..)))
}

fn polls(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Atomic(op, ..) => op != AtomicOp::Store,
        Op::Intrinsic(Intrinsic::Instruction(name, _)) => name == sym!("lane_update"),
        Op::Load(access) if access.volatile => {
            function[function.base_of(inst.args[0])].ty != Type::ptr(AddressSpace::Private)
        }
        _ => false,
    }
}

fn pause_now_and_then(function: &mut Function, header: Block, latch: Block, edges: &Edges) {
    let turn = function.add_param(header, Type::I32);
    let zero = Builder::new(function).int(Type::I32, 0);
    for &(from, index) in edges.iter().filter(|(from, _)| *from != latch) {
        function[from].terminator.targets_mut()[index].args.push(zero);
    }
    let mut back_edge = std::mem::take(&mut function[latch].terminator);
    let builder = &mut Builder::at(function, latch);
    let next = builder.binary_with(BinaryOp::Add, turn, 1);
    let phase = builder.binary_with(BinaryOp::And, next, TURNS_BETWEEN_PAUSES - 1);
    let is_due = builder.compare_with(Predicate::Eq, phase, 0);
    builder.when(is_due, |builder| _ = builder.intrinsic(PAUSE, &[], Type::VOID));
    back_edge.targets_mut()[0].args.push(next);
    builder.terminate(back_edge);
}

struct Loop<'l> {
    function: &'l Function,
    flow: &'l Flow,
    homes: &'l [Option<Block>],
    incoming: &'l [Edges],
    header: Block,
}

impl Loop<'_> {
    fn may_spin(&self) -> bool {
        let function = self.function;
        let blocks: Vec<Block> = function.block_ids().filter(|&block| self.holds(block)).collect();
        let retries = |&value: &Value| {
            let Inst { op, args, .. } = &function[value];
            matches!(op, Op::Atomic(AtomicOp::CompareExchange, ..))
                && self.depends([args[1]], |it| !function[it].op.is_pure())
        };
        let own = blocks.iter().filter(|&&block| self.flow.loops.innermost(block) == Some(self.header));
        if own.flat_map(|&block| &function[block].insts).any(retries) {
            return false;
        }
        let is_poll = |value: Value| {
            let inst = &function[value];
            polls(function, inst) && !self.depends([inst.args[0]], |it| function[it].op == Op::Param)
        };
        // One lane may poll for its warp.
        let offers = blocks.iter().flat_map(|&block| &function[block].insts).map(|&value| &function[value]);
        let offers = offers.filter(|inst| inst.op == Op::Intrinsic(Intrinsic::Simt(Simt::Offer)));
        let offers_poll = self.depends(offers.map(|inst| inst.args[1]), is_poll);
        self.end_depends(|value| {
            is_poll(value)
                || (offers_poll && function[value].op == Op::Intrinsic(Intrinsic::Simt(Simt::Offered)))
        })
    }

    /// Whether its end depends on a poll, unless it only retries a swap of the value that it has last seen.
    fn may_wait(&self) -> bool {
        let function = self.function;
        let latches = || self.flow.cfg.predecessors(self.header).iter().filter(|&&it| self.holds(it));
        let retries = |value: Value| {
            let Inst { op: Op::Atomic(AtomicOp::CompareExchange, ..), args, .. } = &function[value] else {
                return false;
            };
            let mut expected = &function[args[1]];
            while expected.op == Op::Convert(Conversion::Bitcast) {
                expected = &function[expected.args[0]];
            }
            matches!(expected.op, Op::Param | Op::Load(_) | Op::Atomic(..))
                && self.homes[value.index()]
                    .is_some_and(|home| latches().all(|&latch| self.flow.dominators.dominates(home, latch)))
        };
        let own = function.block_ids().filter(|&block| self.flow.loops.innermost(block) == Some(self.header));
        // A fence has even a plain load done again.
        let has_fence = blocks_with(function, is_fence).into_iter().any(|block| self.holds(block));
        let is_poll = |inst: &Inst| polls(function, inst) || (has_fence && matches!(inst.op, Op::Load(_)));
        !own.flat_map(|block| &function[block].insts).any(|&value| retries(value))
            && self.end_depends(|value| is_poll(&function[value]))
    }

    fn end_depends(&self, test: impl Fn(Value) -> bool) -> bool {
        let leaves = |&block: &Block| {
            self.holds(block) && self.flow.cfg.successors(block).iter().any(|&next| !self.holds(next))
        };
        let exits = self.function.block_ids().filter(leaves);
        self.depends(exits.flat_map(|block| self.conditions(block, self.header)), test)
    }

    fn holds(&self, block: Block) -> bool {
        self.flow.loops.contains(self.header, block)
    }

    /// What `block` branches on, and what decides whether a thread gets there from its dominator `top`.
    fn conditions(&self, mut block: Block, top: Block) -> Vec<Value> {
        let mut conditions = Vec::from_iter(self.function[block].terminator.operand());
        while block != top
            && let Some(above) = self.flow.dominators.immediate(block)
        {
            if self.incoming[block.index()].len() == 1 {
                conditions.extend(self.function[above].terminator.operand());
            }
            block = above;
        }
        conditions
    }

    /// Whether any of `values` is, or follows from, a value of the loop that passes `test`.
    fn depends(&self, values: impl IntoIterator<Item = Value>, test: impl Fn(Value) -> bool) -> bool {
        let (mut work, mut seen) = (Vec::from_iter(values), FxHashSet::default());
        while let Some(value) = work.pop() {
            let Some(home) = self.homes[value.index()].filter(|&it| self.holds(it) && seen.insert(value))
            else {
                continue;
            };
            if test(value) {
                return true;
            }
            work.extend_from_slice(&self.function[value].args);
            let Some(index) = self.function[home].params.iter().position(|&it| it == value) else { continue };
            let edges: Edges =
                self.incoming[home.index()].iter().copied().filter(|it| self.holds(it.0)).collect();
            let args: Vec<Value> = edges.iter().map(|&edge| self.function.edge_args(edge)[index]).collect();
            if args.iter().any(|&arg| arg != args[0]) {
                let top = self.flow.dominators.immediate(home).filter(|&it| self.holds(it)).unwrap_or(home);
                work.extend(edges.iter().flat_map(|&(from, _)| self.conditions(from, top)));
            }
            work.extend(args);
        }
        false
    }
}
