//! What the indexes show from one place. These are the small queries through which lookup reads them.

use std::collections::BTreeSet;

use kernc_intern::Symbol;
use kernc_outline::NameKind;
use kernc_source::{Db, Unit};
use smallvec::SmallVec;

use super::{Index, facts, index_of_headers, user_index};
use crate::model::{Headers, Item, ItemData, Namespace};

/// The items that a lookup can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum View {
    /// This one and those before it.
    At(Item),
    Unit(Unit),
    Headers(Headers),
}

impl View {
    /// Everything that is compiled together with `item`, as far as it may be read.
    pub fn around(item: Item) -> Self {
        match *item {
            ItemData::User { unit, .. } => View::Unit(unit),
            ItemData::Header(headers, _) => headers.extended_by.map_or(View::Headers(headers), View::Unit),
        }
    }
}

/// An index, and how many of its items are visible.
pub(super) struct Visible<'db> {
    pub index: &'db Index,
    pub count: u32,
    pub items: Result<&'db [Item], Headers>,
}

impl Visible<'_> {
    fn item(&self, position: u32) -> Option<Item> {
        (position < self.count).then(|| match self.items {
            Ok(items) => items[position as usize],
            Err(headers) => Item::intern(ItemData::Header(headers, position)),
        })
    }
}

/// The headers' index, and then the user's.
pub(super) fn visible(db: &dyn Db, view: View) -> SmallVec<[Visible<'_>; 2]> {
    let of_headers =
        |headers, count| Visible { index: &index_of_headers(db, headers).index, count, items: Err(headers) };
    let of_user = |unit, count| {
        let user = user_index(db, unit, ());
        Visible { index: &user.index, count, items: Ok(&user.items) }
    };
    match view {
        View::Headers(headers) => [of_headers(headers, u32::MAX)].into_iter().collect(),
        View::Unit(unit) => {
            [of_headers(user_index(db, unit, ()).headers, u32::MAX), of_user(unit, u32::MAX)].into()
        }
        View::At(item) => {
            let headers_before = facts(db, item).map_or(0, |facts| facts.headers_before);
            match *item {
                ItemData::Header(headers, position) => {
                    let earlier = headers.extended_by.map(|unit| {
                        let items = &user_index(db, unit, ()).index.items;
                        of_user(
                            unit,
                            items.partition_point(|item| item.headers_before < headers_before) as u32,
                        )
                    });
                    [of_headers(headers, position + 1)].into_iter().chain(earlier).collect()
                }
                ItemData::User { unit, .. } => {
                    let user = user_index(db, unit, ());
                    let end = index_of_headers(db, user.headers).starts.get(headers_before as usize);
                    let count = user.positions.get(&item).map_or(0, |position| position + 1);
                    [of_headers(user.headers, end.copied().unwrap_or(u32::MAX)), of_user(unit, count)].into()
                }
            }
        }
    }
}

/// `namespace`, and the inline and unnamed namespaces in it at any depth.
pub(super) fn with_transparent(indexes: &[Visible<'_>], namespace: Namespace) -> SmallVec<[Namespace; 4]> {
    let mut all: SmallVec<[Namespace; 4]> = [namespace].into_iter().collect();
    let mut next = 0;
    while let Some(parent) = all.get(next).copied() {
        for &child in indexes.iter().filter_map(|visible| visible.index.transparent.get(&parent)).flatten() {
            if !all.contains(&child) {
                all.push(child);
            }
        }
        next += 1;
    }
    all
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Namespace(Namespace),
    Item { item: Item, kind: NameKind, is_template: bool },
}

/// What declares `name` in a namespace. Bodies read this and never an index, so that a new item
/// disturbs only those that name it.
#[salsa::tracked(returns(deref))]
pub(crate) fn declared(db: &dyn Db, view: View, namespace: Namespace, name: Symbol) -> Vec<Declared> {
    let indexes = visible(db, view);
    let mut found = Vec::new();
    for namespace in with_transparent(&indexes, namespace) {
        for visible in &indexes {
            for entry in visible.index.names.get(&(namespace, name)).into_iter().flatten() {
                let item = visible.item(entry.position);
                let declared = item.map(|item| Declared::Item {
                    item,
                    kind: entry.kind,
                    is_template: entry.is_template,
                });
                found.extend(declared.filter(|declared| found.last() != Some(declared)));
            }
        }
        if found.is_empty() && indexes.iter().any(|visible| !visible.index.namespaces.is_empty()) {
            let child = namespace.child(Some(name));
            if indexes.iter().any(|visible| visible.index.namespaces.contains(&child)) {
                found.push(Declared::Namespace(child));
            }
        }
    }
    found
}

/// The items of one kind that belong to something called `name`, in whichever namespace.
#[salsa::tracked(returns(deref))]
pub(crate) fn attached(db: &dyn Db, view: View, name: Symbol, kind: NameKind) -> Vec<Item> {
    let mut items = Vec::new();
    for visible in visible(db, view) {
        let entries = visible.index.attached.get(&name).into_iter().flatten();
        items.extend(
            entries.filter(|entry| entry.kind == kind).filter_map(|entry| visible.item(entry.position)),
        );
    }
    items.dedup();
    items
}

/// The user's definitions of members whose owner is named by one of the user's typedefs.
#[salsa::tracked(returns(deref))]
pub(crate) fn members_of_typedefs(db: &dyn Db, unit: Unit, _: ()) -> Vec<Item> {
    let user = user_index(db, unit, ());
    let typedefs = user
        .index
        .names
        .iter()
        .filter(|(_, entries)| entries.iter().any(|entry| entry.kind == NameKind::Typedef));
    let attached = typedefs.filter_map(|((_, name), _)| user.index.attached.get(name)).flatten();
    let positions: BTreeSet<u32> =
        attached.filter(|entry| entry.kind == NameKind::Member).map(|entry| entry.position).collect();
    positions.into_iter().map(|position| user.items[position as usize]).collect()
}

/// The using-directives in a namespace.
#[salsa::tracked(returns(deref))]
pub(crate) fn directive_items(db: &dyn Db, view: View, namespace: Namespace) -> Vec<Item> {
    let indexes = visible(db, view);
    let mut items = Vec::new();
    for namespace in with_transparent(&indexes, namespace) {
        for visible in &indexes {
            let positions = visible.index.directives.get(&namespace).into_iter().flatten();
            items.extend(
                positions
                    .filter_map(|&position| visible.item(position))
                    .filter(|&item| view != View::At(item)),
            );
        }
    }
    items
}

/// A tag may come more than once.
#[salsa::tracked(returns(deref))]
pub(crate) fn namespace_tags(db: &dyn Db, view: View, namespace: Namespace) -> Vec<Symbol> {
    let tags = visible(db, view).into_iter().flat_map(|visible| &visible.index.abi_tags);
    tags.filter(|(tagged, _)| *tagged == namespace).map(|&(_, tag)| tag).collect()
}
