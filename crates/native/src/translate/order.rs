//! Chooses which way of each branch falls through, and which blocks go to the end of the code.
//!
//! Cranelift lays blocks out by itself, with the second target of a branch next. Its register allocator
//! takes a loop to be all blocks up to the back edge, so an exit among them costs more than a jump.

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{Block, Function, Op, Predicate, Terminator};

#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    /// Whether it runs only on the way to or from an exception, to the program's end, or after a NaN.
    pub is_cold: bool,
    /// Whether the first target of its branch should come next.
    pub falls_to_first: bool,
}

/// One for each block.
pub(super) fn place_blocks(function: &Function) -> Vec<Placement> {
    let mut placements = vec![Placement::default(); function.blocks.len()];
    if function.blocks.len() == 1 {
        return placements;
    }
    let cfg = Cfg::new(function);
    let cold = cold_blocks(function, &cfg);
    let has_loops = function.block_ids().any(|block| cfg.starts_cycle(block));
    let loops = has_loops.then(|| Loops::new(&cfg, &Dominators::new(&cfg)));
    for (block, placement) in function.block_ids().zip(&mut placements) {
        placement.is_cold = cold[block.index()];
        let Terminator::Branch(_, [first, second]) = &function[block].terminator else { continue };
        let shared_loops = |next: Block| {
            loops
                .as_ref()
                .map_or(0, |loops| loops.around(block).filter(|&it| loops.contains(it, next)).count())
        };
        let rank = |next: Block| (!cold[next.index()], shared_loops(next));
        // The moves of a back edge follow the branch directly if it is the first target.
        placement.falls_to_first =
            first.block > block && (second.block <= block || rank(first.block) >= rank(second.block));
    }
    placements
}

fn cold_blocks(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut cold = vec![false; function.blocks.len()];
    for &block in cfg.reverse_postorder()[1..].iter().rev() {
        let terminator = &function[block].terminator;
        cold[block.index()] = !matches!(terminator, Terminator::Return(_))
            && terminator.successors().all(|next| cold[next.index()]);
    }
    for &block in &cfg.reverse_postorder()[1..] {
        let is_cold_edge = |&from: &Block| {
            let takes_nan = matches!(&function[from].terminator, Terminator::Branch(condition, targets)
                if targets[1].block != block && function[*condition].op == Op::Compare(Predicate::FUnordered));
            cold[from.index()]
                || takes_nan
                || matches!(&function[from].terminator, Terminator::Invoke { targets, .. } if targets[0].block != block)
        };
        cold[block.index()] |= cfg.predecessors(block).iter().all(is_cold_edge);
    }
    cold
}
