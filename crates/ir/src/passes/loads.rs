//! Replaces a load by what an earlier access left there, and takes loads out of loops.
//!
//! Each load looks back up the dominator tree, for a bounded number of steps. At the top of a loop that is
//! sure to run it, it moves to the preheader. If the loop writes there too, the value goes round in a parameter.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::alias::{Aliasing, Base, Location, Touch, touches_memory};
use super::nest::{Loop, Nest};
use super::{Aliases, prune};
use crate::{AddressSpace, Block, Flags, Function, Op, Type, Value};

/// How many accesses and blocks a load looks at, and how many may lie between a join and its dominator.
const MAX_STEPS: usize = 128;

/// Returns whether any load was replaced. It leaves those behind, and perhaps empty blocks.
pub(super) fn reuse_loads(function: &mut Function) -> bool {
    let cfg = prune(function);
    let nest = Nest::new(function, cfg);
    let aliasing = Aliasing::new(function, &nest.cfg);
    let in_memory = |block: Block| {
        let values = function[block].insts.iter().filter(|&&it| touches_memory(&function[it].op));
        values.map(|&it| aliasing.touch(function, it)).collect()
    };
    let mut reuse = Reuse {
        accesses: function.block_ids().map(in_memory).collect(),
        between: vec![None; function.blocks.len()],
        aliasing,
        homes: function.homes(),
        loops: &nest.simple_loops(),
        nest: &nest,
        aliases: Aliases::default(),
        steps: 0,
        function,
    };
    for &block in nest.cfg.reverse_postorder() {
        for index in 0..reuse.accesses[block.index()].len() {
            reuse.steps = 0;
            reuse.visit(block, index);
        }
    }
    let aliases = reuse.aliases;
    aliases.apply(function);
    !aliases.0.is_empty()
}

struct Reuse<'f> {
    function: &'f mut Function,
    nest: &'f Nest,
    loops: &'f [Loop],
    aliasing: Aliasing,
    homes: Vec<Option<Block>>,
    /// The instructions of each block that touch memory.
    accesses: Vec<Vec<Touch>>,
    /// The results of [`Self::effects_before`] so far.
    between: Vec<Option<Option<Rc<[Touch]>>>>,
    aliases: Aliases,
    steps: usize,
}

struct Wanted {
    location: Location,
    ty: Type,
    never_changes: bool,
}

enum Found {
    Held(Value),
    /// The top of this loop, with nothing on the way.
    Top(usize),
}

impl Reuse<'_> {
    fn visit(&mut self, block: Block, index: usize) {
        let Touch::Load(load, location) = self.accesses[block.index()][index] else { return };
        let inst = &self.function[load];
        let address = inst.args[0];
        let wanted = Wanted {
            location,
            ty: inst.ty,
            never_changes: inst.flags.contains(Flags::READ_ONLY)
                || self.function[address].ty == Type::ptr(AddressSpace::Constant),
        };
        let leaves = self.nest.loops.innermost(block).and_then(|it| self.nest.find(self.loops, it));
        let leaves = leaves.filter(|&it| self.can_leave(&self.loops[it], block, address));
        let same = match self.look_back(&wanted, block, index, leaves) {
            Some(Found::Held(value)) => Some(value),
            Some(Found::Top(it)) => self.leave(load, &wanted, it),
            None => None,
        };
        same.into_iter().for_each(|same| self.aliases.set(load, same));
    }

    /// Whether a load of `address` in `block` could be made before the loop, without a new fault.
    fn can_leave(&mut self, it: &Loop, block: Block, address: Value) -> bool {
        self.homes[address.index()].is_some_and(|home| !self.nest.loops.contains(it.header, home))
            && it.exiting.iter().chain([&it.latch]).all(|&end| self.nest.dominators.dominates(block, end))
            && self.effects_before(it.header).is_some_and(|effects| {
                !effects.iter().any(|it| matches!(*it, Touch::Other(it) if self.function[it].op.is_call()))
            })
    }

    /// Returns what stands for the load inside the loop.
    fn leave(&mut self, load: Value, wanted: &Wanted, index: usize) -> Option<Value> {
        let it = &self.loops[index];
        let mut carried = None;
        if !self.survives_to(it.header, wanted) {
            let end = self.accesses[it.latch.index()].len();
            let Found::Held(last) = self.look_back(wanted, it.latch, end, Some(index))? else { return None };
            carried = Some(last);
        }
        let first = self.function.add_inst(self.function[load].clone());
        self.function[it.preheader].insts.push(first);
        self.accesses[it.preheader.index()].push(Touch::Load(first, wanted.location));
        self.visit(it.preheader, self.accesses[it.preheader.index()].len() - 1);
        let Some(last) = carried else { return Some(first) };
        for (block, value) in [(it.preheader, first), (it.latch, last)] {
            let edges = self.function[block].terminator.targets_mut().iter_mut();
            edges.filter(|edge| edge.block == it.header).for_each(|edge| edge.args.push(value));
        }
        Some(self.function.add_param(it.header, wanted.ty))
    }

    /// Starts before the access at `end` in `block`, and stops at the top of the loop `within`.
    fn look_back(
        &mut self,
        wanted: &Wanted,
        mut block: Block,
        mut end: usize,
        within: Option<usize>,
    ) -> Option<Found> {
        loop {
            for access in self.accesses[block.index()][..end].iter().rev() {
                self.steps += 1;
                if let Some(value) = self.leaves_behind(access, wanted) {
                    return Some(Found::Held(value));
                } else if self.steps > MAX_STEPS || self.changes(access, wanted) {
                    return None;
                }
            }
            if let Some(index) = within.filter(|&it| self.loops[it].header == block) {
                return Some(Found::Top(index));
            }
            // Further back the base has another value, or none.
            let defines_base =
                matches!(wanted.location.base, Base::Computed(it) if self.homes[it.index()] == Some(block));
            self.steps += 1;
            if defines_base || self.steps > MAX_STEPS || !self.survives_to(block, wanted) {
                return None;
            }
            block = self.nest.dominators.immediate(block)?;
            end = self.accesses[block.index()].len();
        }
    }

    fn leaves_behind(&self, access: &Touch, wanted: &Wanted) -> Option<Value> {
        let (Touch::Load(access, location) | Touch::Write(access, location)) = access else { return None };
        ((location.offset, location.base) == (wanted.location.offset, wanted.location.base)).then_some(())?;
        let value = match self.function[*access].op {
            Op::Load(_) => *access,
            Op::Store(_) => self.function[*access].args[1],
            _ => return None,
        };
        (self.function[value].ty == wanted.ty).then_some(value)
    }

    fn changes(&self, access: &Touch, wanted: &Wanted) -> bool {
        !wanted.never_changes && self.aliasing.may_write(self.function, access, &wanted.location)
    }

    /// Whether the bytes are the same at the start of `block` as at the end of its dominator.
    fn survives_to(&mut self, block: Block, wanted: &Wanted) -> bool {
        self.nest.cfg.predecessors(block).len() == 1
            || self
                .effects_before(block)
                .is_some_and(|effects| !effects.iter().any(|it| self.changes(it, wanted)))
    }

    /// The effects on all ways from its dominator to `join`, unless they are too many.
    fn effects_before(&mut self, join: Block) -> Option<Rc<[Touch]>> {
        let find = || {
            let mut seen = FxHashSet::from_iter(self.nest.dominators.immediate(join));
            let (mut work, mut effects) = (self.nest.cfg.predecessors(join).to_vec(), Vec::new());
            while let Some(block) = work.pop() {
                if seen.insert(block) {
                    effects.extend(
                        self.accesses[block.index()].iter().filter(|it| !matches!(it, Touch::Load(..))),
                    );
                    work.extend_from_slice(self.nest.cfg.predecessors(block));
                    (effects.len() + seen.len() <= MAX_STEPS).then_some(())?;
                }
            }
            Some(effects.into())
        };
        self.between[join.index()].get_or_insert_with(find).clone()
    }
}
