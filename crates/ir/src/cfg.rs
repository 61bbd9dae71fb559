//! Analyses of control flow: edges, reverse postorder, dominators and natural loops.

use smallvec::SmallVec;

use crate::{Block, Function};

pub type Blocks = SmallVec<[Block; 4]>;

const NOWHERE: u32 = u32::MAX;

/// A list of blocks for each block, all in one vector.
struct Lists {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

impl Lists {
    fn new(lists: impl Iterator<Item = impl IntoIterator<Item = Block>>) -> Self {
        let count = lists.size_hint().0;
        let (mut starts, mut blocks) = (Vec::with_capacity(count + 1), Vec::with_capacity(2 * count));
        starts.push(0);
        for list in lists {
            list.into_iter().for_each(|block| blocks.push(block));
            starts.push(blocks.len() as u32);
        }
        Self { starts, blocks }
    }

    /// For each block, those of `order` that list it, in that order.
    fn inverted(&self, order: &[Block]) -> Self {
        let mut starts = vec![0; self.starts.len()];
        order.iter().flat_map(|&block| self.of(block)).for_each(|next| starts[next.index()] += 1);
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        // Each list fills from its end, which leaves its start behind.
        let mut blocks = vec![Function::ENTRY; total as usize];
        for &block in order.iter().rev() {
            for next in self.of(block) {
                starts[next.index()] -= 1;
                blocks[starts[next.index()] as usize] = block;
            }
        }
        Self { starts, blocks }
    }

    #[inline]
    fn of(&self, block: Block) -> &[Block] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// The edges among the blocks that can be reached.
pub struct Cfg {
    successors: Lists,
    predecessors: Lists,
    order: Vec<Block>,
    positions: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let successors = function.blocks.iter().map(|block| block.terminator.successors());
        Self::from_successors(successors, Function::ENTRY)
    }

    /// Any graph, given each node's successors.
    pub fn from_successors(
        successors: impl Iterator<Item = impl IntoIterator<Item = Block>>,
        entry: Block,
    ) -> Self {
        let successors = Lists::new(successors);
        let count = successors.starts.len() - 1;
        let mut seen = vec![false; count];
        let mut order = Vec::with_capacity(count);
        // Visiting the last successor first puts the first one first in the reversed order.
        let mut stack = Vec::with_capacity(count);
        stack.push((entry, successors.of(entry).len()));
        seen[entry.index()] = true;
        while let Some((block, left)) = stack.last_mut() {
            if *left == 0 {
                order.push(*block);
                stack.pop();
                continue;
            }
            *left -= 1;
            let next = successors.of(*block)[*left];
            if !std::mem::replace(&mut seen[next.index()], true) {
                stack.push((next, successors.of(next).len()));
            }
        }
        order.reverse();
        let mut positions = vec![NOWHERE; count];
        for (position, &block) in order.iter().enumerate() {
            positions[block.index()] = position as u32;
        }
        Self { predecessors: successors.inverted(&order), successors, order, positions }
    }

    /// Whether [`Self::new`] would give the same.
    pub fn describes(&self, function: &Function) -> bool {
        let is_same = |&block: &Block| {
            let (now, known) = (function[block].terminator.targets(), self.successors(block));
            now.len() == known.len() && now.iter().zip(known).all(|(target, &next)| target.block == next)
        };
        function.blocks.len() == self.positions.len() && self.order.iter().all(is_same)
    }

    /// The graph with its edges turned around, whose dominators are this one's post-dominators. Its
    /// entry is one more block, which leads to those without successors.
    pub fn reversed(&self) -> Self {
        let exits: Vec<_> = self.order.iter().copied().filter(|&it| self.successors(it).is_empty()).collect();
        let entry = Block(self.positions.len() as u32);
        let lists = (0..entry.0).map(|block| self.predecessors(Block(block))).chain([&exits[..]]);
        Self::from_successors(lists.map(|list| list.iter().copied()), entry)
    }

    /// One for each edge.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.of(block)
    }

    /// One for each edge from a reachable block, in reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.of(block)
    }

    /// The reachable blocks, each after its dominators.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    /// The block's index in the reverse postorder; the largest number if it is unreachable.
    pub fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }

    /// Whether an edge leads back to the block. Every cycle has such a block.
    pub fn starts_cycle(&self, block: Block) -> bool {
        self.predecessors(block).last().is_some_and(|&last| self.position(last) >= self.position(block))
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block) != NOWHERE
    }
}

/// The dominator tree, by the iteration of Cooper, Harvey and Kennedy.
pub struct Dominators {
    parents: Vec<Option<Block>>,
    /// Each block's number in a preorder walk of the tree, and the size of its subtree.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let order = cfg.reverse_postorder();
        let mut idom = vec![NOWHERE; order.len()];
        idom[0] = 0;
        // Without a cycle, each block's predecessors are final when it is met.
        let has_cycle = order.iter().any(|&block| cfg.starts_cycle(block));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (position, &block) in order.iter().enumerate().skip(1) {
                let known = cfg.predecessors(block).iter().rev().map(|&it| cfg.position(it));
                let common = known.filter(|&it| idom[it as usize] != NOWHERE).reduce(|mut a, mut b| {
                    while a != b {
                        if a > b { a = idom[a as usize] } else { b = idom[b as usize] }
                    }
                    a
                });
                let common = common.expect("a reachable block has an earlier predecessor");
                changed |= std::mem::replace(&mut idom[position], common) != common && has_cycle;
            }
        }
        let mut sizes = vec![1; order.len()];
        for position in (1..order.len()).rev() {
            sizes[idom[position] as usize] += sizes[position];
        }
        let mut parents = vec![None; cfg.positions.len()];
        let mut spans = vec![(NOWHERE, 0); cfg.positions.len()];
        let mut next_child = vec![1; order.len()];
        spans[order[0].index()] = (0, sizes[0]);
        for (position, block) in order.iter().enumerate().skip(1) {
            let parent = idom[position] as usize;
            let number = next_child[parent];
            next_child[parent] += sizes[position];
            next_child[position] = number + 1;
            parents[block.index()] = Some(order[parent]);
            spans[block.index()] = (number, sizes[position]);
        }
        Self { parents, spans }
    }

    /// None for the entry, and for an unreachable block.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.parents[block.index()]
    }

    /// Whether both can be reached, and `later` only through `earlier`. A block dominates itself.
    pub fn dominates(&self, earlier: Block, later: Block) -> bool {
        let (start, size) = self.spans[earlier.index()];
        self.spans[later.index()].0.wrapping_sub(start) < size
    }

    /// The reachable blocks, each followed at once by those that it dominates.
    pub fn preorder(&self) -> Vec<Block> {
        let mut order = vec![Function::ENTRY; self.spans.iter().filter(|span| span.0 != NOWHERE).count()];
        for (index, span) in self.spans.iter().enumerate().filter(|(_, span)| span.0 != NOWHERE) {
            order[span.0 as usize] = Block(index as u32);
        }
        order
    }

    /// For each block, the joins where its dominance ends.
    pub fn frontiers(&self, cfg: &Cfg) -> Vec<Blocks> {
        let mut frontiers = Vec::from_iter(self.parents.iter().map(|_| Blocks::new()));
        for &join in cfg.reverse_postorder() {
            for &predecessor in cfg.predecessors(join) {
                let mut runner = Some(predecessor);
                while let Some(block) = runner
                    && runner != self.immediate(join)
                    && frontiers[block.index()].last() != Some(&join)
                {
                    frontiers[block.index()].push(join);
                    runner = self.immediate(block);
                }
            }
        }
        frontiers
    }
}

/// The natural loops, each named by its header. A cycle with several entries is not one.
pub struct Loops {
    innermost: Vec<Option<Block>>,
    parents: Vec<Option<Block>>,
    headers: Vec<Block>,
    /// For a header, the numbers of its loop and of those inside it, which follow it.
    spans: Vec<std::ops::Range<u32>>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let count = cfg.positions.len();
        let mut loops = Self {
            innermost: vec![None; count],
            parents: vec![None; count],
            headers: Vec::new(),
            spans: Vec::new(),
        };
        let mut stack = Vec::new();
        for &header in cfg.reverse_postorder().iter().rev() {
            stack.extend(cfg.predecessors(header).iter().filter(|&&it| dominators.dominates(header, it)));
            if stack.is_empty() {
                continue;
            }
            loops.headers.push(header);
            loops.innermost[header.index()] = Some(header);
            while let Some(block) = stack.pop() {
                match loops.around(block).last() {
                    None => {
                        loops.innermost[block.index()] = Some(header);
                        stack.extend_from_slice(cfg.predecessors(block));
                    }
                    Some(inner) if inner != header => {
                        loops.parents[inner.index()] = Some(header);
                        stack.extend_from_slice(cfg.predecessors(inner));
                    }
                    Some(_) => {}
                }
            }
        }
        loops.headers.reverse();
        loops.number();
        loops
    }

    fn number(&mut self) {
        self.spans = vec![0..0; if self.headers.is_empty() { 0 } else { self.parents.len() }];
        // Inner loops first: each is placed behind its earlier siblings, relative to its parent.
        let mut outermost = 0;
        for header in self.headers.iter().rev() {
            let size = self.spans[header.index()].end + 1;
            let taken = match self.parents[header.index()] {
                Some(parent) => &mut self.spans[parent.index()].end,
                None => &mut outermost,
            };
            let start = std::mem::replace(taken, *taken + size);
            self.spans[header.index()] = start..start + size;
        }
        for header in &self.headers {
            let first = self.parents[header.index()].map_or(0, |parent| self.spans[parent.index()].start + 1);
            let span = &mut self.spans[header.index()];
            *span = first + span.start..first + span.end;
        }
    }

    /// Outer loops come before those inside them.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost[block.index()]
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.innermost(block), |header| self.parents[header.index()])
    }

    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.innermost(block)
            .is_some_and(|inner| self.spans[header.index()].contains(&self.spans[inner.index()].start))
    }
}
