//! The bases in a complete object: where each is, and which function finally overrides another.

use std::ops::Index;

use kernc_source::Db;

use super::virtuals::{Signature, Virtual, any_member, is_polymorphic, is_pure, virtuals};
use crate::checker::{Checked, cyclic};
use crate::decls::{base_offsets, bases, layout};
use crate::model::*;

/// Where a base is in a class: at an offset from the class itself, or from one of its virtual bases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BasePath {
    pub virtual_base: Option<Entity>,
    pub offset: u64,
}

/// One for each `base` object in a `derived` one.
pub(crate) fn base_paths(db: &dyn Db, derived: Entity, base: Entity) -> Vec<BasePath> {
    let starts =
        [None].into_iter().chain(layout(db, derived).virtual_bases.iter().map(|&(class, _)| Some(class)));
    let from = |virtual_base: Option<Entity>| {
        let offsets = base_offsets(db, virtual_base.unwrap_or(derived), base);
        offsets.into_iter().map(move |offset| BasePath { virtual_base, offset })
    };
    starts.flat_map(from).collect()
}

/// A complete object or a base in it, of a dynamic class.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Subobject {
    pub class: Entity,
    pub offset: u64,
    pub is_virtual: bool,
    /// The nearest virtual base that it is or lies in, or else the complete object.
    pub root: usize,
    /// Whether it is the non-virtual primary base of another, and so always has its vtable pointer.
    pub is_primary: bool,
    pub bases: Vec<usize>,
    /// A virtual one may lie elsewhere, as the primary base of something else.
    pub primary: Option<usize>,
    /// Itself, and then its bases at any depth, in the order of its own inheritance graph.
    pub within: Vec<usize>,
}

/// The complete object is the first.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Subobjects(pub Vec<Subobject>);

impl Index<usize> for Subobjects {
    type Output = Subobject;

    fn index(&self, index: usize) -> &Subobject {
        &self.0[index]
    }
}

pub(crate) fn subobjects(db: &dyn Db, class: Entity) -> &Subobjects {
    &dynamic_subobjects(db, class, ()).value
}

#[salsa::tracked(cycle_result = cyclic)]
fn dynamic_subobjects(db: &dyn Db, class: Entity, _: ()) -> Checked<Subobjects> {
    let mut all = Subobjects::default();
    all.add(db, class, 0, None);
    Checked { value: all, problems: Vec::new() }
}

impl Subobjects {
    /// Without a `root`, it is one itself.
    fn add(&mut self, db: &dyn Db, class: Entity, offset: u64, root: Option<usize>) -> usize {
        let (index, own) = (self.0.len(), layout(db, class));
        self.0.push(Subobject {
            class,
            offset,
            is_virtual: root.is_none() && index > 0,
            root: root.unwrap_or(index),
            is_primary: false,
            bases: Vec::new(),
            primary: None,
            within: vec![index],
        });
        for base in bases(db, class, ()).value.iter().filter(|base| layout(db, base.class).is_dynamic) {
            let inner = if base.is_virtual {
                let Some(offset) = layout(db, self[0].class).virtual_base_offset(base.class) else {
                    continue;
                };
                self.virtual_base(base.class).unwrap_or_else(|| self.add(db, base.class, offset, None))
            } else {
                let Some(inner) = own.direct_base_offset(base.class) else { continue };
                self.add(db, base.class, offset + inner, Some(self[index].root))
            };
            if !base.is_virtual && self[index].primary.is_none() {
                (self.0[index].primary, self.0[inner].is_primary) = (Some(inner), true);
            }
            let new = self[inner].within.iter().filter(|inside| !self[index].within.contains(inside));
            let new: Vec<usize> = new.copied().collect();
            self.0[index].within.extend(new);
            self.0[index].bases.push(inner);
        }
        if let Some(primary) = own.virtual_primary {
            self.0[index].primary = self.virtual_base(primary);
        }
        index
    }

    fn virtual_base(&self, class: Entity) -> Option<usize> {
        self.0.iter().position(|subobject| subobject.is_virtual && subobject.class == class)
    }

    pub fn find(&self, class: Entity, offset: u64) -> Option<usize> {
        self.0.iter().position(|subobject| (subobject.class, subobject.offset) == (class, offset))
    }

    /// The last functions to override one of `of`, while the object is only a `top`. A valid class has one.
    pub(super) fn final_overriders(
        &self,
        db: &dyn Db,
        top: usize,
        of: usize,
        signature: Signature,
    ) -> Vec<(usize, Virtual)> {
        let declared = |&holder: &usize| {
            let own = &virtuals(db, self[holder].class).own;
            Some((holder, *own.iter().find(|function| function.signature == signature)?))
        };
        let around = self[top].within.iter().filter(|&&holder| self[holder].within.contains(&of));
        let all: Vec<(usize, Virtual)> = around.filter_map(declared).collect();
        let is_hidden =
            |inner| all.iter().any(|&(outer, _)| outer != inner && self[outer].within.contains(&inner));
        all.iter().copied().filter(|&(holder, _)| !is_hidden(holder)).collect()
    }

    /// Each virtual function of each subobject, with its final overriders.
    pub(super) fn functions<'a>(
        &'a self,
        db: &'a dyn Db,
    ) -> impl Iterator<Item = (Virtual, Vec<(usize, Virtual)>)> + 'a {
        self.0.iter().enumerate().flat_map(move |(index, subobject)| {
            let own = virtuals(db, subobject.class).own.iter();
            own.map(move |&function| (function, self.final_overriders(db, 0, index, function.signature)))
        })
    }
}

fn none_on_cycle(db: &dyn Db, _: salsa::Id, _: Entity, _: ()) -> Option<Function> {
    db.generations().end_current();
    None
}

/// A pure virtual function that nothing overrides.
#[salsa::tracked(returns(copy), cycle_result = none_on_cycle)]
pub(super) fn unimplemented_function(db: &dyn Db, class: Entity, _: ()) -> Option<Function> {
    if !any_member(db, class, &is_pure) {
        return None;
    }
    let mut overriders = subobjects(db, class).functions(db).flat_map(|(_, overriders)| overriders);
    overriders.find(|(_, function)| function.is_pure(db)).map(|(_, function)| function.function)
}

pub(crate) fn is_abstract(db: &dyn Db, class: Entity) -> bool {
    is_polymorphic(db, class) && unimplemented_function(db, class, ()).is_some()
}
