//! Finds what the tokens with one text refer to.
//!
//! The walk goes through all of an item's syntax, which the checker does not: that stops at an error, and
//! reads no template before it is instantiated. It opens the checker's scopes as it goes, so that each
//! lookup and each type is the checker's own. A lambda's body is walked in place, in the scope around it.

mod decl;
mod expr;
mod name;
mod stmt;

use std::ops::Range;

use kernc_hir::{self as hir, Pos};
use kernc_intern::{Symbol, sym};
use kernc_source::{Db, Location};
use rustc_hash::FxHashMap;

use super::{Candidate, Kind, LocalName, Referent, Role, Word, complete};
use crate::checker::Checker;
use crate::items::{item_namespace, tokens, tree};
use crate::model::*;
use crate::names::Binding;

/// What is known of one token.
#[derive(Default)]
struct Notes {
    role: Option<Role>,
    certain: Vec<Referent>,
    /// What it may be, as far as a template or a call that does not fit tells.
    guessed: Vec<Referent>,
    overloads: Vec<Referent>,
}

pub(super) struct Walk<'db> {
    db: &'db dyn Db,
    wanted: Symbol,
    notes: FxHashMap<Site, Notes>,
    /// For a completion: what the places of the wanted word offer, once one has been met.
    offered: Option<Vec<Candidate>>,
    is_completing: bool,
    /// Those in scope, outermost first, with what the checker binds them to. A template's parameter has no binding.
    locals: Vec<(LocalName, Option<Binding>)>,
    /// The expressions around the current one in its statement, outermost first.
    enclosing: Vec<hir::ExprId>,
    /// What the operators call that are checked but not yet walked.
    operators: FxHashMap<Site, Option<Entity>>,
    /// The type that a `return` initializes.
    result: Ty,
    /// Where the current function's body starts, which bounds its labels.
    body_start: Pos,
}

fn add_new(all: &mut Vec<Referent>, more: impl IntoIterator<Item = Referent>) {
    for referent in more {
        if !all.contains(&referent) {
            all.push(referent);
        }
    }
}

impl<'db> Walk<'db> {
    pub fn new(db: &'db dyn Db, wanted: Symbol, is_completing: bool) -> Self {
        let (notes, locals, enclosing, operators) = Default::default();
        Self {
            db,
            wanted,
            notes,
            offered: None,
            is_completing,
            locals,
            enclosing,
            operators,
            result: Ty::error(),
            body_start: 0,
        }
    }

    /// `instantiations` gives those of the whole unit.
    pub fn item<'a>(&mut self, item: Item, instantiations: impl FnOnce() -> &'a Vec<Entity>) {
        let (db, scope) = (self.db, Scope::from(item_namespace(self.db, item)));
        for &decl in &tree(db, item.head()).roots {
            self.declaration(Entity::new(scope, item.head(), decl));
        }
        let may_have_templates =
            [sym!("template"), sym!("auto")].map(|word| super::sites_of(db, item, word).next());
        if may_have_templates.iter().any(Option::is_some) {
            for &definition in instantiations().iter().filter(|definition| definition.source.item == item) {
                self.value_declaration(definition);
            }
        }
    }

    pub fn word(&mut self, site: Site, location: Location) -> Word {
        let Notes { role, certain, guessed, overloads } = self.notes.remove(&site).unwrap_or_default();
        let referents = if certain.is_empty() { guessed } else { certain };
        Word { location, role: role.unwrap_or(Role::Use), referents, overloads }
    }

    /// Where the parser has lost the word, the names of its item's namespace are the best offer.
    pub fn candidates(self, item: Item) -> Vec<Candidate> {
        let scope = item_namespace(self.db, item).into();
        self.offered.unwrap_or_else(|| complete::in_scope(&mut Checker::new(self.db, item.head(), scope), 0))
    }

    fn offer(&mut self, list: impl FnOnce(&Self) -> Vec<Candidate>) {
        if self.is_completing {
            let more = list(self);
            self.offered.get_or_insert_default().extend(more);
        }
    }

    fn note(&mut self, site: Site, role: Role, referents: impl IntoIterator<Item = Referent>) {
        let notes = self.notes.entry(site).or_default();
        notes.role = notes.role.max(Some(role));
        add_new(&mut notes.certain, referents);
    }

    /// Notes what a lookup found, which may be more than the word means.
    fn note_lookup(&mut self, site: Site, found: Vec<Referent>) {
        let notes = self.notes.entry(site).or_default();
        add_new(&mut notes.guessed, found.iter().copied());
        add_new(&mut notes.overloads, found);
    }

    fn is_wanted(&self, cx: &Checker<'_>, pos: Pos) -> bool {
        self.find_wanted(cx, pos..pos + 1).is_some()
    }

    fn find_wanted(&self, cx: &Checker<'_>, range: Range<Pos>) -> Option<Pos> {
        find_token(cx, range, self.wanted)
    }

    fn scoped(&mut self, cx: &mut Checker<'db>, walk: impl FnOnce(&mut Self, &mut Checker<'db>)) {
        let count = self.locals.len();
        cx.in_block(|cx| walk(self, cx));
        self.locals.truncate(count);
    }

    fn add_local(&mut self, local: LocalName, binding: Option<Binding>) {
        if local.name == self.wanted {
            self.offer(|_| Vec::new());
            self.note(local.site, Role::Definition, [Referent::Local(local)]);
        }
        self.locals.push((local, binding));
    }

    /// Takes over a name that the checker has just declared in its innermost block.
    fn bind(&mut self, cx: &mut Checker<'db>, name: Symbol, pos: Pos, decl: Option<hir::DeclId>) {
        let Some(binding) = cx.names.in_this_block(name).next().cloned() else { return };
        let kind = match binding {
            Binding::Function(_) | Binding::Variable(_) if let Some(decl) = decl => {
                let entity = Entity::new(cx.scope, cx.source, decl);
                return self.note(cx.site(pos), Role::Declaration, [Referent::Entity(entity)]);
            }
            Binding::Namespace(_) => Kind::Namespace,
            _ if decl.is_some() && binding.is_type() => Kind::Typedef,
            _ => Kind::Variable,
        };
        let ty = super::guess::type_of_binding(cx, &binding);
        self.add_local(LocalName { name, kind, site: cx.site(pos), decl, ty, block: None }, Some(binding));
    }
}

/// The first token with this text in a range, which may reach past the end.
fn find_token(cx: &Checker<'_>, range: Range<Pos>, text: Symbol) -> Option<Pos> {
    let rest = tokens(cx.db, cx.source).get(range.start as usize..)?;
    range.zip(rest).find(|(_, token)| token.text == text).map(|(pos, _)| pos)
}
