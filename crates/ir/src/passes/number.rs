//! Value numbering: one walk down the dominator tree folds each instruction, then reuses an equal one.
//!
//! Loads take part too. Memory has a version, which any effect and any join renews, and a load equals
//! an earlier load or store of that address in the same version.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::Aliases;
use super::alias::strip_offsets;
use crate::cfg::{Cfg, Dominators};
use crate::{Block, Flags, Function, Inst, Op, Origin, Terminator, Type, UnaryOp, Value, Values};

/// How far back a block is searched for an access that shows an address to be readable.
const MAX_LOOK_BACK: usize = 48;

/// Returns whether a choice between addresses became one between values, which may free a slot.
pub(super) fn number_values(function: &mut Function, cfg: &Cfg, dominators: &Dominators) -> bool {
    let count = function.blocks.iter().map(|block| block.insts.len()).sum();
    let mut numbering = Numbering {
        origin: Origin::default(),
        known: HashTable::with_capacity(count),
        function,
        dominators,
        block: Function::ENTRY,
        aliases: Aliases::default(),
        memory: FxHashMap::with_capacity_and_hasher(count / 4, FxBuildHasher),
        chose_values: false,
    };
    let mut versions = vec![None; numbering.function.blocks.len()];
    for block in dominators.preorder() {
        let version = match cfg.predecessors(block) {
            [only] => versions[only.index()],
            _ => None,
        };
        versions[block.index()] = numbering.visit(block, version);
    }
    numbering.chose_values
}

/// Word by word, which for so few arguments is quicker than a slice's hash.
#[inline]
fn hash(op: &Op, args: &[Value], ty: Type) -> u64 {
    let mut hasher = FxHasher::default();
    (op, ty).hash(&mut hasher);
    args.iter().for_each(|arg| arg.hash(&mut hasher));
    hasher.finish()
}

pub(super) struct Numbering<'f> {
    pub function: &'f mut Function,
    dominators: &'f Dominators,
    block: Block,
    origin: Origin,
    aliases: Aliases,
    /// The latest of each pure operation, and its block.
    known: HashTable<(Value, Block)>,
    /// What an address holds as a type, in a version that is named by the instruction that began it.
    memory: FxHashMap<(Value, Type, Value), (Value, Block)>,
    chose_values: bool,
}

impl Numbering<'_> {
    /// Returns the version of memory at the block's end.
    fn visit(&mut self, block: Block, mut version: Option<Value>) -> Option<Value> {
        self.block = block;
        let ends_with_invoke = matches!(self.function[block].terminator, Terminator::Invoke { .. });
        let invoked = ends_with_invoke
            .then(|| self.function[block].insts.iter().copied().rfind(|&it| self.function[it].op.is_call()))
            .flatten();
        let room = Vec::with_capacity(self.function[block].insts.len());
        for value in std::mem::replace(&mut self.function[block].insts, room) {
            let inst = &mut self.function[value];
            inst.args.iter_mut().for_each(|arg| *arg = self.aliases.resolve(*arg));
            self.origin = inst.origin;
            let is_plain_load = matches!(inst.op, Op::Load(access) if !access.volatile);
            let same = match inst.op.is_pure() {
                true => {
                    let (op, args, ty) = (inst.op.clone(), Values::from_slice(&inst.args), inst.ty);
                    let flags = inst.flags;
                    self.fold_or_list(op, &args, ty, flags, Some(value))
                }
                _ if is_plain_load => self.load(value, *version.get_or_insert(value)),
                _ if let Some(result) = self.fold_call(value) => {
                    if invoked == Some(value) {
                        let terminator = &mut self.function[block].terminator;
                        *terminator = Terminator::Jump(terminator.targets()[0].clone());
                    }
                    result
                }
                _ => {
                    version = Some(value);
                    self.effect(value)
                }
            };
            if same != value {
                self.aliases.set(value, same);
            }
        }
        let Function { blocks, insts, .. } = self.function;
        let terminator = &mut blocks[block.index()].terminator;
        terminator.values_mut().for_each(|value| *value = self.aliases.resolve(*value));
        if let Terminator::Branch(condition, targets) = terminator
            && let Inst { op: Op::Unary(UnaryOp::Not), args, .. } = &insts[condition.index()]
        {
            *condition = args[0];
            targets.swap(0, 1);
        }
        version
    }

    fn load(&mut self, value: Value, version: Value) -> Value {
        let key = (self.function[value].args[0], self.function[value].ty, version);
        if let Some(&(same, home)) = self.memory.get(&key)
            && self.dominators.dominates(home, self.block)
        {
            return same;
        }
        let same = self.load_both(value, version).unwrap_or_else(|| {
            self.function[self.block].insts.push(value);
            value
        });
        self.memory.insert(key, (same, self.block));
        same
    }

    /// Loads from both addresses of a select, as `std::max` gives, and selects the value instead.
    fn load_both(&mut self, load: Value, version: Value) -> Option<Value> {
        let Inst { op: Op::Load(access), ref args, ty, .. } = self.function[load] else { return None };
        let address = args[0];
        let [condition, first, second] = self.choice(address)?;
        (ty.is_ordinary() && self.is_readable(address, ty, access.align, 4)).then_some(())?;
        let [first, second] = [first, second].map(|address| {
            let copy = self.function.add_inst(Inst::new(Op::Load(access), &[address], ty, self.origin));
            self.load(copy, version)
        });
        self.chose_values = true;
        Some(self.emit(Op::Select, &[condition, first, second], ty))
    }

    fn choice(&self, address: Value) -> Option<[Value; 3]> {
        let (start, offset) = strip_offsets(self.function, address);
        let inst = &self.function[start];
        (offset == 0 && inst.op == Op::Select).then(|| [0, 1, 2].map(|index| inst.args[index]))
    }

    /// Whether it is in a slot, or this block has just loaded from it. A GPU also faults if it is not aligned.
    fn is_readable(&self, address: Value, ty: Type, align: u32, depth: u32) -> bool {
        let function = &*self.function;
        if let Some([_, first, second]) = self.choice(address) {
            return depth > 0
                && [first, second].into_iter().all(|arm| self.is_readable(arm, ty, align, depth - 1));
        }
        let place = strip_offsets(function, address);
        if let Op::SlotAddress(slot) = function[place.0].op {
            let fits = |offset: u64| {
                offset.is_multiple_of(align.into()) && offset + u64::from(ty.size()) <= function[slot].size
            };
            return align <= function[slot].align && u64::try_from(place.1).is_ok_and(fits);
        }
        let recent = function[self.block].insts.iter().rev().take(MAX_LOOK_BACK).map(|&it| &function[it]);
        let mut recent = recent.take_while(|inst| !inst.op.is_call());
        recent.any(|inst| {
            matches!(inst.op, Op::Load(access) if !access.volatile && align <= access.align)
                && inst.ty == ty
                && strip_offsets(function, inst.args[0]) == place
        })
    }

    fn effect(&mut self, value: Value) -> Value {
        let inst = &self.function[value];
        match (&inst.op, &inst.args[..]) {
            (Op::Store(access), &[address, stored]) if !access.volatile => {
                self.memory.insert((address, self.function[stored].ty, value), (stored, self.block));
            }
            (Op::CallIndirect(signature), &[.., callee]) => {
                if let Op::Address(name) = self.function[callee].op {
                    self.function[value].op = Op::Call(name, signature.clone());
                    self.function[value].args.pop();
                }
            }
            _ => {}
        }
        self.function[self.block].insts.push(value);
        value
    }

    /// A value that computes the pure operation, new only if need be.
    pub fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.emit_with(op, args, ty, Flags::empty())
    }

    pub fn emit_with(&mut self, op: Op, args: &[Value], ty: Type, flags: Flags) -> Value {
        self.fold_or_list(op, args, ty, flags, None)
    }

    fn fold_or_list(
        &mut self,
        op: Op,
        args: &[Value],
        ty: Type,
        flags: Flags,
        existing: Option<Value>,
    ) -> Value {
        if let Some(folded) = self.fold(&op, args, ty, flags) {
            return folded;
        }
        let function = &*self.function;
        let is_same = |it: &Inst| it.ty == ty && it.args.iter().eq(args) && it.op == op;
        let entry = self.known.entry(
            hash(&op, args, ty),
            |&(known, _)| is_same(&function[known]),
            |&(known, _)| hash(&function[known].op, &function[known].args, function[known].ty),
        );
        if let Entry::Occupied(entry) = &entry
            && self.dominators.dominates(entry.get().1, self.block)
        {
            let same = entry.get().0;
            self.function[same].flags &= flags;
            return same;
        }
        // In the entry, one copy of a constant serves all, and blocks that held only constants are empty.
        let home = if op.is_free() { Function::ENTRY } else { self.block };
        let value = existing.unwrap_or_else(|| {
            self.function.add_inst(Inst { flags, ..Inst::new(op, args, ty, self.origin) })
        });
        self.function[home].insts.push(value);
        entry.insert((value, home));
        value
    }
}
