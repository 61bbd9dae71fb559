//! Changes to the edges of a function, and to the parameters that they pass.

use crate::{Block, Builder, Conversion, Function, Op, Target, Terminator, Type, Values};

impl Function {
    /// Makes the edges from `block` to `old` lead to `new`.
    pub fn redirect(&mut self, block: Block, old: Block, new: Block) {
        for target in self[block].terminator.targets_mut().iter_mut().filter(|it| it.block == old) {
            target.block = new;
        }
    }

    /// A new block that hands its parameters on to `next`.
    pub fn add_block_before(&mut self, next: Block) -> Block {
        let (block, params) = (self.add_block(), self[next].params.clone());
        let args: Values = params.iter().map(|&it| self.add_param(block, self[it].ty)).collect();
        Builder::at(self, block).jump(next, &args);
        block
    }

    /// Puts a new block on the one edge between two.
    pub(crate) fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let between = self.add_block();
        let edge = self[from].terminator.targets_mut().iter_mut().find(|it| it.block == to);
        let onward = std::mem::replace(edge.expect("there is an edge"), Target::from(between));
        self[between].terminator = Terminator::Jump(onward);
        between
    }

    /// Has `block` take a `ty` as its parameter at `index`, and convert that to what it took before.
    /// The arguments are the caller's to change.
    pub fn retype_param(&mut self, block: Block, index: usize, ty: Type, conversion: Conversion) {
        let new = self.add_param(block, ty);
        let old = self[block].params.swap_remove(index);
        self[old].op = Op::Convert(conversion);
        self[old].args.push(new);
        self[block].insts.insert(0, old);
    }
}
