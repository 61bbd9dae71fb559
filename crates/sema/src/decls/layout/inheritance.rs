//! Places a class's bases and its vtable pointer, by section 2.4 of the Itanium C++ ABI.

use kernc_source::Db;

use super::overlap::Occupant;
use super::{Builder, layout};
use crate::decls::class::{Base, bases};
use crate::model::*;

const POINTER_SIZE: u32 = 8;

/// A base that is placed on its own: a direct one, or a virtual one.
#[derive(Clone, Copy, PartialEq)]
struct Holder {
    class: Entity,
    is_virtual: bool,
}

/// A virtual base that is the primary base of something in `holder`, and so lies there.
#[derive(Clone, Copy)]
struct Claim {
    base: Entity,
    holder: Holder,
    offset: u64,
}

#[derive(Default)]
pub(super) struct VirtualBases {
    /// In the order that a walk down the inheritance graph first meets them.
    in_graph_order: Vec<Entity>,
    claims: Vec<Claim>,
    placed: Vec<(Entity, u64)>,
}

impl VirtualBases {
    fn enter(&mut self, db: &dyn Db, holder: Holder) {
        if holder.is_virtual {
            if self.in_graph_order.contains(&holder.class) {
                return;
            }
            self.in_graph_order.push(holder.class);
        }
        self.walk(db, holder.class, holder, 0);
    }

    fn walk(&mut self, db: &dyn Db, class: Entity, holder: Holder, offset: u64) {
        let layout = layout(db, class);
        if layout.virtual_bases.is_empty() {
            return;
        }
        if let Some(base) = layout.virtual_primary.filter(|&base| !self.is_claimed(base)) {
            self.claims.push(Claim { base, holder, offset });
        }
        for base in &bases(db, class, ()).value {
            if base.is_virtual {
                self.enter(db, Holder { class: base.class, is_virtual: true });
            } else if let Some(inner) = layout.direct_base_offset(base.class) {
                self.walk(db, base.class, holder, offset + inner);
            }
        }
    }

    fn is_claimed(&self, base: Entity) -> bool {
        self.claims.iter().any(|claim| claim.base == base)
    }

    /// Adds the virtual bases that lie in `holder`, which is at `offset`.
    fn claimed_by(&self, holder: Holder, offset: u64, found: &mut Vec<(Entity, u64)>) {
        for claim in self.claims.iter().filter(|claim| claim.holder == holder) {
            found.push((claim.base, offset + claim.offset));
            self.claimed_by(Holder { class: claim.base, is_virtual: true }, offset + claim.offset, found);
        }
    }

    /// Takes the first nearly empty one as the class's primary base, preferring one that is no other's.
    fn choose_primary(&mut self, db: &dyn Db) -> Option<Entity> {
        let candidates = self.in_graph_order.iter().copied().filter(|&base| layout(db, base).is_nearly_empty);
        let primary = candidates.min_by_key(|&base| self.is_claimed(base))?;
        self.claims.retain(|claim| claim.base != primary);
        Some(primary)
    }
}

impl Builder<'_, '_> {
    /// All that comes before the members.
    pub(super) fn add_leading_bases(&mut self, direct: &[Base], declares_virtual: bool) {
        let db = self.cx.db;
        for base in direct {
            self.virtual_bases.enter(db, Holder { class: base.class, is_virtual: base.is_virtual });
        }
        let plain = || direct.iter().filter(|base| !base.is_virtual).map(|base| base.class);
        let primary = plain().find(|&base| layout(db, base).is_dynamic);
        self.layout.is_dynamic =
            declares_virtual || primary.is_some() || !self.virtual_bases.in_graph_order.is_empty();
        self.layout.is_pod = direct.is_empty() && !self.layout.is_dynamic;
        self.layout.is_empty = !self.layout.is_dynamic;
        self.layout.is_nearly_empty = self.layout.is_dynamic;
        if let Some(class) = primary {
            self.add_base(Holder { class, is_virtual: false });
        } else if let Some(class) = self.virtual_bases.choose_primary(db) {
            self.layout.virtual_primary = Some(class);
            self.add_base(Holder { class, is_virtual: true });
        } else if self.layout.is_dynamic {
            self.extend_data(POINTER_SIZE.into());
        }
        for class in plain() {
            let own = layout(db, class);
            let offset =
                if Some(class) == primary { 0 } else { self.add_base(Holder { class, is_virtual: false }) };
            self.layout.bases.push((class, offset));
            self.layout.is_empty &= own.is_empty;
            self.layout.is_nearly_empty &= match own.is_empty {
                true => !Occupant::base(class, offset).any_empty(db, &|_, at| at != 0),
                false => own.is_nearly_empty && offset == 0,
            };
        }
    }

    /// All that comes after the members.
    pub(super) fn add_virtual_bases(&mut self, direct: &[Base]) {
        let has_primary = self.layout.virtual_primary.is_some()
            || self.layout.bases.iter().any(|&(base, _)| layout(self.cx.db, base).is_dynamic);
        // A vtable pointer of its own is packed only if every field is.
        if self.layout.is_dynamic && !has_primary && !self.layout.is_packed {
            self.layout.align = self.layout.align.max(POINTER_SIZE.min(self.max_align));
        }
        self.layout.base_size = self.layout.size.max(self.end.div_ceil(8));
        self.layout.base_align = self.layout.align;
        for class in std::mem::take(&mut self.virtual_bases.in_graph_order) {
            if !self.virtual_bases.is_claimed(class) && self.layout.virtual_primary != Some(class) {
                self.add_base(Holder { class, is_virtual: true });
            }
        }
        let placed = &mut self.virtual_bases.placed;
        for base in direct {
            let inherited = layout(self.cx.db, base.class).virtual_bases.iter().map(|&(class, _)| class);
            for class in inherited.chain(base.is_virtual.then_some(base.class)) {
                let position = placed.iter().position(|&(other, _)| other == class);
                self.layout.virtual_bases.extend(position.map(|position| placed.swap_remove(position)));
            }
        }
    }

    fn add_base(&mut self, holder: Holder) -> u64 {
        let base = layout(self.cx.db, holder.class);
        let align = self.capped(base.base_align.max(1), base.is_empty);
        let mut group = vec![(holder.class, 0)];
        self.virtual_bases.claimed_by(holder, 0, &mut group);
        let occupants: Vec<_> = group.iter().map(|&(class, offset)| Occupant::base(class, offset)).collect();
        let (db, offset) = (self.cx.db, self.find_room(&occupants, base.is_empty, align));
        // GCC reserves the places that primary bases have in the base's own layout, wherever they are here.
        let primaries = base
            .virtual_bases
            .iter()
            .filter(|&&(class, at)| at < base.base_size && layout(db, class).is_dynamic);
        for &(class, inner) in [(holder.class, 0)].iter().chain(primaries) {
            self.occupy(Occupant::base(class, offset + inner));
        }
        if base.is_empty {
            self.layout.size = self.layout.size.max(offset + base.size);
        } else {
            self.extend_data(offset + base.base_size);
        }
        self.layout.align = self.layout.align.max(align);
        let virtual_ones = &group[usize::from(!holder.is_virtual)..];
        self.virtual_bases.placed.extend(virtual_ones.iter().map(|&(class, inner)| (class, offset + inner)));
        offset
    }
}
