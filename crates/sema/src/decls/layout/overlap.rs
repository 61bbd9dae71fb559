//! Finds offsets for what may overlap: two objects of one empty class may not share an address.

use kernc_source::Db;

use super::{Builder, layout, size_of};
use crate::model::*;

/// A base or a member, at an offset.
#[derive(Clone, Copy)]
pub(super) struct Occupant {
    pub ty: Ty,
    pub offset: u64,
    /// A base lacks its virtual bases.
    pub is_base: bool,
}

impl Occupant {
    pub fn base(class: Entity, offset: u64) -> Self {
        Self { ty: TyKind::Class(class).into(), offset, is_base: true }
    }

    fn empty_class(self, db: &dyn Db) -> Option<Entity> {
        self.ty.as_class().filter(|&class| layout(db, class).is_empty)
    }

    /// What is directly inside one object of its class.
    fn parts(self, layout: &Layout) -> impl Iterator<Item = Self> {
        let virtual_bases = if self.is_base { &[][..] } else { &layout.virtual_bases };
        let bases = layout.bases.iter().chain(virtual_bases).map(|&(base, offset)| Self::base(base, offset));
        let fields =
            layout.fields.iter().map(|field| Self { ty: field.ty, offset: field.offset, is_base: false });
        bases.chain(fields).map(move |part| Self { offset: self.offset + part.offset, ..part })
    }

    /// Whether it is or holds an object of the class `wanted` at offset `at`.
    fn holds(self, db: &dyn Db, wanted: Entity, at: u64) -> bool {
        let Some(class) = self.ty.innermost().as_class() else { return false };
        let Some(inside) = at.checked_sub(self.offset).filter(|&inside| inside < size_of(db, self.ty)) else {
            return false;
        };
        let layout = layout(db, class);
        let element = Self { offset: at - inside % layout.size, ..self };
        (class == wanted && element.offset == at)
            || element.parts(layout).any(|part| part.holds(db, wanted, at))
    }

    /// Whether it is empty, and itself or something in it passes `test` with its offset.
    pub fn any_empty(self, db: &dyn Db, test: &impl Fn(Entity, u64) -> bool) -> bool {
        self.empty_class(db).is_some_and(|class| {
            test(class, self.offset) || self.parts(layout(db, class)).any(|part| part.any_empty(db, test))
        })
    }

    /// Two that both have data never overlap, so only an empty one needs looking into.
    fn clashes_with(self, db: &dyn Db, other: Self) -> bool {
        let (empty, other) = if self.empty_class(db).is_some() { (self, other) } else { (other, self) };
        empty.any_empty(db, &|class, at| other.holds(db, class, at))
    }
}

impl Builder<'_, '_> {
    /// Where some objects fit, whose offsets are from a common start.
    pub(super) fn find_room(&self, group: &[Occupant], may_start_at_zero: bool, align: u32) -> u64 {
        let (db, first_free) = (self.cx.db, self.first_free(align));
        if !self.cx.dialect.is_cxx() || self.layout.is_union {
            return first_free;
        }
        let moved =
            |start: u64| group.iter().map(move |part| Occupant { offset: start + part.offset, ..*part });
        let clashes = |new: Occupant| {
            let filled = if new.empty_class(db).is_some() { &self.filled[..] } else { &[] };
            self.empty.iter().chain(filled).any(|&old| new.clashes_with(db, old))
        };
        // After a clash GCC moves on by the class's own alignment, however it is packed.
        let own = group[0].ty.innermost().as_class().map(|class| layout(db, class));
        let step = own.map_or(1, |own| if group[0].is_base { own.base_align } else { own.align }).max(align);
        let mut start = if may_start_at_zero { 0 } else { first_free };
        while moved(start).any(clashes) {
            start = if start < first_free { first_free } else { start + u64::from(step) };
        }
        start
    }

    pub(super) fn occupy(&mut self, part: Occupant) {
        if self.cx.dialect.is_cxx() {
            let list =
                if part.empty_class(self.cx.db).is_some() { &mut self.empty } else { &mut self.filled };
            list.push(part);
        }
    }
}

/// What a member that may overlap others takes: up to the end of its last virtual base, as a base.
pub(super) fn unpadded_size(db: &dyn Db, class: &Layout) -> u64 {
    let end = |&(base, offset): &(Entity, u64)| offset + layout(db, base).base_size;
    class.virtual_bases.iter().map(end).fold(class.base_size, u64::max)
}
