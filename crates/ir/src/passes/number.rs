//! Value numbering: one walk down the dominator tree folds each instruction, then reuses an equal one.
//!
//! Loads take part too. Memory has a version, which any effect and any join renews, and a load equals
//! an earlier load or store of that address in the same version.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Aliases;
use crate::cfg::{Cfg, Dominators};
use crate::{Block, Function, Inst, Op, Origin, Terminator, Type, UnaryOp, Value, Values};

pub(super) fn number_values(function: &mut Function, cfg: &Cfg, dominators: &Dominators) {
    let mut numbering = Numbering {
        origin: Origin::default(),
        known: HashTable::with_capacity(function.blocks.iter().map(|block| block.insts.len()).sum()),
        function,
        dominators,
        block: Function::ENTRY,
        aliases: Aliases::default(),
        memory: FxHashMap::default(),
    };
    let mut versions = vec![None; numbering.function.blocks.len()];
    for block in dominators.preorder() {
        let version = match cfg.predecessors(block) {
            [only] => versions[only.index()],
            _ => None,
        };
        versions[block.index()] = numbering.visit(block, version);
    }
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
}

impl Numbering<'_> {
    /// Returns the version of memory at the block's end.
    fn visit(&mut self, block: Block, mut version: Option<Value>) -> Option<Value> {
        self.block = block;
        let room = Vec::with_capacity(self.function[block].insts.len());
        for value in std::mem::replace(&mut self.function[block].insts, room) {
            let inst = &mut self.function[value];
            inst.args.iter_mut().for_each(|arg| *arg = self.aliases.resolve(*arg));
            self.origin = inst.origin;
            let same = match inst.op {
                _ if inst.op.is_pure() => {
                    let (op, args, ty) = (inst.op.clone(), Values::from_slice(&inst.args), inst.ty);
                    self.fold_or_list(op, &args, ty, Some(value))
                }
                Op::Load(access) if !access.volatile => self.load(value, *version.get_or_insert(value)),
                _ => {
                    version = Some(value);
                    self.effect(value)
                }
            };
            if same != value {
                self.aliases.set(value, same);
            }
        }
        let mut terminator = std::mem::take(&mut self.function[block].terminator);
        terminator.values_mut().for_each(|value| *value = self.aliases.resolve(*value));
        if let Terminator::Branch(condition, targets) = &mut terminator
            && self.function[*condition].op == Op::Unary(UnaryOp::Not)
        {
            *condition = self.function[*condition].args[0];
            targets.swap(0, 1);
        }
        self.function[block].terminator = terminator;
        version
    }

    fn load(&mut self, value: Value, version: Value) -> Value {
        let key = (self.function[value].args[0], self.function[value].ty, version);
        if let Some(&(same, home)) = self.memory.get(&key)
            && self.dominators.dominates(home, self.block)
        {
            return same;
        }
        self.memory.insert(key, (value, self.block));
        self.function[self.block].insts.push(value);
        value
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
        self.fold_or_list(op, args, ty, None)
    }

    fn fold_or_list(&mut self, op: Op, args: &[Value], ty: Type, existing: Option<Value>) -> Value {
        if let Some(folded) = self.fold(&op, args, ty) {
            return folded;
        }
        let function = &*self.function;
        let key_of = |value: Value| (&function[value].op, &function[value].args[..], function[value].ty);
        let entry = self.known.entry(
            FxBuildHasher.hash_one((&op, args, ty)),
            |&(known, _)| key_of(known) == (&op, args, ty),
            |&(known, _)| FxBuildHasher.hash_one(key_of(known)),
        );
        if let Entry::Occupied(entry) = &entry
            && self.dominators.dominates(entry.get().1, self.block)
        {
            let (same, flags) = (entry.get().0, existing.map(|it| self.function[it].flags));
            self.function[same].flags &= flags.unwrap_or_default();
            return same;
        }
        // In the entry, one copy of a constant serves all, and blocks that held only constants are empty.
        let home = if op.is_free() { Function::ENTRY } else { self.block };
        let value = existing.unwrap_or_else(|| self.function.add_inst(Inst::new(op, args, ty, self.origin)));
        self.function[home].insts.push(value);
        entry.insert((value, home));
        value
    }
}
