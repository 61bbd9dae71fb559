//! Vtables, their thunks and VTTs, by sections 2.5 and 2.6 of the Itanium C++ ABI.
//!
//! A group of vtables describes a `top` subobject: the complete object, or a base while its
//! constructor or destructor runs. Offsets are always those of the complete object.

use kernc_intern::sym;
use kernc_source::{Db, Side};

use super::subobjects::Subobjects;
use super::tables::Words;
use super::virtuals::{Signature, Slot, Virtual, slots, virtuals};
use super::{is_abstract, subobjects};
use crate::decls::{bases, function_target, is_deleted, layout};
use crate::model::*;

pub(crate) const WORD: u64 = 8;
/// This and the next are in bytes from the address point.
pub(crate) const TYPE_INFO: i64 = -8;
pub(crate) const OFFSET_TO_TOP: i64 = -16;

/// What an offset at the start of a vtable leads to.
#[derive(Clone, Copy)]
enum Distance {
    VirtualBase(Entity),
    /// The final overrider of a subobject's function.
    Overrider(usize, Signature),
}

/// Where a vtable has the first of its `distances` that passes `test`.
fn position(distances: &[Distance], test: impl Fn(&Distance) -> bool) -> Option<i64> {
    distances.iter().position(test).map(|index| OFFSET_TO_TOP - (index as i64 + 1) * WORD as i64)
}

/// Where a class's vtable has the distance to a virtual base, in bytes from the address point.
pub(crate) fn virtual_base_slot(db: &dyn Db, class: Entity, base: Entity) -> i64 {
    let distances = subobjects(db, class).distances(db, 0, false);
    position(&distances, |distance| matches!(*distance, Distance::VirtualBase(other) if other == base))
        .unwrap_or(0)
}

fn add_virtual_bases(db: &dyn Db, class: Entity, all: &mut Vec<Distance>) {
    for base in &bases(db, class, ()).value {
        let is_known =
            |distance: &Distance| matches!(*distance, Distance::VirtualBase(other) if other == base.class);
        if base.is_virtual && !all.iter().any(is_known) {
            all.push(Distance::VirtualBase(base.class));
        }
        if has_virtual_bases(db, base.class) {
            add_virtual_bases(db, base.class, all);
        }
    }
}

fn has_virtual_bases(db: &dyn Db, class: Entity) -> bool {
    !layout(db, class).virtual_bases.is_empty()
}

impl Subobjects {
    /// From the address point backwards.
    fn distances(&self, db: &dyn Db, of: usize, is_virtual: bool) -> Vec<Distance> {
        let Some(own) = self.0.get(of) else { return Vec::new() };
        let mut all =
            own.primary.map_or(Vec::new(), |primary| self.distances(db, primary, self[primary].is_virtual));
        add_virtual_bases(db, own.class, &mut all);
        if is_virtual {
            self.add_overriders(db, of, &mut all);
        }
        all
    }

    fn add_overriders(&self, db: &dyn Db, of: usize, all: &mut Vec<Distance>) {
        let mut plain = self[of].bases.iter().filter(|&&base| !self[base].is_virtual);
        if let Some(&primary) = plain.next() {
            self.add_overriders(db, primary, all);
        }
        for function in &virtuals(db, self[of].class).own {
            if overrider_slot(all, function.signature).is_none() {
                all.push(Distance::Overrider(of, function.signature));
            }
        }
        plain.for_each(|&base| self.add_overriders(db, base, all));
    }

    /// Whether a base of `top` has a vtable pointer that depends on what `top` is a base of.
    fn depends_on_whole(&self, db: &dyn Db, top: usize, base: usize) -> bool {
        self[base].root != self[top].root || has_virtual_bases(db, self[base].class)
    }

    /// The subobjects that have a vtable in a group, in its order, each with its distances.
    fn vtables(&self, db: &dyn Db, top: usize) -> Vec<(usize, Vec<Distance>)> {
        let within = &self[top].within;
        let shares = |base: usize| {
            within
                .iter()
                .any(|&other| self[other].primary == Some(base) && self[other].offset == self[base].offset)
        };
        let has_own = |&base: &usize| {
            base == top || (!shares(base) && (top == 0 || self.depends_on_whole(db, top, base)))
        };
        let mut owners: Vec<usize> = within.iter().copied().filter(has_own).collect();
        // A virtual base comes after all that is not in one, and is followed by what is in it.
        owners.sort_by_key(|&owner| within.iter().position(|&root| root == self[owner].root).unwrap_or(0));
        let with_distances =
            |owner: usize| (owner, self.distances(db, owner, owner != top && self[owner].is_virtual));
        owners.into_iter().map(with_distances).collect()
    }

    /// The group for `top`, and the bytes from its start to where the vtable pointer of `of` points.
    pub fn address_point(&self, db: &dyn Db, top: usize, of: usize) -> (Table, u64) {
        let mut words = 0;
        for (owner, distances) in self.vtables(db, top) {
            words += distances.len() + 2;
            if self[owner].offset == self[of].offset {
                break;
            }
            words += slots(db, self[owner].class).len();
        }
        let (class, base, offset) = (self[0].class, self[top].class, self[top].offset);
        let table =
            if top == 0 { Table::Virtual(class) } else { Table::Construction { class, base, offset } };
        (table, words as u64 * WORD)
    }

    pub(super) fn write_vtables(&self, db: &dyn Db, top: usize, words: &mut Words) {
        let whole = layout(db, self[0].class);
        for (owner, distances) in self.vtables(db, top) {
            let from_here = |offset: u64| offset as i64 - self[owner].offset as i64;
            for &distance in distances.iter().rev() {
                let offset = match distance {
                    Distance::VirtualBase(base) => whole.virtual_base_offset(base),
                    Distance::Overrider(of, signature) => self
                        .final_overriders(db, top, of, signature)
                        .first()
                        .map(|&(holder, _)| self[holder].offset),
                };
                words.number(offset.map_or(0, from_here));
            }
            words.number(from_here(self[top].offset));
            match words.side {
                Side::Host => words.table(Table::TypeInfo(TyKind::Class(self[top].class).into()), 0),
                Side::Device => words.number(0),
            }
            for &slot in slots(db, self[owner].class) {
                match self.callee(db, top, owner, slot, words) {
                    Some(target) => words.pointer(target, 0),
                    None => words.number(0),
                }
            }
        }
    }

    /// The primary base of `owner`, at any depth, that declares a slot's function.
    fn declarer(&self, owner: usize, slot: Slot) -> Option<usize> {
        std::iter::successors(Some(owner), |&base| self[base].primary)
            .find(|&base| self[base].class == slot.owner.class)
    }

    /// `None` if nothing can call through the slot.
    fn callee(
        &self,
        db: &dyn Db,
        top: usize,
        owner: usize,
        slot: Slot,
        words: &Words,
    ) -> Option<Addressable> {
        // Calls to a primary base that lies elsewhere use the vtable there.
        let declarer = self.declarer(owner, slot).filter(|&base| self[base].offset == self[owner].offset)?;
        let (holder, overrider) = *self.final_overriders(db, top, declarer, slot.owner.signature).first()?;
        let trap = |name| (words.side == Side::Host).then(|| words.address(Table::Library(name)));
        if overrider.is_pure(db) {
            return trap(sym!("__cxa_pure_virtual"));
        }
        if is_deleted(db, overrider.function) {
            return trap(sym!("__cxa_deleted_virtual"));
        }
        let is_never_whole = || top != 0 || is_abstract(db, self[0].class);
        if !function_target(db, overrider.function).has_body_on(words.side)
            || (overrider.signature.name == Name::Destructor && is_never_whole())
        {
            return None;
        }
        let is_direct =
            self[holder].offset == self[owner].offset && overrider.result_path(db, slot.owner).is_none();
        let function = if is_direct {
            called_by(slot, overrider)
        } else {
            self.thunk(db, declarer, slot, holder, overrider)
        };
        Some(Addressable::Function(function))
    }

    /// What leads from a slot of `declarer` to a function of `holder`.
    fn thunk(&self, db: &dyn Db, declarer: usize, slot: Slot, holder: usize, overrider: Virtual) -> Function {
        let root = self[declarer].root;
        let step_to = |to: usize| self[to].offset as i64 - self[declarer].offset as i64;
        let this = if root == self[holder].root {
            Adjustment { fixed: step_to(holder), in_vtable: None }
        } else {
            let in_vtable = overrider_slot(&self.distances(db, root, true), overrider.signature);
            Adjustment { fixed: step_to(root), in_vtable }
        };
        let result =
            overrider.result_path(db, slot.owner).map_or(Adjustment::default(), |(class, path)| Adjustment {
                fixed: path.offset as i64,
                in_vtable: path.virtual_base.map(|base| virtual_base_slot(db, class, base)),
            });
        let function = called_by(slot, overrider);
        if [this, result] == [Adjustment::default(); 2] {
            function
        } else {
            function.entry(Entry::Thunk { this, result })
        }
    }

    /// All ways into a function of the complete object that any class's vtable may hold.
    pub(super) fn entries(&self, db: &dyn Db, function: Virtual) -> Vec<Function> {
        let mut all = Vec::new();
        for (owner, subobject) in self.0.iter().enumerate() {
            for &slot in
                slots(db, subobject.class).iter().filter(|slot| slot.owner.signature == function.signature)
            {
                // GCC starts a covariant thunk from a base that only inherits the function, too.
                let inheritor = function.result_path(db, slot.owner).map(|_| owner);
                let starts = self.declarer(owner, slot).into_iter().chain(inheritor);
                all.extend(starts.map(|start| self.thunk(db, start, slot, 0, function)));
            }
        }
        all
    }

    /// For each entry of the VTT, the `top` of its group and the subobject that it is for.
    pub fn vtt(&self, db: &dyn Db) -> Vec<(usize, usize)> {
        let mut entries = Vec::new();
        for (root, _) in self.0.iter().enumerate().filter(|&(index, subobject)| subobject.root == index) {
            self.add_vtt(db, root, &mut entries);
        }
        entries
    }

    fn add_vtt(&self, db: &dyn Db, top: usize, entries: &mut Vec<(usize, usize)>) {
        if !has_virtual_bases(db, self[top].class) {
            return;
        }
        entries.push((top, top));
        for &base in self[top].bases.iter().filter(|&&base| !self[base].is_virtual) {
            self.add_vtt(db, base, entries);
        }
        let is_listed = |&&base: &&usize| !self[base].is_primary && self.depends_on_whole(db, top, base);
        entries.extend(self[top].within[1..].iter().filter(is_listed).map(|&base| (top, base)));
    }
}

fn overrider_slot(distances: &[Distance], signature: Signature) -> Option<i64> {
    position(distances, |distance| matches!(*distance, Distance::Overrider(_, other) if other == signature))
}

fn called_by(slot: Slot, overrider: Virtual) -> Function {
    if slot.is_deleting { overrider.function.entry(Entry::Deleting) } else { overrider.function }
}
