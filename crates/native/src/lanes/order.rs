//! The order in which the lanes pass the blocks: every edge leads forward, but one for each loop.

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{Block, Function};

/// The blocks of a loop are adjacent, and so are those that one block dominates, as far as that allows.
pub struct Order {
    pub blocks: Vec<Block>,
    positions: Vec<u32>,
    pub loops: Loops,
    /// For a loop's header, the position of its last block.
    ends: Vec<u32>,
}

impl Order {
    /// Fails unless each cycle has one way in and one way back.
    pub fn new(function: &Function) -> Result<Self, String> {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let count = function.blocks.len();
        // A block that leaves its dominator's loop hangs from the header, after all that is inside.
        let (mut inside, mut after) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for &block in cfg.reverse_postorder() {
            let Some(parent) = dominators.immediate(block) else { continue };
            match loops.around(parent).take_while(|&header| !loops.contains(header, block)).last() {
                Some(header) => after[header.index()].push(block),
                None => inside[parent.index()].push(block),
            }
        }
        let (mut blocks, mut positions, mut ends) = (Vec::new(), vec![0; count], vec![0; count]);
        let mut stack = vec![Function::ENTRY];
        while let Some(block) = stack.pop() {
            let position = blocks.len() as u32;
            positions[block.index()] = position;
            loops.around(block).for_each(|header| ends[header.index()] = position);
            blocks.push(block);
            stack.extend(inside[block.index()].iter().chain(&after[block.index()]).rev());
        }
        let order = Self { blocks, positions, loops, ends };
        for &block in &order.blocks {
            let mut back = cfg.successors(block).iter().filter(|&&next| order.leads_back(block, next));
            let closes = |&header: &Block| {
                order.loops.innermost(block) == Some(header) && order.end(header) == order.position(block)
            };
            if !back.next().is_none_or(closes) || back.next().is_some() {
                return Err("a loop has several ways in or back".into());
            }
        }
        Ok(order)
    }

    pub fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }

    pub fn end(&self, header: Block) -> u32 {
        self.ends[header.index()]
    }

    pub fn leads_back(&self, from: Block, to: Block) -> bool {
        self.position(to) <= self.position(from)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.loops.innermost(block) == Some(block)
    }
}
