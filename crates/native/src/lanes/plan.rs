//! Finds where lanes part and meet again, and with that the shape of each value.
//!
//! Control moves forward through the [`Order`], to the first block at which lanes may be *waiting*. A branch
//! on a uniform value stays a branch. One on a varying value leaves lanes waiting at each of its targets.
//! This is the partial linearization of Moll and Hack, with every block skipped that no lane has come to.

use kernc_ir::{Block, Function, Target, Terminator, Value};
use smallvec::SmallVec;

use super::order::Order;
use super::shape::{Rules, Shape};

/// Each costs a mask, and its parameters.
const MAX_WAITING: usize = 64;

/// Blocks, in their order.
pub type Waiting = SmallVec<[Block; 4]>;

/// Which lanes run a block. There is always at least one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mask {
    #[default]
    All,
    /// Those that have come to this block, which is the block itself or an earlier one.
    Of(Block),
}

#[derive(Clone, Default)]
pub struct Stop {
    /// Where other lanes may be when control comes to the block.
    pub waiting_before: Waiting,
    /// Where they may be while it runs. For a loop that lanes leave one by one, that includes its exits.
    pub waiting: Waiting,
    /// Whether control may come to it though no lane has.
    pub may_be_empty: bool,
    /// None until an edge into it is seen.
    mask: Option<Mask>,
}

impl Stop {
    pub fn mask(&self) -> Mask {
        self.mask.unwrap_or_default()
    }
}

pub struct Plan<'f> {
    function: &'f Function,
    pub order: Order,
    pub rules: Rules<'f>,
    pub stops: Vec<Stop>,
    homes: Vec<Option<Block>>,
    /// In the block that defines it. None until it is known.
    shapes: Vec<Option<Shape>>,
    /// For a parameter, the one value that all edges pass, if there is such.
    sources: Vec<Option<Value>>,
    /// For a header, whether lanes may leave its loop in different turns.
    diverges: Vec<bool>,
    /// For each block, the end of the innermost such loop around it.
    horizons: Vec<u32>,
    has_changed: bool,
}

impl<'f> Plan<'f> {
    pub fn new(function: &'f Function) -> Result<Self, String> {
        let count = function.blocks.len();
        let mut plan = Self {
            function,
            order: Order::new(function)?,
            rules: Rules::new(function),
            stops: Vec::new(),
            homes: function.homes(),
            shapes: vec![None; function.insts.len()],
            sources: sources(function),
            diverges: vec![false; count],
            horizons: vec![u32::MAX; count],
            has_changed: true,
        };
        function.params().iter().for_each(|param| plan.shapes[param.index()] = Some(Shape::UNIFORM));
        while std::mem::take(&mut plan.has_changed) {
            plan.stops = vec![Stop::default(); count];
            for position in 0..plan.order.blocks.len() {
                plan.visit(plan.order.blocks[position])?;
            }
        }
        Ok(plan)
    }

    pub fn home(&self, value: Value) -> Block {
        self.homes[value.index()].expect("the function is compact")
    }

    /// Whether lanes may have got `value` in different turns of a loop that they have left for `user`.
    pub fn outlives_loop(&self, value: Value, user: Block) -> bool {
        self.order.position(user) > self.horizons[self.home(value).index()]
    }

    pub fn shape(&self, value: Value, user: Block) -> Shape {
        let shape = self.shapes[value.index()].filter(|_| !self.outlives_loop(value, user));
        shape.unwrap_or(Shape::Varying)
    }

    /// Whether lanes that come to `block` at different times may bring different values for `param`.
    pub fn merges(&self, param: Value, block: Block) -> bool {
        self.sources[param.index()]
            .is_none_or(|it| self.function.constant(it).is_none() && self.outlives_loop(it, block))
    }

    pub fn diverges(&self, header: Block) -> bool {
        self.diverges[header.index()]
    }

    pub fn branches_apart(&self, block: Block) -> bool {
        self.function[block].terminator.operand().is_some_and(|it| self.shape(it, block) != Shape::UNIFORM)
    }

    pub fn add(&self, waiting: &mut Waiting, block: Block) {
        if let Err(at) =
            waiting.binary_search_by_key(&self.order.position(block), |&it| self.order.position(it))
        {
            waiting.insert(at, block);
        }
    }

    fn visit(&mut self, block: Block) -> Result<(), String> {
        let function = self.function;
        let waiting = self.enter(block);
        for &value in &function[block].insts {
            self.shapes[value.index()] = Some(self.rules.apply(&function[value], |it| self.shape(it, block)));
        }
        let terminator = &function[block].terminator;
        if waiting.len() + terminator.targets().len() * usize::from(self.branches_apart(block)) > MAX_WAITING
        {
            return Err("lanes can wait at too many places".into());
        }
        if matches!(terminator, Terminator::Return(_)) && !waiting.is_empty() {
            return Err("lanes can return one by one".into());
        }
        self.note_exits(block);
        if self.branches_apart(block) {
            let mut after = waiting;
            for target in terminator.targets() {
                self.take_edge(block, target, &mut after, Mask::Of(target.block));
            }
            self.go_on(&after, None);
        } else {
            for target in terminator.targets() {
                let mut after = waiting.clone();
                self.take_edge(block, target, &mut after, self.stops[block.index()].mask());
                if !self.order.leads_back(block, target.block) {
                    self.go_on(&after, Some(target.block));
                }
            }
        }
        Ok(())
    }

    /// Completes the block's stop, and gives where lanes wait while it runs.
    fn enter(&mut self, block: Block) -> Waiting {
        let mut waiting = self.stops[block.index()].waiting_before.clone();
        if self.stops[block.index()].may_be_empty {
            self.go_on(&waiting, None);
        }
        let diverging = self.order.loops.around(block).find(|&header| self.diverges(header));
        self.horizons[block.index()] = diverging.map_or(u32::MAX, |header| self.order.end(header));
        if self.diverges(block) {
            let (start, end) = (self.order.position(block), self.order.end(block));
            let inside = &self.order.blocks[start as usize..=end as usize];
            let next = inside.iter().flat_map(|&it| self.function[it].terminator.successors());
            next.filter(|&it| self.order.position(it) > end).for_each(|exit| self.add(&mut waiting, exit));
        }
        let has_own_mask = self.diverges(block) || self.stops[block.index()].may_be_empty;
        let stop = &mut self.stops[block.index()];
        if waiting.is_empty() {
            stop.mask = Some(Mask::All);
        } else if has_own_mask {
            stop.mask = Some(Mask::Of(block));
        }
        stop.waiting.clone_from(&waiting);
        waiting
    }

    /// Sends the lanes of `mask` along an edge, and adds its end to `waiting` if it leads forward.
    fn take_edge(&mut self, from: Block, target: &Target, waiting: &mut Waiting, mask: Mask) {
        let meets = waiting.contains(&target.block);
        for (&param, &arg) in self.function[target.block].params.iter().zip(&target.args) {
            let known = &self.shapes[param.index()];
            let shape = if meets && self.merges(param, target.block) {
                Shape::Varying
            } else {
                self.shape(arg, from)
            };
            let shape = if known.is_none_or(|it| it == shape) { shape } else { Shape::Varying };
            self.has_changed |= known.is_some_and(|it| it != shape);
            self.shapes[param.index()] = Some(shape);
        }
        if !self.order.leads_back(from, target.block) {
            let known = &mut self.stops[target.block.index()].mask;
            let is_same = !meets && known.is_none_or(|it| it == mask);
            *known = Some(if is_same { mask } else { Mask::Of(target.block) });
            self.add(waiting, target.block);
        }
    }

    /// Marks the loops that lanes may leave from `block` while others stay.
    fn note_exits(&mut self, block: Block) {
        let (order, is_apart) = (&self.order, self.branches_apart(block));
        let next = || self.function[block].terminator.successors();
        for header in order.loops.around(block) {
            let is_inside = |it: Block| order.position(it) <= order.end(header);
            let others_stay = self.stops[block.index()].waiting.iter().copied().any(is_inside)
                || (is_apart && next().any(is_inside));
            if others_stay && !next().all(is_inside) {
                self.has_changed |= !std::mem::replace(&mut self.diverges[header.index()], true);
            }
        }
    }

    /// Moves control to the first of `waiting`. Some lane is sure to be at `taken`.
    fn go_on(&mut self, waiting: &[Block], taken: Option<Block>) {
        let Some((&next, rest)) = waiting.split_first() else { return };
        let mut before = std::mem::take(&mut self.stops[next.index()].waiting_before);
        for &block in rest {
            self.add(&mut before, block);
            self.stops[block.index()].mask = Some(Mask::Of(block));
        }
        let stop = &mut self.stops[next.index()];
        stop.waiting_before = before;
        stop.may_be_empty |= taken != Some(next);
    }
}

fn sources(function: &Function) -> Vec<Option<Value>> {
    let mut sources = vec![None; function.insts.len()];
    for (block, edges) in function.blocks.iter().zip(function.incoming()) {
        for (index, param) in block.params.iter().enumerate() {
            let mut args = edges.iter().map(|&edge| function.edge_args(edge)[index]);
            let is_same =
                |a, b| a == b || function.constant(a).is_some_and(|it| function.constant(b) == Some(it));
            sources[param.index()] = args.next().filter(|&first| args.all(|arg| is_same(first, arg)));
        }
    }
    sources
}
