//! Walks over the parts of a function.

use kernc_intern::Symbol;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Block, Function, Intrinsic, Op, Target, Terminator, Value};

/// The block that each edge leaves, and its index among that one's targets.
pub type Edges = SmallVec<[(Block, usize); 2]>;

impl Terminator {
    pub fn targets_mut(&mut self) -> &mut [Target] {
        self.parts_mut().1
    }

    /// One for each edge.
    pub fn successors(&self) -> impl Iterator<Item = Block> {
        self.targets().iter().map(|target| target.block)
    }

    /// The value that it tests or returns, or its landing.
    pub fn operand(&self) -> Option<Value> {
        match self {
            Terminator::Branch(value, _) | Terminator::Switch { value, .. } => Some(*value),
            Terminator::Invoke { landing, .. } | Terminator::Resume(landing) => Some(*landing),
            Terminator::Return(value) => *value,
            Terminator::Jump(_) | Terminator::Trap | Terminator::Unreachable => None,
        }
    }

    /// The operand, then the arguments of each edge.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.operand().into_iter().chain(self.targets().iter().flat_map(|target| target.args.iter().copied()))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (operand, targets) = self.parts_mut();
        operand.into_iter().chain(targets.iter_mut().flat_map(|target| &mut target.args))
    }

    fn parts_mut(&mut self) -> (Option<&mut Value>, &mut [Target]) {
        match self {
            Terminator::Jump(target) => (None, std::slice::from_mut(target)),
            Terminator::Branch(value, targets) => (Some(value), targets),
            Terminator::Switch { value, targets, .. } => (Some(value), targets),
            Terminator::Invoke { landing, targets, .. } => (Some(landing), targets),
            Terminator::Resume(landing) => (Some(landing), &mut []),
            Terminator::Return(value) => (value.as_mut(), &mut []),
            Terminator::Trap | Terminator::Unreachable => (None, &mut []),
        }
    }
}

impl Function {
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// The instructions that the blocks list, without parameters.
    pub fn listed(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    /// The block of each instruction and parameter; none for a dead one.
    pub fn homes(&self) -> Vec<Option<Block>> {
        let mut homes = vec![None; self.insts.len()];
        for block in self.block_ids() {
            for value in self[block].params.iter().chain(&self[block].insts) {
                homes[value.index()] = Some(block);
            }
        }
        homes
    }

    /// The same for the parameters alone.
    pub(crate) fn param_homes(&self) -> Vec<Option<Block>> {
        let mut homes = vec![None; self.insts.len()];
        for block in self.block_ids() {
            self[block].params.iter().for_each(|param| homes[param.index()] = Some(block));
        }
        homes
    }

    /// The bits of each lane, if `value` is a constant.
    pub fn constant(&self, value: Value) -> Option<u128> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The functions and globals that it calls or takes the address of, in order of first use, and
    /// then the types that it catches.
    pub fn referenced_symbols(&self) -> Vec<Symbol> {
        let mut seen = FxHashSet::default();
        let caught = self.blocks.iter().flat_map(|block| match &block.terminator {
            Terminator::Invoke { catches, .. } => &catches[..],
            _ => &[],
        });
        self.listed()
            .filter_map(|value| self[value].op.symbol())
            .chain(caught.flatten().copied())
            .filter(|&name| seen.insert(name))
            .collect()
    }

    /// Gives each [`Intrinsic::OnPtx`] its value. Returns whether there was one.
    pub fn resolve_target(&mut self, is_ptx: bool) -> bool {
        let tests = self.insts.iter_mut().filter(|inst| inst.op == Op::Intrinsic(Intrinsic::OnPtx));
        tests.map(|inst| inst.op = Op::Const(is_ptx.into())).count() > 0
    }

    /// For each block, the edges into it.
    pub fn incoming(&self) -> Vec<Edges> {
        self.incoming_if(|_| true)
    }

    /// The same for the blocks that have parameters, which are few.
    pub(crate) fn incoming_args(&self) -> Vec<Edges> {
        self.incoming_if(|target| !target.args.is_empty())
    }

    fn incoming_if(&self, is_wanted: impl Fn(&Target) -> bool) -> Vec<Edges> {
        let mut incoming: Vec<_> = self.blocks.iter().map(|_| Edges::new()).collect();
        for block in self.block_ids() {
            let targets = self[block].terminator.targets().iter().enumerate();
            for (index, target) in targets.filter(|(_, target)| is_wanted(target)) {
                incoming[target.block.index()].push((block, index));
            }
        }
        incoming
    }

    /// The values that an edge of [`Function::incoming`] passes.
    pub fn edge_args(&self, (block, index): (Block, usize)) -> &[Value] {
        &self[block].terminator.targets()[index].args
    }

    /// Replaces each use of a value, in the blocks' instructions and terminators.
    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in &mut self.blocks {
            for value in &block.insts {
                self.insts[value.index()].args.iter_mut().for_each(|arg| *arg = map(*arg));
            }
            block.terminator.values_mut().for_each(|arg| *arg = map(*arg));
        }
    }
}
