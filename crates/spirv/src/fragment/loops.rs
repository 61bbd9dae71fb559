//! Hands the source's unrolling hints on to the driver.

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{Block, Function, Terminator, Unroll};
use rustc_hash::FxHashMap;
use spirv::LoopControl;

use super::control::label;
use crate::encode::Id;

/// The operands of `OpLoopMerge`, for each header of a loop with a hint.
pub(super) fn loop_controls(function: &Function) -> FxHashMap<Block, ([Id; 2], LoopControl)> {
    let control = |block: Block| match (function[block].unroll, &function[block].terminator) {
        // A count that no pass could follow is left to the driver, without its number.
        (Unroll::Fully | Unroll::By(2..), Terminator::Jump(_) | Terminator::Branch(..)) => {
            Some(LoopControl::UNROLL)
        }
        (Unroll::By(1), Terminator::Jump(_) | Terminator::Branch(..)) => Some(LoopControl::DONT_UNROLL),
        _ => None,
    };
    let mut controls = FxHashMap::default();
    if function.block_ids().all(|block| control(block).is_none()) {
        return controls;
    }
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut is_merge = vec![false; function.blocks.len()];
    for &block in cfg.reverse_postorder() {
        let Some(header) = loops.innermost(block).filter(|header| !controls.contains_key(header)) else {
            continue;
        };
        let exit = cfg.successors(block).iter().find(|&&next| !loops.contains(header, next));
        if let (Some(control), Some(&exit), Some(&latch)) =
            (control(header), exit, cfg.predecessors(header).last())
            && !std::mem::replace(&mut is_merge[exit.index()], true)
        {
            controls.insert(header, ([label(exit), label(latch)], control));
        }
    }
    controls
}
