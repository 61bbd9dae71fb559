//! Lets a warp catch up before one of its threads goes on alone with memory that the others have just used.
//!
//! In `a[threadIdx.x] = ...; if (threadIdx.x == 0) use(a);` a barrier is missing, and so it is in `x = *p;
//! if (threadIdx.x == 0) *p = ...;`. But a GPU runs the first statement for the whole warp, where here the
//! first thread would run alone to its end. So such a branch gets a [`STEP`].

use kernc_ir::{
    Block, Builder, Function, Inst, Intrinsic, Op, Predicate, Simt, Terminator, Type, Value, WorkItem,
};
use rustc_hash::FxHashSet;

use crate::flow::Flow;
use crate::wait::{STEP, Wait};

/// How many operations may lie between an index and what is made of it.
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
        let Accesses { reads, writes } = accesses_since_wait(function, &flow, branch, &is_leaders);
        let arrays: FxHashSet<_> = writes.iter().map(|&address| array_of(function, address)).collect();
        let conflicts = |&value: &Value| {
            let (read, written) = addresses(function, &function[value]);
            read.is_some_and(|it| !writes.contains(&it) && arrays.contains(&array_of(function, it)))
                || written.is_some_and(|it| reads.contains(&it) && is_common(function, it, MAX_DEPTH))
        };
        let mut own = function.block_ids().filter(|&block| is_leaders(block));
        if own.any(|block| function[block].insts.iter().any(conflicts)) {
            Builder::at(function, branch).intrinsic(STEP, &[], Type::I32);
        }
    }
}

/// What `address` points into. Unoptimized code has several values for one variable's address.
fn array_of(function: &Function, address: Value) -> (&Op, Option<Value>) {
    let base = function.base_of(address);
    let op = &function[base].op;
    (op, Some(base).filter(|_| !matches!(op, Op::Address(_) | Op::Intrinsic(Intrinsic::DynamicShared))))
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

/// Whether `value` is plainly the same for all threads of a block.
fn is_common(function: &Function, value: Value, depth: u32) -> bool {
    let Inst { op, args, .. } = &function[value];
    function.params().contains(&value)
        || (depth > 0
            && op.is_pure()
            && !follows_index(function, value, 0)
            && args.iter().all(|&arg| is_common(function, arg, depth - 1)))
}

/// Where it reads and where it writes, unless in the thread's own memory.
fn addresses(function: &Function, inst: &Inst) -> (Option<Value>, Option<Value>) {
    let shared = |index: usize| {
        Some(inst.args[index]).filter(|&it| !matches!(function[function.base_of(it)].op, Op::SlotAddress(_)))
    };
    match inst.op {
        Op::Load(_) => (shared(0), None),
        Op::Store(_) => (None, shared(0)),
        Op::Copy(_) => (shared(1), shared(0)),
        _ => (None, None),
    }
}

#[derive(Default)]
struct Accesses {
    reads: FxHashSet<Value>,
    writes: FxHashSet<Value>,
}

/// What other threads may have done between their last wait and the end of `block`.
fn accesses_since_wait(
    function: &Function,
    flow: &Flow,
    block: Block,
    is_leaders: &dyn Fn(Block) -> bool,
) -> Accesses {
    let (mut accesses, mut seen, mut work) = (Accesses::default(), FxHashSet::default(), vec![block]);
    'blocks: while let Some(block) = work.pop() {
        for inst in function[block].insts.iter().rev().map(|&value| &function[value]) {
            if Wait::of(&inst.op).is_some() {
                continue 'blocks;
            }
            if !is_leaders(block) {
                let (read, written) = addresses(function, inst);
                accesses.reads.extend(read);
                accesses.writes.extend(written);
            }
        }
        work.extend(flow.cfg.predecessors(block).iter().filter(|&&before| seen.insert(before)));
    }
    accesses
}
