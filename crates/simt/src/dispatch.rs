//! Makes a function a loop around a switch, which can enter it again wherever it has left off.
//!
//! A loop with such a point inside would be entered in its middle. Its back edge goes through the
//! switch too, which keeps the control flow reducible.

use kernc_ir::cfg::{Cfg, Dominators};
use kernc_ir::{Block, Builder, Function, Inst, Value};

use crate::cell::{restore, save};
use crate::flow::Flow;

/// Readies the back edge of each loop around any of `blocks` to be cut, with a block that jumps to another.
pub fn cut_back_edges(function: &mut Function, flow: &Flow, blocks: Vec<Block>) -> Vec<(Block, Block)> {
    let cut = |header| {
        let (latch, after) = (flow.add_latch(function, header), function.add_block());
        function[after].terminator = std::mem::take(&mut function[latch].terminator);
        Builder::at(function, latch).jump(after, &[]);
        (latch, after)
    };
    flow.loops_around(blocks).into_iter().map(cut).collect()
}

/// Moves all but the pure start of the entry, such as the thread's indices, to a new block.
pub fn split_entry(function: &mut Function) -> Block {
    let start = function.add_block();
    let pure = function[Function::ENTRY].insts.iter().take_while(|&&it| function[it].op.is_pure()).count();
    function[start].insts = function[Function::ENTRY].insts.split_off(pure);
    function[start].terminator = std::mem::take(&mut function[Function::ENTRY].terminator);
    start
}

/// Passes each value through memory to the uses that its definition no longer dominates; `place` emits
/// the address, the same for each call with one value. Constants are repeated, so that they stay constant.
pub fn restore_dominance(function: &mut Function, mut place: impl FnMut(&mut Builder<'_>, Value) -> Value) {
    let dominators = Dominators::new(&Cfg::new(function));
    let homes = function.homes();
    let mut is_kept = vec![false; homes.len()];
    let mut reach = |builder: &mut Builder<'_>, used: &mut Value| {
        if homes[used.index()].is_some_and(|home| !dominators.dominates(home, builder.block)) {
            let ty = builder.ty(*used);
            *used = if is_repeatable(&builder.function[*used]) {
                builder.push(builder.function[*used].op.clone(), &[], ty)
            } else {
                is_kept[used.index()] = true;
                let address = place(builder, *used);
                restore(builder, address, ty)
            };
        }
    };
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut terminator = std::mem::take(&mut function[block].terminator);
        let builder = &mut Builder::at(function, block);
        for value in insts {
            let mut args = std::mem::take(&mut builder.function[value].args);
            args.iter_mut().for_each(|arg| reach(builder, arg));
            builder.function[value].args = args;
            builder.keep(value);
        }
        terminator.values_mut().for_each(|value| reach(builder, value));
        builder.terminate(terminator);
    }
    for block in function.block_ids() {
        let (params, insts) = (function[block].params.clone(), std::mem::take(&mut function[block].insts));
        let builder = &mut Builder::at(function, block);
        for (index, &value) in params.iter().chain(&insts).enumerate() {
            if index >= params.len() {
                builder.keep(value);
            }
            if is_kept.get(value.index()) == Some(&true) {
                let address = place(builder, value);
                save(builder, address, value);
            }
        }
    }
}

pub fn is_repeatable(inst: &Inst) -> bool {
    inst.op.is_pure() && inst.args.is_empty()
}
