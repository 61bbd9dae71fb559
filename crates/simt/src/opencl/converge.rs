//! Makes all threads of a group meet at one barrier, until the last of them has ended.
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
//! A loop with a barrier inside would be entered in its middle. Its back edges go through the dispatch
//! too, without waiting, which keeps the control flow reducible.

use kernc_intern::Symbol;
use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{
    Access, BinaryOp, Block, Builder, Function, Inst, Op, Predicate, Target, Terminator, Type, Value,
};

use crate::cell::Cell;
use crate::prepare::{BARRIER, LOCAL};
use crate::split::{Site, split_at_waits};

const ENDED: usize = 0;
const STARTING: usize = 1;

/// `running` names eight bytes of `Local` memory.
pub fn share_one_barrier(kernel: &mut Function, running: Symbol) {
    let sites = split_at_waits(kernel);
    let back_edges = split_back_edges(kernel, &sites);
    let returns: Vec<Block> =
        kernel.block_ids().filter(|&it| kernel[it].terminator == Terminator::Return(None)).collect();
    let [start, dispatch, meeting] = [(); 3].map(|()| kernel.add_block());
    // The pure start of the entry, such as the thread's indices, stays outside the loop.
    let pure = kernel[Function::ENTRY].insts.iter().take_while(|&&value| kernel[value].op.is_pure()).count();
    kernel[start].insts = kernel[Function::ENTRY].insts.split_off(pure);
    kernel[start].terminator = std::mem::take(&mut kernel[Function::ENTRY].terminator);

    let builder = &mut Builder::new(kernel);
    let (state, round) = (Cell::new(builder, Type::I32), Cell::new(builder, Type::I32));
    let leave = |builder: &mut Builder<'_>, from: Block, new_state: usize, to: Block| {
        builder.block = from;
        state.set_int(builder, new_state);
        builder.jump(to, &[]);
    };
    let mut cases = vec![(STARTING, start)];
    for site in &sites {
        cases.push((cases.len() + 1, site.after));
        let from = if site.before == Function::ENTRY { start } else { site.before };
        builder.function[from].insts.pop();
        leave(builder, from, cases.len(), meeting);
    }
    for (before, after) in back_edges {
        cases.push((cases.len() + 1, after));
        leave(builder, before, cases.len(), dispatch);
    }
    returns.into_iter().for_each(|block| leave(builder, block, ENDED, meeting));
    builder.block = Function::ENTRY;
    round.set_int(builder, 0);
    leave(builder, Function::ENTRY, STARTING, meeting);

    builder.block = dispatch;
    let current = state.get(builder);
    builder.switch(current, &cases, meeting);
    builder.block = meeting;
    emit_meeting(builder, state, round, running, dispatch);
    restore_dominance(kernel);
}

fn emit_meeting(builder: &mut Builder<'_>, state: Cell, round: Cell, running: Symbol, dispatch: Block) {
    let [announce, wait, exit] = [(); 3].map(|()| builder.function.add_block());
    let access = Access { align: 4, volatile: true };
    let [ended, one, two] = [ENDED as i128, 1, 2].map(|value| builder.int(Type::I32, value));
    let (current, this_round) = (state.get(builder), round.get(builder));
    let parity = builder.binary(BinaryOp::And, this_round, one);
    let offset = builder.binary(BinaryOp::Shl, parity, two);
    let (flags, offset) =
        (builder.push(Op::Address(running), &[], LOCAL), builder.resize(offset, Type::I64, false));
    let flag = builder.ptr_add(flags, offset);
    let is_running = builder.compare(Predicate::Ne, current, ended);
    builder.branch(is_running, announce, wait);

    builder.block = announce;
    builder.store(flag, this_round, access);
    builder.jump(wait, &[]);

    builder.block = wait;
    builder.intrinsic(BARRIER, &[], Type::VOID);
    let announced = builder.load(Type::I32, flag, access);
    let any_is_running = builder.compare(Predicate::Eq, announced, this_round);
    let following = builder.binary(BinaryOp::Add, this_round, one);
    round.set(builder, following);
    builder.branch(any_is_running, dispatch, exit);
    builder.function[exit].terminator = Terminator::Return(None);
}

/// Puts two blocks on each back edge of a loop with a site: the first has no terminator yet.
fn split_back_edges(kernel: &mut Function, sites: &[Site]) -> Vec<(Block, Block)> {
    let cfg = Cfg::new(kernel);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut has_site = vec![false; kernel.blocks.len()];
    sites
        .iter()
        .flat_map(|site| loops.around(site.before))
        .for_each(|header| has_site[header.index()] = true);
    let mut halves = Vec::new();
    for &block in cfg.reverse_postorder() {
        for (index, &header) in cfg.successors(block).iter().enumerate() {
            if has_site[header.index()] && dominators.dominates(header, block) {
                let (before, after) = (kernel.add_block(), kernel.add_block());
                let edge = std::mem::replace(
                    &mut kernel[block].terminator.targets_mut()[index],
                    Target::from(before),
                );
                kernel[after].terminator = Terminator::Jump(edge);
                halves.push((before, after));
            }
        }
    }
    halves
}

/// Passes each value through a cell to the uses that its definition no longer dominates. Constants
/// are repeated instead, so that they stay constant.
fn restore_dominance(kernel: &mut Function) {
    let dominators = Dominators::new(&Cfg::new(kernel));
    let homes = kernel.homes();
    let mut cells: Vec<Option<Cell>> = vec![None; homes.len()];
    let mut reach = |builder: &mut Builder<'_>, used: &mut Value| {
        if homes[used.index()].is_some_and(|home| !dominators.dominates(home, builder.block)) {
            let Inst { op, args, ty, .. } = builder.function[*used].clone();
            *used = if op.is_pure() && args.is_empty() {
                builder.push(op, &[], ty)
            } else {
                cells[used.index()].get_or_insert_with(|| Cell::new(builder, ty)).get(builder)
            };
        }
    };
    for block in kernel.block_ids() {
        let insts = std::mem::take(&mut kernel[block].insts);
        let mut terminator = std::mem::take(&mut kernel[block].terminator);
        let builder = &mut Builder::at(kernel, block);
        for value in insts {
            let mut args = std::mem::take(&mut builder.function[value].args);
            args.iter_mut().for_each(|arg| reach(builder, arg));
            builder.function[value].args = args;
            builder.keep(value);
        }
        terminator.values_mut().for_each(|value| reach(builder, value));
        builder.terminate(terminator);
    }
    for block in kernel.block_ids() {
        let builder = &mut Builder::at(kernel, block);
        for value in [&builder.function[block].params[..], &builder.function[block].insts].concat() {
            if let Some(&Some(cell)) = cells.get(value.index()) {
                cell.set(builder, value);
            }
        }
    }
}
