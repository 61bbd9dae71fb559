//! Merges a block's loads, or stores, of neighbouring bytes into one of a vector, where that is aligned.
//!
//! Loads move up to the first of them, and stores down to the last.

use rustc_hash::FxHashMap;

use super::alias::{Aliasing, Location, touches_memory};
use super::prune;
use crate::{Access, Builder, Conversion, Flags, Function, Op, Scalar, Type, Value};

const MAX_BYTES: u32 = 16;
/// How many accesses may lie between two that are merged.
const MAX_DISTANCE: usize = 32;

struct Group {
    /// For each lane its access, and the offset from the first lane. A load's lane may be unused.
    members: Vec<(Value, i64)>,
    ty: Type,
}

/// Returns whether it merged any.
pub(super) fn merge_accesses(function: &mut Function) -> bool {
    let cfg = prune(function);
    let aliasing = Aliasing::new(function, &cfg);
    let mut changed = false;
    for &block in cfg.reverse_postorder() {
        let all = function[block].insts.iter().copied().filter(|&it| touches_memory(&function[it].op));
        let mut merger =
            Merger { function, aliasing: &aliasing, accesses: all.collect(), places: FxHashMap::default() };
        let groups: Vec<Group> =
            merger.accesses.clone().into_iter().filter_map(|it| merger.group_from(it)).collect();
        let places = merger.places;
        let mut groups: FxHashMap<Value, Group> =
            groups.into_iter().map(|it| (places[&it.members[0].0], it)).collect();
        changed |= !groups.is_empty();
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::at(function, block);
        for value in insts {
            match groups.remove(&value) {
                Some(group) => group.emit(&mut builder, value),
                None if places.contains_key(&value) => {}
                None => builder.keep(value),
            }
        }
    }
    changed
}

/// The type and alignment of a load or store that could be a lane.
fn lane(function: &Function, access: Value) -> Option<(Type, u32)> {
    let inst = &function[access];
    let (ty, Access { align, volatile }) = match inst.op {
        Op::Load(access) => (inst.ty, access),
        Op::Store(access) => (function[inst.args[1]].ty, access),
        _ => return None,
    };
    let is_number = (ty.is_int() || ty.is_float()) && !ty.is_vector() && ty.size() < MAX_BYTES;
    (is_number && !volatile).then_some((ty, align))
}

struct Merger<'f> {
    function: &'f Function,
    aliasing: &'f Aliasing,
    /// What touches memory, in the order that the merges so far have given it.
    accesses: Vec<Value>,
    /// For each merged access, the one whose place its group takes.
    places: FxHashMap<Value, Value>,
}

impl Merger<'_> {
    fn location(&self, access: Value) -> Location {
        self.aliasing.location(self.function, access, 0)
    }

    /// The widest group whose first lane is `first`.
    fn group_from(&mut self, first: Value) -> Option<Group> {
        let (ty, align) = lane(self.function, first).filter(|_| !self.places.contains_key(&first))?;
        [4, 2]
            .into_iter()
            .filter(|lanes| lanes * ty.size() <= align.min(MAX_BYTES))
            .find_map(|lanes| self.group(first, ty, lanes))
    }

    fn group(&mut self, first: Value, ty: Type, lanes: u32) -> Option<Group> {
        let function = self.function;
        let is_load = |access: Value| matches!(function[access].op, Op::Load(_));
        let (start, at) = (self.location(first), self.accesses.iter().position(|&it| it == first)?);
        let near = at.saturating_sub(MAX_DISTANCE)..self.accesses.len().min(at + MAX_DISTANCE);
        let find = |offset: i64| {
            let fits = |&index: &usize| {
                let access = self.accesses[index];
                lane(function, access).is_some_and(|(other, _)| other.size() == ty.size())
                    && is_load(access) == is_load(first)
                    && !self.places.contains_key(&access)
                    && (self.location(access).base, self.location(access).offset.wrapping_sub(start.offset))
                        == (start.base, offset)
            };
            near.clone().filter(fits).min_by_key(|index| index.abs_diff(at)).map(|index| (index, offset))
        };
        let found: Vec<(usize, i64)> =
            (0..lanes).filter_map(|lane| find((lane * ty.size()).into())).collect();
        // An aligned load cannot fault on the lane that it does not need.
        (found.len() >= if is_load(first) { lanes.min(3) } else { lanes } as usize).then_some(())?;
        let (low, high) = (found.iter().min()?.0, found.iter().max()?.0);
        let can_move = |&(index, _): &(usize, i64)| {
            let location = self.location(self.accesses[index]);
            if !is_load(first) {
                !self.accesses[index + 1..=high]
                    .iter()
                    .any(|&it| self.aliasing.may_touch(function, it, &location))
            } else {
                function[self.accesses[index]].flags.contains(Flags::READ_ONLY)
                    || !self.accesses[low..index].iter().any(|&it| {
                        self.aliasing.may_write(function, &self.aliasing.touch(function, it), &location)
                    })
            }
        };
        found.iter().all(can_move).then_some(())?;

        let members: Vec<_> = found.iter().map(|&(index, offset)| (self.accesses[index], offset)).collect();
        let place = self.accesses[if is_load(first) { low } else { high }];
        self.places.extend(members.iter().map(|&(member, _)| (member, place)));
        let is_member = |access: &Value| members.iter().any(|(member, _)| member == access);
        self.accesses[low..=high].sort_by_key(|access| is_member(access) != is_load(first));
        let scalar = if ty.scalar == Scalar::F16 { Scalar::I16 } else { ty.scalar };
        Some(Group { members, ty: Type { scalar, lanes: lanes as u8 } })
    }
}

impl Group {
    /// Appends the merged access in the place of one member. Each load becomes a lane of it.
    fn emit(&self, builder: &mut Builder<'_>, place: Value) {
        let (inst, element) = (builder.function[place].clone(), self.ty.element());
        let offset = self.members.iter().find(|member| member.0 == place).map_or(0, |member| member.1);
        builder.origin = inst.origin;
        let (address, access) = (builder.offset(inst.args[0], -offset), Access::aligned(self.ty.size()));
        if let Op::Store(_) = inst.op {
            let stored = |&(member, _): &(Value, i64)| {
                builder.convert(Conversion::Bitcast, builder.function[member].args[1], element)
            };
            let lanes: Vec<Value> = self.members.iter().map(stored).collect();
            let vector = builder.push(Op::Compose, &lanes, self.ty);
            return builder.store(address, vector, access);
        }
        let vector = builder.load(self.ty, address, access);
        let flags =
            self.members.iter().fold(inst.flags, |flags, member| flags & builder.function[member.0].flags);
        builder.flag(vector, flags);
        for &(member, offset) in &self.members {
            let index = builder.int(Type::I32, (offset / i64::from(element.size())).into());
            let lane = builder.push(Op::Extract, &[vector, index], element);
            let load = &mut builder.function[member];
            *load = crate::Inst::new(Op::Convert(Conversion::Bitcast), &[lane], load.ty, load.origin);
            builder.keep(member);
        }
    }
}
