//! Which items declare which names. The headers and the user's files have separate indexes.

pub(super) mod listing;
pub(super) mod view;

use kernc_intern::Symbol;
use kernc_outline::{self as outline, NameKind, Outline};
use kernc_preprocess::{header_tokens, user_tokens};
use kernc_source::{Db, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::model::{Headers, HeadersData, Item, ItemData, Namespace};
use crate::unit::may_be_root;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    position: u32,
    kind: NameKind,
    is_template: bool,
}

#[derive(Debug, PartialEq, Eq)]
struct ItemFacts {
    namespace: Namespace,
    extern_c: bool,
    is_system: bool,
    /// How many system headers start before it.
    headers_before: u32,
}

/// It holds no offsets, so an edit inside an item leaves it equal.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Index {
    items: Vec<ItemFacts>,
    names: FxHashMap<(Namespace, Symbol), SmallVec<[Entry; 1]>>,
    /// What lookup never finds, by the name of what it belongs to.
    attached: FxHashMap<Symbol, Vec<Entry>>,
    directives: FxHashMap<Namespace, Vec<u32>>,
    namespaces: FxHashSet<Namespace>,
    /// The inline and unnamed namespaces in each.
    transparent: FxHashMap<Namespace, Vec<Namespace>>,
    abi_tags: Vec<(Namespace, Symbol)>,
}

/// The one that each of the outline's definitions opens.
fn namespaces_of(outline: &Outline) -> Vec<Namespace> {
    let mut all: Vec<Namespace> = Vec::new();
    for namespace in &outline.namespaces {
        let parent = namespace.parent.map_or_else(Namespace::global, |parent| all[parent as usize]);
        all.push(parent.child(namespace.name));
    }
    all
}

impl Index {
    /// `origin` gives an item's `is_system` and `headers_before`.
    fn add(&mut self, outline: &Outline, origin: impl Fn(&outline::Item) -> (bool, u32)) {
        let (global, namespaces) = (Namespace::global(), namespaces_of(outline));
        for (namespace, &child) in outline.namespaces.iter().zip(&namespaces) {
            let parent = namespace.parent.map_or(global, |parent| namespaces[parent as usize]);
            if self.namespaces.insert(child) && (namespace.is_inline || namespace.name.is_none()) {
                self.transparent.entry(parent).or_default().push(child);
            }
            self.abi_tags.extend(namespace.abi_tags.iter().map(|&tag| (child, tag)));
        }
        self.names.reserve(outline.items.len());
        for item in &outline.items {
            let position = self.items.len() as u32;
            let namespace = item.namespace.map_or(global, |namespace| namespaces[namespace as usize]);
            let (is_system, headers_before) = origin(item);
            self.items.push(ItemFacts { namespace, extern_c: item.extern_c, is_system, headers_before });
            for name in &item.names {
                let entry = Entry { position, kind: name.kind, is_template: name.is_template };
                match name.kind {
                    NameKind::UsingDirective => self.directives.entry(namespace).or_default().push(position),
                    NameKind::Member
                    | NameKind::Specialization
                    | NameKind::Instantiation
                    | NameKind::DeductionGuide
                    | NameKind::Friend => self.attached.entry(name.text).or_default().push(entry),
                    _ => self.names.entry((namespace, name.text)).or_default().push(entry),
                }
            }
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct HeaderIndex {
    index: Index,
    outlines: Vec<Outline>,
    /// The position of each header's first item.
    starts: Vec<u32>,
    templates: FxHashSet<Symbol>,
}

#[salsa::tracked]
fn header_index(db: &dyn Db, headers: Headers, _: ()) -> HeaderIndex {
    let _span = tracing::info_span!("outline headers").entered();
    let mut result = HeaderIndex::default();
    for (number, &header) in (1..).zip(&headers.list) {
        let outline =
            outline::outline(header_tokens(db, header), headers.options.dialect, &mut result.templates);
        result.starts.push(result.index.items.len() as u32);
        result.index.add(&outline, |_| (true, number));
        result.outlines.push(outline);
    }
    result
}

fn index_of_headers(db: &dyn Db, headers: Headers) -> &HeaderIndex {
    match headers.extended_by {
        None => header_index(db, headers, ()),
        Some(_) => {
            header_index(db, Headers::intern(HeadersData { extended_by: None, ..headers.data().clone() }), ())
        }
    }
}

#[salsa::tracked(returns(copy))]
fn included_headers(db: &dyn Db, unit: Unit, _: ()) -> Headers {
    let list = user_tokens(db, unit).headers.iter().map(|&(header, _)| header).collect();
    Headers::intern(HeadersData {
        list,
        options: unit.options,
        extended_by: None,
        generation: unit.generation,
    })
}

#[salsa::tracked]
pub(super) fn user_outline(db: &dyn Db, unit: Unit, _: ()) -> Outline {
    let mut templates = index_of_headers(db, included_headers(db, unit, ())).templates.clone();
    let tokens = &user_tokens(db, unit).tokens;
    let _span = tracing::info_span!("outline").entered();
    outline::outline(tokens, unit.dialect(), &mut templates)
}

#[derive(Debug, PartialEq, Eq)]
struct UserIndex {
    index: Index,
    items: Vec<Item>,
    positions: FxHashMap<Item, u32>,
    headers: Headers,
}

#[salsa::tracked]
fn user_index(db: &dyn Db, unit: Unit, _: ()) -> UserIndex {
    let (tokens, outline) = (user_tokens(db, unit), user_outline(db, unit, ()));
    let mut index = Index::default();
    index.add(outline, |item| {
        let start = item.tokens.start;
        let is_system = tokens.system_ranges.iter().any(|range| range.contains(&start));
        (is_system, tokens.headers.partition_point(|&(_, offset)| offset <= start) as u32)
    });
    let mut namesakes: FxHashMap<_, u32> = FxHashMap::default();
    let identify = |(item, facts): (&outline::Item, &ItemFacts)| {
        let name = item.names.iter().find(|name| name.kind != NameKind::TagMention).map(|name| name.text);
        let count = namesakes.entry((facts.namespace, name)).or_default();
        *count += 1;
        Item::intern(ItemData::User { unit, namespace: facts.namespace, name, ordinal: *count - 1 })
    };
    let items: Vec<Item> = outline.items.iter().zip(&index.items).map(identify).collect();
    let positions = items.iter().copied().zip(0..).collect();

    let mut headers = included_headers(db, unit, ());
    if extends(&index, &index_of_headers(db, headers).index, headers) {
        headers = Headers::intern(HeadersData { extended_by: Some(unit), ..headers.data().clone() });
    }
    UserIndex { index, items, positions, headers }
}

/// Whether the meaning of something in the headers can depend on the user's items.
fn extends(user: &Index, system: &Index, headers: Headers) -> bool {
    let global = Namespace::global();
    let is_header_name =
        |name| system.namespaces.iter().chain([&global]).any(|&ns| system.names.contains_key(&(ns, name)));
    let specializes = |(&name, entries): (&Symbol, &Vec<Entry>)| {
        entries.iter().any(|entry| entry.kind == NameKind::Specialization) && is_header_name(name)
    };
    // The standard headers need no declaration of the user's; a library's may.
    let prepares = |item: &ItemFacts| {
        (item.is_system || !headers.options.system_dirs.is_empty())
            && (item.headers_before as usize) < headers.list.len()
    };
    !user.namespaces.is_disjoint(&system.namespaces)
        || user.attached.iter().any(specializes)
        || user.items.iter().any(prepares)
}

/// The items of the user's files, in order. Calling [`check_item`](crate::check_item) on them in
/// parallel warms the memos that [`diagnostics`](crate::diagnostics) reads.
pub fn user_items(db: &dyn Db, unit: Unit) -> &[Item] {
    &user_index(db, unit, ()).items
}

/// An item's outline, and the header whose tokens that indexes. `None` once an edit has removed it.
pub(super) fn item_outline(
    db: &dyn Db,
    item: Item,
) -> Option<(&outline::Item, Option<kernc_preprocess::Header>)> {
    match *item {
        ItemData::Header(headers, position) => {
            let index = index_of_headers(db, headers);
            let number = index.index.items.get(position as usize)?.headers_before as usize - 1;
            let outline = &index.outlines[number].items[(position - index.starts[number]) as usize];
            Some((outline, Some(headers.list[number])))
        }
        ItemData::User { unit, .. } => {
            let position = *user_index(db, unit, ()).positions.get(&item)?;
            Some((&user_outline(db, unit, ()).items[position as usize], None))
        }
    }
}

fn facts(db: &dyn Db, item: Item) -> Option<&ItemFacts> {
    match *item {
        ItemData::Header(headers, position) => {
            index_of_headers(db, headers).index.items.get(position as usize)
        }
        ItemData::User { unit, .. } => {
            let user = user_index(db, unit, ());
            Some(&user.index.items[*user.positions.get(&item)? as usize])
        }
    }
}

pub(crate) fn item_namespace(db: &dyn Db, item: Item) -> Namespace {
    match *item {
        ItemData::User { namespace, .. } => namespace,
        ItemData::Header(..) => facts(db, item).map_or_else(Namespace::global, |facts| facts.namespace),
    }
}

#[salsa::tracked(returns(copy))]
pub(crate) fn is_extern_c(db: &dyn Db, item: Item, _: ()) -> bool {
    facts(db, item).is_some_and(|facts| facts.extern_c)
}

#[salsa::tracked(returns(copy))]
pub(crate) fn is_system(db: &dyn Db, item: Item, _: ()) -> bool {
    facts(db, item).is_some_and(|facts| facts.is_system)
}

/// Whether `item` comes after `other` in the user's files.
pub(crate) fn follows(db: &dyn Db, item: Item, other: Item) -> bool {
    item != other && item.is_user() && other.is_user() && is_after(db, item, other)
}

#[salsa::tracked(returns(copy))]
fn is_after(db: &dyn Db, item: Item, other: Item) -> bool {
    let ItemData::User { unit, .. } = *item else { return false };
    let positions = &user_index(db, unit, ()).positions;
    positions.get(&item) > positions.get(&other)
}

/// The user's items from `first` to `last`, or else to the end.
pub(crate) fn items_between(db: &dyn Db, first: Item, last: Option<Item>) -> Vec<Item> {
    let (ItemData::User { unit, .. }, false) = (*first, Some(first) == last) else { return vec![first] };
    let user = user_index(db, unit, ());
    let position = |item| user.positions.get(&item).map_or(0, |&position| position as usize);
    let end = last.map_or(user.items.len(), |last| position(last) + 1);
    user.items.get(position(first)..end).unwrap_or_default().to_vec()
}

/// The system items of a unit that [`may_be_root`] does not rule out.
#[salsa::tracked(returns(deref))]
pub(crate) fn unnamed_roots(db: &dyn Db, unit: Unit, _: ()) -> Vec<Item> {
    let user = user_index(db, unit, ());
    let in_stream = user.items.iter().zip(&user_outline(db, unit, ()).items).zip(&user.index.items);
    let in_stream = in_stream
        .filter(|((_, item), facts)| facts.is_system && is_candidate(item, &user_tokens(db, unit).tokens));
    header_roots(db, user.headers, ()).iter().copied().chain(in_stream.map(|((&item, _), _)| item)).collect()
}

#[salsa::tracked(returns(deref))]
fn header_roots(db: &dyn Db, headers: Headers, _: ()) -> Vec<Item> {
    let outlines = index_of_headers(db, headers).outlines.iter().zip(&headers.list);
    let items = outlines.flat_map(|(outline, &header)| {
        let tokens = header_tokens(db, header);
        outline.items.iter().map(move |item| is_candidate(item, tokens))
    });
    (0..)
        .zip(items)
        .filter(|&(_, is_it)| is_it)
        .map(|(position, _)| Item::intern(ItemData::Header(headers, position)))
        .collect()
}

fn is_candidate(item: &outline::Item, stream: &[kernc_source::Token]) -> bool {
    let tokens = &stream[item.tokens.start as usize..item.tokens.end as usize];
    let value = item.names.iter().find(|name| name.kind == NameKind::Value && !name.is_template);
    value.is_some_and(|name| may_be_root(tokens, name.text, !item.bodies.is_empty()))
}
