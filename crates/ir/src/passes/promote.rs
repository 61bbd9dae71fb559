//! Replaces slots by SSA values.
//!
//! Each run of overlapping fields in a slot is one variable, and an access of another type or of a
//! part of it converts. Variables get block parameters at their iterated dominance frontiers (Cytron
//! and others), unless every block that reads one has written it first.

use std::ops::Range;

use super::Aliases;
use super::slots::{Field, SlotUses, integer, sort};
use super::split::split_copies;
use crate::cfg::{Cfg, Dominators};
use crate::{BinaryOp, Block, Builder, Conversion, Function, Op, Slot, Type, Value};

/// Returns whether any slot went.
pub(super) fn promote_slots(function: &mut Function, cfg: &Cfg, dominators: &Dominators) -> bool {
    if function.slots.is_empty() {
        return false;
    }
    let mut promotion = Promotion::new(split_copies(function, cfg));
    if promotion.variables.is_empty() {
        return false;
    }
    let params = promotion.place_params(function, cfg, dominators);
    promotion.rename(function, dominators, &params);
    true
}

struct Variable {
    field: Field,
    /// The values that it got on the way down the dominator tree.
    definitions: Vec<(Block, Value)>,
}

struct Promotion {
    uses: SlotUses,
    variables: Vec<Variable>,
    /// The variables of each slot, by rising offset.
    of_slot: Vec<Range<usize>>,
}

impl Promotion {
    fn new(mut uses: SlotUses) -> Self {
        let (mut variables, mut of_slot) = (Vec::new(), Vec::new());
        for slot in (0..uses.fields.len() as u32).map(Slot) {
            let start = variables.len();
            if !uses.stays(slot) {
                match partition(&mut uses.fields[slot.index()]) {
                    Some(fields) => {
                        variables.extend(
                            fields.into_iter().map(|field| Variable { field, definitions: Vec::new() }),
                        );
                    }
                    None => uses.keep_in_memory(slot),
                }
            }
            of_slot.push(start..variables.len());
        }
        Self { uses, variables, of_slot }
    }

    /// The variable that a load or store accesses, and which part of it.
    fn access(&self, function: &Function, value: Value) -> Option<(usize, Field)> {
        let inst = &function[value];
        let ty = match inst.op {
            Op::Load(_) => inst.ty,
            Op::Store(_) => function[inst.args[1]].ty,
            _ => return None,
        };
        let place = self.uses.place(inst.args[0])?;
        let range = self.of_slot[place.slot.index()].clone();
        let index = range.start + self.variables[range].partition_point(|it| it.field.end() <= place.offset);
        Some((index, Field { offset: place.offset - self.variables[index].field.offset, ty }))
    }

    /// Adds parameters, and returns each block's new ones with their variables.
    fn place_params(
        &self,
        function: &mut Function,
        cfg: &Cfg,
        dominators: &Dominators,
    ) -> Vec<Vec<(usize, Value)>> {
        let mut writers = vec![Vec::new(); self.variables.len()];
        let mut readers = writers.clone();
        for &block in cfg.reverse_postorder() {
            for &value in &function[block].insts {
                let Some((variable, part)) = self.access(function, value) else { continue };
                if writers[variable].last() != Some(&block) {
                    let is_store = matches!(function[value].op, Op::Store(_));
                    if !is_store || part.ty.size() < self.variables[variable].field.ty.size() {
                        readers[variable].push(block);
                    }
                    writers[variable].extend(is_store.then_some(block));
                }
            }
        }
        let frontiers = dominators.frontiers(cfg);
        let mut params: Vec<Vec<(usize, Value)>> = vec![Vec::new(); function.blocks.len()];
        for (variable, (mut work, readers)) in writers.into_iter().zip(readers).enumerate() {
            let Some(&first) = work.first().filter(|_| !readers.is_empty()) else { continue };
            // If every read comes after one write, as after a declaration, no join outside its scope matters.
            let is_scoped = readers.iter().all(|&it| it != first && dominators.dominates(first, it));
            while let Some(block) = work.pop() {
                for &join in &frontiers[block.index()] {
                    let in_scope = !is_scoped || (join != first && dominators.dominates(first, join));
                    if in_scope && params[join.index()].last().is_none_or(|last| last.0 != variable) {
                        let param = function.add_param(join, self.variables[variable].field.ty);
                        params[join.index()].push((variable, param));
                        work.push(join);
                    }
                }
            }
        }
        params
    }

    fn rename(&mut self, function: &mut Function, dominators: &Dominators, params: &[Vec<(usize, Value)>]) {
        let mut aliases = Aliases::default();
        for block in dominators.preorder() {
            for &(variable, param) in &params[block.index()] {
                self.variables[variable].definitions.push((block, param));
            }
            let insts = std::mem::take(&mut function[block].insts);
            let builder = &mut Builder::at(function, block);
            for value in insts {
                let Some((variable, part)) = self.access(builder.function, value) else {
                    builder.keep(value);
                    continue;
                };
                let variable = &mut self.variables[variable];
                builder.origin = builder.function[value].origin;
                match builder.function[value].args.get(1).copied() {
                    Some(stored) => variable.write(builder, dominators, part, stored),
                    None => aliases.set(value, variable.read(builder, dominators, part)),
                }
            }
            let mut terminator = std::mem::take(&mut builder.function[block].terminator);
            for target in terminator.targets_mut() {
                for &(variable, _) in &params[target.block.index()] {
                    target.args.push(self.variables[variable].current(builder, dominators));
                }
            }
            builder.terminate(terminator);
        }
        aliases.apply(function);
    }
}

/// One field for each run of overlapping ones, if every access can be had from those.
fn partition(fields: &mut [Field]) -> Option<Vec<Field>> {
    sort(fields);
    let (mut wholes, mut rest) = (Vec::new(), &*fields);
    while let Some(&first) = rest.first() {
        let (mut end, mut count) = (first.end(), 1);
        while let Some(next) = rest.get(count).filter(|next| next.offset < end) {
            (end, count) = (end.max(next.end()), count + 1);
        }
        let ty = if end == first.end() { first.ty } else { integer(end - first.offset)? };
        let mut parts = rest[..count].iter().map(|it| Field { offset: it.offset - first.offset, ..*it });
        if parts.any(|part| view(ty, part).is_none()) {
            return None;
        }
        wholes.push(Field { ty, ..first });
        rest = &rest[count..];
    }
    Some(wholes)
}

/// How an access relates to its variable.
enum View {
    Whole,
    Lane(u64),
    /// Bits of the variable as the first integer type, which make up the second.
    Bits(Type, Type),
}

fn view(whole: Type, part: Field) -> Option<View> {
    let is_plain = |ty: Type| ty.is_ordinary() && ty.lanes != 3;
    let (size, lane_size) = (u64::from(part.ty.size()), u64::from(whole.element().size()));
    if whole == part.ty {
        Some(View::Whole)
    } else if !is_plain(part.ty) {
        None
    } else if whole.is_vector() && size == lane_size && part.offset.is_multiple_of(size) {
        (part.offset / size < whole.lanes.into()).then_some(View::Lane(part.offset / size))
    } else if !is_plain(whole) {
        None
    } else if whole.size() == part.ty.size() {
        Some(View::Whole)
    } else {
        Some(View::Bits(integer(whole.size().into())?, integer(size)?))
    }
}

/// The same bytes as another type.
fn pun(builder: &mut Builder<'_>, mut value: Value, to: Type) -> Value {
    if builder.ty(value) == to {
        return value;
    }
    if builder.ty(value).address_space().is_some() {
        value = builder.convert(Conversion::PtrToInt, value, Type::I64);
    }
    if to.address_space().is_none() {
        return builder.convert(Conversion::Bitcast, value, to);
    }
    let bits = builder.convert(Conversion::Bitcast, value, Type::I64);
    builder.convert(Conversion::IntToPtr, bits, to)
}

impl Variable {
    fn current(&mut self, builder: &mut Builder<'_>, dominators: &Dominators) -> Value {
        while let Some(&(block, value)) = self.definitions.last() {
            if dominators.dominates(block, builder.block) {
                return value;
            }
            self.definitions.pop();
        }
        let undefined = builder.push(Op::Undef, &[], self.field.ty);
        self.definitions.push((builder.block, undefined));
        undefined
    }

    fn read(&mut self, builder: &mut Builder<'_>, dominators: &Dominators, part: Field) -> Value {
        let whole = self.current(builder, dominators);
        let bytes = match view(self.field.ty, part).expect("the partition has a view for each access") {
            View::Whole => whole,
            View::Lane(lane) => {
                let lane = builder.int(Type::I32, lane.into());
                builder.push(Op::Extract, &[whole, lane], self.field.ty.element())
            }
            View::Bits(wide, narrow) => {
                let (bits, shift) = (pun(builder, whole, wide), builder.int(wide, (part.offset * 8).into()));
                let shifted = builder.binary(BinaryOp::LShr, bits, shift);
                builder.resize(shifted, narrow, false)
            }
        };
        pun(builder, bytes, part.ty)
    }

    fn write(&mut self, builder: &mut Builder<'_>, dominators: &Dominators, part: Field, value: Value) {
        let ty = self.field.ty;
        let bytes = match view(ty, part).expect("the partition has a view for each access") {
            View::Whole => value,
            View::Lane(lane) => {
                let whole = self.current(builder, dominators);
                let args = [whole, builder.int(Type::I32, lane.into()), pun(builder, value, ty.element())];
                builder.push(Op::Insert, &args, ty)
            }
            View::Bits(wide, narrow) => {
                let whole = self.current(builder, dominators);
                let (old, new) = (pun(builder, whole, wide), pun(builder, value, narrow));
                let others = builder.int(wide, !(narrow.mask() << (part.offset * 8)) as i128);
                let kept = builder.binary(BinaryOp::And, old, others);
                let (new, shift) =
                    (builder.resize(new, wide, false), builder.int(wide, (part.offset * 8).into()));
                let shifted = builder.binary(BinaryOp::Shl, new, shift);
                builder.binary(BinaryOp::Or, kept, shifted)
            }
        };
        let whole = pun(builder, bytes, ty);
        self.definitions.push((builder.block, whole));
    }
}
