//! Renumbers a function into its canonical form, so that equal code gives equal functions.
//!
//! Blocks come in reverse postorder, values in the order of their definitions and slots in order of
//! first use; nothing unlisted or unreachable remains. Each block has its own constants, just before
//! their first use, so that none holds a register for long. An invoked call is last in its block.

use crate::cfg::Cfg;
use crate::{Block, BlockData, Function, Inst, Op, Origin, Slot, SlotData, Terminator, Value};

pub fn compact(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut copy = Copier {
        old: function,
        values: vec![None; function.insts.len()],
        slot_numbers: vec![None; function.slots.len()],
        insts: Vec::with_capacity(function.blocks.iter().map(|it| it.params.len() + it.insts.len()).sum()),
        slots: Vec::new(),
        blocks: Vec::with_capacity(cfg.reverse_postorder().len()),
    };
    for &block in cfg.reverse_postorder() {
        copy.block(block, &cfg);
    }
    let Copier { insts, slots, blocks, .. } = copy;
    (function.insts, function.slots, function.blocks) = (insts, slots, blocks);
}

struct Copier<'f> {
    old: &'f Function,
    /// Each old value's latest copy, with the index of the block that holds it.
    values: Vec<Option<(Value, usize)>>,
    slot_numbers: Vec<Option<Slot>>,
    insts: Vec<Inst>,
    slots: Vec<SlotData>,
    blocks: Vec<BlockData>,
}

impl Copier<'_> {
    fn block(&mut self, block: Block, cfg: &Cfg) {
        let old = self.old;
        let (insts, unroll) = (Vec::with_capacity(old[block].insts.len()), old[block].unroll);
        let mut new = BlockData { insts, unroll, ..BlockData::default() };
        let mut origin = Origin::default();
        new.params = old[block].params.iter().map(|&param| self.define(param, old[param].clone())).collect();
        for &value in old[block].insts.iter().filter(|&&value| !old[value].op.is_free()) {
            let mut inst = old[value].clone();
            origin = inst.origin;
            inst.args.iter_mut().for_each(|arg| *arg = self.operand(*arg, origin, &mut new.insts));
            new.insts.push(self.define(value, inst));
        }
        let listed = new.insts.len();
        new.terminator = old[block].terminator.clone();
        new.terminator.values_mut().for_each(|arg| *arg = self.operand(*arg, origin, &mut new.insts));
        if let Terminator::Invoke { .. } = new.terminator {
            let is_call = self.insts[new.insts[listed - 1].index()].op.is_call();
            assert!(is_call, "{block} has no call to invoke in @{}", old.name);
            new.insts[listed - 1..].rotate_left(1);
        }
        for target in new.terminator.targets_mut() {
            target.block = Block(cfg.position(target.block));
        }
        self.blocks.push(new);
    }

    fn define(&mut self, old: Value, inst: Inst) -> Value {
        let new = Value(self.insts.len() as u32);
        self.insts.push(inst);
        self.values[old.index()] = Some((new, self.blocks.len()));
        new
    }

    fn operand(&mut self, old: Value, origin: Origin, listed: &mut Vec<Value>) -> Value {
        let is_free = self.old[old].op.is_free();
        if let Some((new, block)) = self.values[old.index()]
            && (!is_free || block == self.blocks.len())
        {
            return new;
        }
        assert!(is_free, "{old} is used before its definition in @{}", self.old.name.as_str());
        let mut inst = Inst { origin, ..self.old[old].clone() };
        if let Op::SlotAddress(slot) = &mut inst.op {
            *slot = *self.slot_numbers[slot.index()].get_or_insert_with(|| {
                self.slots.push(self.old[*slot]);
                Slot(self.slots.len() as u32 - 1)
            });
        }
        let new = self.define(old, inst);
        listed.push(new);
        new
    }
}
