//! Cuts a token stream into items and records the names that each declares, without parsing.
//!
//! This is what lets kernc skip the header items that a program never names, and redo one body
//! after an edit. It knows no types and no salsa.

mod class;
mod cursor;
mod declaration;
mod keyword;
mod namespace;
mod path;

use std::ops::Range;

use kernc_intern::Symbol;
use kernc_source::{Dialect, Token};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// One for each namespace definition, parents first. `namespace a::b {` gives two.
    pub namespaces: Vec<Namespace>,
    /// In source order. Every token that is no part of a namespace's or linkage block's own
    /// syntax, nor a lone `;`, is in exactly one item.
    pub items: Vec<Item>,
    /// A token index and a message, for what no item covers: an unclosed namespace, a stray `}`.
    pub errors: Vec<(u32, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Namespace {
    /// An index into `Outline::namespaces`; `None` is the global namespace.
    pub parent: Option<u32>,
    pub name: Option<Symbol>,
    /// Where the name is, or would be.
    pub token: u32,
    pub is_inline: bool,
    pub abi_tags: Vec<Symbol>,
}

/// One declaration at namespace scope.
#[derive(Debug, PartialEq, Eq)]
pub struct Item {
    pub namespace: Option<u32>,
    /// Whether the innermost linkage block around it is `extern "C" { }`. A prefix without braces
    /// is among the item's own tokens.
    pub extern_c: bool,
    pub tokens: Range<u32>,
    /// The bodies of the function that it defines, or of the member functions of its classes at
    /// any depth. Each starts at its `try`, its `:` or its `{`, and ends after its last `}`.
    pub bodies: SmallVec<[Range<u32>; 1]>,
    pub names: SmallVec<[Name; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// An operator function's name is `operator` and its tokens without spaces: `operator+=`,
    /// `operatornew[]`, `operator""_km`.
    pub text: Symbol,
    pub kind: NameKind,
    /// Whether the item starts with `template`.
    pub is_template: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    /// A function, a variable, an unscoped enumerator or a member of an anonymous union. In C, the
    /// enumerators of enums nested in a struct too.
    Value,
    /// A typedef or an alias.
    Typedef,
    /// A class, union or enum that the item defines, or declares as in `struct S;`. In C, those
    /// defined inside it too.
    Tag,
    /// `struct S` anywhere else outside a body: it declares `S` if nothing earlier does.
    TagMention,
    NamespaceAlias,
    /// `using a::b;` declares `b`.
    Using,
    /// `using namespace a::b;`. The text is `b`.
    UsingDirective,
    /// The item declares something with a qualified name, as in `void A<T>::B::f() { }`. The text
    /// is the last qualifier, `B`. `template<> struct std::hash<S>` is a `Member` of `std`, and also a
    /// `Specialization`.
    Member,
    /// An explicit or partial specialization of the template with this (last) name.
    Specialization,
    /// An explicit instantiation of the template with this (last) name, `extern` or not.
    Instantiation,
    DeductionGuide,
    /// A function that a class in this item declares as its friend, by an unqualified name.
    Friend,
}

/// `templates` holds the names of the templates declared so far, and gains those declared here.
pub fn outline(tokens: &[Token], dialect: Dialect, templates: &mut FxHashSet<Symbol>) -> Outline {
    let _span = tracing::info_span!("outline").entered();
    cursor::Outliner::new(tokens, dialect, templates).outline()
}
