//! What an editor asks: what a name refers to, what that is, and what could be written instead.
//!
//! The checker keeps no record of names, so a compile pays for none of this. A question is answered by
//! walking the items that hold one word, and asking the checker about that word alone. A template is
//! walked as it is written, and again for each of its instantiations. Nothing here is a query.

mod complete;
mod describe;
mod guess;
mod identity;
mod symbols;
mod walk;
mod written;

pub use complete::{Candidate, Nearness};
pub use describe::{Description, Signature};
pub use identity::Declared;
use kernc_hir::DeclId;
use kernc_intern::Symbol;
use kernc_preprocess as preprocess;
use kernc_source::{Db, Location, Unit};
pub use kernc_syntax::keywords;
pub use symbols::{Declaration, declarations};

use self::walk::Walk;
use crate::decls::function_definition;
use crate::items::{body_count, items_with, location, namespace_heads, tokens};
use crate::model::*;

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Entity(Entity),
    Enumerator {
        of: Entity,
        decl: DeclId,
    },
    Local(LocalName),
    Namespace(Namespace),
    /// With the type of the overload that is called.
    Builtin(Symbol, Option<Ty>),
    /// A type that needs no declaration.
    Type(Ty),
    /// Lanes of a vector, and their type.
    Swizzle(Symbol, Ty),
    /// The `^` of this block literal of a function.
    Block(Function, u32),
}

/// A name that only a body or a declaration knows: a variable, a parameter, a typedef or a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalName {
    name: Symbol,
    kind: Kind,
    site: Site,
    /// In the syntax of `site`.
    decl: Option<DeclId>,
    ty: Ty,
    /// The block literal that initializes it.
    block: Option<(Function, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Function,
    Method,
    /// A destructor too.
    Constructor,
    Variable,
    Field,
    Class,
    Enum,
    Enumerator,
    Typedef,
    TemplateParameter,
    Namespace,
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Use,
    Declaration,
    Definition,
}

/// A token after preprocessing.
pub struct Word {
    pub location: Location,
    pub role: Role,
    /// Several if a template's instantiations or the sides differ, or if no overload fits. None if
    /// it is no name, is undeclared, or depends on a template that nothing instantiates.
    pub referents: Vec<Referent>,
    /// Everything that looking it up finds.
    pub overloads: Vec<Referent>,
}

/// The tokens with this text that `is_wanted` picks, in one reading of a unit.
pub fn words(
    db: &dyn Db,
    unit: Unit,
    text: Symbol,
    with_headers: bool,
    is_wanted: impl Fn(&Location) -> bool,
) -> Vec<Word> {
    let mut words = Vec::new();
    let mut instantiated = None;
    for item in items_with(db, unit, text, with_headers) {
        let located = sites_of(db, item, text).filter_map(|site| Some((site, location(db, unit, site)?)));
        let located: Vec<_> = located.filter(|(_, location)| is_wanted(location)).collect();
        if located.is_empty() {
            continue;
        }
        let mut walk = Walk::new(db, text, false);
        walk.item(item, || instantiated.get_or_insert_with(|| instantiations(db, unit)));
        words.extend(located.into_iter().map(|(site, location)| walk.word(site, location)));
    }
    for (namespace, token) in namespace_heads(db, unit, text) {
        let word = |location| Word {
            location,
            role: Role::Definition,
            referents: vec![Referent::Namespace(namespace)],
            overloads: Vec::new(),
        };
        words.extend(preprocess::location(db, unit, token).filter(&is_wanted).map(word));
    }
    words
}

/// What could be written in the place of `marker`, an identifier that nothing declares. `None` if the
/// unit lacks it. A name may come more than once.
pub fn candidates(db: &dyn Db, unit: Unit, marker: Symbol) -> Option<Vec<Candidate>> {
    let item = *items_with(db, unit, marker, false).first()?;
    let (mut walk, mut instantiated) = (Walk::new(db, marker, true), None);
    walk.item(item, || instantiated.insert(instantiations(db, unit)));
    Some(walk.candidates(item))
}

fn sites_of(db: &dyn Db, item: Item, text: Symbol) -> impl Iterator<Item = Site> {
    let sources =
        [None].into_iter().chain((0..body_count(db, item)).map(Some)).map(move |body| Source { item, body });
    sources.flat_map(move |source| {
        let found = (0..).zip(tokens(db, source)).filter(move |(_, token)| token.text == text);
        found.map(move |(pos, _)| Site { source, pos })
    })
}

/// The definitions of the functions that the unit instantiates, bound to their arguments.
fn instantiations(db: &dyn Db, unit: Unit) -> Vec<Entity> {
    let definition = |&(function, _): &(Function, _)| match *function {
        FunctionData::Declared(entity) if entity.is_instantiated() => function_definition(db, entity, ()),
        _ => None,
    };
    let mut seen = rustc_hash::FxHashSet::default();
    crate::program(db, unit).functions.iter().filter_map(definition).filter(|&it| seen.insert(it)).collect()
}
