//! Lets a warp catch up before one of its threads reads what the others have just written.
//!
//! In `a[threadIdx.x] = ...; if (threadIdx.x == 0) use(a);` a barrier is missing, but a GPU runs the stores
//! of the whole warp first. Here the first thread would run alone to its end. So such a branch gets a [`STEP`].

use kernc_ir::{
    Block, Builder, Function, Inst, Intrinsic, Op, Predicate, Simt, Terminator, Type, Value, WorkItem,
};
use rustc_hash::FxHashSet;

use crate::flow::Flow;
use crate::prepare::base_of;
use crate::wait::{STEP, Wait};

/// How many operations may lie between a thread's index and the comparison.
const MAX_DEPTH: u32 = 6;

pub fn step_before_leaders(function: &mut Function) {
    let branches: Vec<_> =
        function.block_ids().filter_map(|it| Some((it, leader_target(function, it)?))).collect();
    if branches.is_empty() {
        return;
    }
    let flow = Flow::new(function);
    for (branch, target) in branches {
        let is_leaders =
            |block| flow.cfg.predecessors(target).len() == 1 && flow.dominators.dominates(target, block);
        let written = written_since_wait(function, &flow, branch, &is_leaders);
        let reads_written = |&value: &Value| match &function[value] {
            Inst { op: Op::Load(_), args, .. } => written.contains(&base_of(function, args[0])),
            Inst { op: Op::Copy(_), args, .. } => written.contains(&base_of(function, args[1])),
            _ => false,
        };
        let mut own = function.block_ids().filter(|&block| is_leaders(block));
        if !written.is_empty() && own.any(|block| function[block].insts.iter().any(reads_written)) {
            Builder::at(function, branch).intrinsic(STEP, &[], Type::I32);
        }
    }
}

/// Where `block` sends the threads whose index, or a function of it, equals a constant.
fn leader_target(function: &Function, block: Block) -> Option<Block> {
    let Terminator::Branch(condition, targets) = &function[block].terminator else { return None };
    let Inst { op: Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)), args, .. } =
        &function[*condition]
    else {
        return None;
    };
    let picks =
        |index, number| function.constant(number).is_some() && follows_index(function, index, MAX_DEPTH);
    (picks(args[0], args[1]) || picks(args[1], args[0]))
        .then(|| targets[usize::from(*predicate == Predicate::Ne)].block)
}

fn follows_index(function: &Function, value: Value, depth: u32) -> bool {
    match &function[value] {
        Inst {
            op: Op::Intrinsic(Intrinsic::WorkItem(WorkItem::LocalId, _) | Intrinsic::Simt(Simt::Rank)),
            ..
        } => true,
        Inst { op, args, .. } => {
            depth > 0 && op.is_pure() && args.iter().any(|&arg| follows_index(function, arg, depth - 1))
        }
    }
}

/// The arrays that other threads may have stored to between their last wait and the end of `block`.
fn written_since_wait(
    function: &Function,
    flow: &Flow,
    block: Block,
    is_leaders: &dyn Fn(Block) -> bool,
) -> FxHashSet<Value> {
    let (mut written, mut seen, mut work) = (FxHashSet::default(), FxHashSet::default(), vec![block]);
    'blocks: while let Some(block) = work.pop() {
        for inst in function[block].insts.iter().rev().map(|&value| &function[value]) {
            if Wait::of(&inst.op).is_some() {
                continue 'blocks;
            }
            if matches!(inst.op, Op::Store(_) | Op::Copy(_)) && !is_leaders(block) {
                let base = base_of(function, inst.args[0]);
                written.extend((!matches!(function[base].op, Op::SlotAddress(_))).then_some(base));
            }
        }
        work.extend(flow.cfg.predecessors(block).iter().filter(|&&before| seen.insert(before)));
    }
    written
}
