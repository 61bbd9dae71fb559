//! A function's loops and blocks, as the transforms need them.

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{Block, Function, Inst, Terminator};

pub struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        Self { cfg, dominators, loops }
    }

    /// The headers of the loops that hold any of `blocks`, the outer ones first.
    pub fn loops_around(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let mut headers: Vec<Block> = blocks.into_iter().flat_map(|block| self.loops.around(block)).collect();
        headers.sort_unstable_by_key(|&header| self.cfg.position(header));
        headers.dedup();
        headers
    }

    /// Sorts as the program runs: a loop's blocks follow its header, before anything after the loop.
    pub fn order(&self, block: Block) -> Vec<u32> {
        self.loops_around([block]).into_iter().chain([block]).map(|it| self.cfg.position(it)).collect()
    }

    /// Leads all back edges of a loop through one new, empty block.
    pub fn add_latch(&self, function: &mut Function, header: Block) -> Block {
        let latch = function.add_block_before(header);
        let back = self.cfg.predecessors(header).iter().filter(|&&it| self.dominators.dominates(header, it));
        back.for_each(|&from| function.redirect(from, header, latch));
        latch
    }
}

pub fn blocks_with(function: &Function, test: impl Fn(&Inst) -> bool) -> Vec<Block> {
    function
        .block_ids()
        .filter(|&it| function[it].insts.iter().any(|&value| test(&function[value])))
        .collect()
}

/// The blocks at which a thread of the kernel ends.
pub fn returning_blocks(kernel: &Function) -> Vec<Block> {
    kernel.block_ids().filter(|&it| kernel[it].terminator == Terminator::Return(None)).collect()
}
