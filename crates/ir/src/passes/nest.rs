//! The loops of a function, in the form that the loop passes need: each has a preheader.

use super::prune;
use crate::cfg::{Cfg, Dominators, Loops};
use crate::{Block, Function, Terminator, Value};

pub(super) struct Nest {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    /// Whether a preheader had to be added.
    pub has_new_blocks: bool,
}

/// A loop with one back edge.
pub(super) struct Loop {
    pub header: Block,
    /// The only block that leads into it. It ends with a jump.
    pub preheader: Block,
    pub latch: Block,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<Block>,
    /// The blocks that can leave it.
    pub exiting: Vec<Block>,
}

impl Nest {
    /// `None` if the function has no loop.
    pub fn of_loops(function: &mut Function) -> Option<Self> {
        let cfg = prune(function);
        cfg.reverse_postorder().iter().any(|&block| cfg.starts_cycle(block)).then(|| Self::new(function, cfg))
    }

    pub fn new(function: &mut Function, cfg: Cfg) -> Self {
        let nest = Self::analyze(cfg, false);
        let count = function.blocks.len();
        nest.loops.headers().iter().for_each(|&header| nest.add_preheader(function, header));
        if function.blocks.len() == count { nest } else { Self::analyze(Cfg::new(function), true) }
    }

    fn analyze(cfg: Cfg, has_new_blocks: bool) -> Self {
        let dominators = Dominators::new(&cfg);
        Self { loops: Loops::new(&cfg, &dominators), cfg, dominators, has_new_blocks }
    }

    fn add_preheader(&self, function: &mut Function, header: Block) {
        let predecessors = self.cfg.predecessors(header).iter().copied();
        let outside: Vec<_> =
            predecessors.filter(|&block| !self.dominators.dominates(header, block)).collect();
        if let [only] = outside[..] {
            if !matches!(function[only].terminator, Terminator::Jump(_)) {
                function.split_edge(only, header);
            }
            return;
        }
        let preheader = function.add_block_before(header);
        outside.into_iter().for_each(|block| function.redirect(block, header, preheader));
    }

    /// The loops with one back edge, the outer ones first.
    pub fn simple_loops(&self) -> Vec<Loop> {
        let mut all: Vec<Loop> = Vec::new();
        for &header in self.loops.headers() {
            if let &[preheader, latch] = self.cfg.predecessors(header) {
                all.push(Loop { header, preheader, latch, blocks: Vec::new(), exiting: Vec::new() });
            }
        }
        for &block in self.cfg.reverse_postorder() {
            for header in self.loops.around(block) {
                let Some(index) = self.find(&all, header) else { continue };
                all[index].blocks.push(block);
                if self.cfg.successors(block).iter().any(|&next| !self.loops.contains(header, next)) {
                    all[index].exiting.push(block);
                }
            }
        }
        all
    }

    /// An index into [`Self::simple_loops`].
    pub fn find(&self, all: &[Loop], header: Block) -> Option<usize> {
        all.binary_search_by_key(&self.cfg.position(header), |it| self.cfg.position(it.header)).ok()
    }

    /// If `block` ends with a branch that may leave the loop: its condition, and which target stays.
    pub fn exit_test(&self, function: &Function, header: Block, block: Block) -> Option<(Value, usize)> {
        let Terminator::Branch(condition, targets) = &function[block].terminator else { return None };
        match [0, 1].map(|index| self.loops.contains(header, targets[index].block)) {
            [true, false] => Some((*condition, 0)),
            [false, true] => Some((*condition, 1)),
            _ => None,
        }
    }
}

impl Loop {
    pub fn insts<'f>(&'f self, function: &'f Function) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| function[block].insts.iter().copied())
    }

    /// What the preheader or the latch passes to the header.
    pub fn args_from<'f>(&self, function: &'f Function, block: Block) -> &'f [Value] {
        let edge = function[block].terminator.targets().iter().find(|it| it.block == self.header);
        &edge.expect("it leads to the header").args
    }
}
