//! Names, with their qualifiers and template arguments.

use kernc_intern::Symbol;

use super::declarators::Form;
use crate::SyntaxKind::{self, *};
use crate::event::Event;
use crate::parser::{Cursor, Guess, Parser};
use crate::scopes::{Entity, Owner};
use crate::{NameClass, T};

/// What decides whether a `<` in a path opens template arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Angles {
    /// It always does, as in a type or a declarator.
    Always,
    /// What the name stands for.
    ByLookup,
    /// What follows, since the name is a member of an object whose type is not known.
    ByLookahead,
}

#[derive(Clone, Copy)]
pub(super) struct PathInfo {
    pub qualifier: Option<Owner>,
    /// Whether the qualifier depends on a template parameter.
    is_dependent: bool,
    /// The last part, if it is an identifier.
    pub name: Option<Symbol>,
    pub has_args: bool,
    has_dependent_args: bool,
    /// It starts with `typename`, or is a `decltype`.
    pub is_marked_type: bool,
    /// As in `A::A`.
    pub repeats_qualifier: bool,
    /// What follows it.
    pub end: Cursor,
}

/// A path that was parsed ahead to learn what it is. Keeping it makes nested arguments linear.
#[derive(Clone, Copy)]
pub(crate) struct SavedPath {
    info: PathInfo,
    node: Event,
    dependent_uses: u32,
}

impl PathInfo {
    fn new(name: Option<Symbol>, end: Cursor) -> Self {
        Self {
            qualifier: None,
            is_dependent: false,
            name,
            has_args: false,
            has_dependent_args: false,
            is_marked_type: false,
            repeats_qualifier: false,
            end,
        }
    }
}

impl Parser<'_> {
    pub(super) fn at_path(&self) -> bool {
        match self.current {
            IdentifierToken | T![typename] | T![decltype] | T![operator] => true,
            T![::] => !matches!(self.nth(1), T![new] | T![delete] | T![*]),
            _ => false,
        }
    }

    /// The path that starts here, if it is one identifier for certain.
    fn plain_path(&self) -> Option<PathInfo> {
        let (name, next) = (self.identifier()?, self.nth(1));
        let goes_on = matches!(next, T![::] | T![<]) && self.is_cxx();
        (!goes_on).then(|| PathInfo::new(Some(name), Cursor { pos: self.pos + 1, current: next }))
    }

    /// What `path(Angles::ByLookup)` would return, unless the path has an error.
    pub(super) fn peek_path(&mut self) -> Option<PathInfo> {
        if let Some(info) = self.plain_path() {
            return Some(info);
        }
        if let Some(saved) = self.saved_paths.get(&self.pos) {
            return saved.map(|saved| saved.info);
        }
        let (pos, snapshot, uses) = (self.pos, self.snapshot(), self.scopes.dependent_uses);
        let mut info = PathInfo::new(None, self.cursor());
        let fits = self.attempt(Guess::Path, |p| {
            info = p.path(Angles::ByLookup);
            true
        });
        let dependent_uses = self.scopes.dependent_uses - uses;
        let saved = fits.then(|| SavedPath { info, node: self.save(snapshot), dependent_uses });
        self.saved_paths.insert(pos, saved);
        fits.then_some(info)
    }

    pub(super) fn path(&mut self, angles: Angles) -> PathInfo {
        if let Some(info) = self.plain_path() {
            self.node(Path, Self::bump);
            return info;
        }
        match self.saved_paths.get(&self.pos) {
            Some(&Some(saved)) if angles == Angles::ByLookup || saved.info.end.current != T![<] => {
                self.replay(saved.node, saved.info.end);
                self.scopes.dependent_uses += saved.dependent_uses.min(1);
                return saved.info;
            }
            Some(None) => self.fail_if_tentative(),
            _ => {}
        }
        self.node(Path, |p| p.nested(|p| p.segments(angles)))
    }

    fn segments(&mut self, mut angles: Angles) -> PathInfo {
        let mut info = PathInfo::new(None, self.cursor());
        if self.eat(T![typename]) {
            (info.is_marked_type, angles) = (true, Angles::Always);
        }
        if self.eat(T![::]) {
            info.qualifier = Some(Owner::GLOBAL);
        }
        loop {
            let is_decltype = self.at(T![decltype]) && info.qualifier.is_none();
            self.segment(&mut info, angles);
            let goes_on = self.at(T![::]) && !matches!(self.nth(1), T![*] | T![new] | T![delete]);
            if !goes_on || (info.name.is_none() && !is_decltype) {
                info.is_marked_type |= is_decltype;
                info.end = self.cursor();
                return info;
            }
            let owner = self.entity(&info, true).owner;
            info.is_dependent = self.is_dependent(&info, owner);
            info.qualifier = Some(owner);
            self.bump();
            self.deepen();
        }
    }

    fn segment(&mut self, info: &mut PathInfo, angles: Angles) {
        let is_template = self.eat(T![template]);
        let previous = std::mem::replace(&mut info.name, self.identifier());
        info.repeats_qualifier = previous.is_some() && previous == info.name;
        (info.has_args, info.has_dependent_args) = (false, false);
        let is_destructor = self.at(T![~]);
        match self.current {
            IdentifierToken => self.bump(),
            T![operator] => self.operator_name(),
            T![~] => self.node(DestructorName, |p| {
                p.bump();
                p.expect(IdentifierToken);
            }),
            T![decltype] if info.qualifier.is_none() => return self.decltype(),
            _ => return self.error("expected unqualified-id"),
        }
        if !self.at(T![<]) || !self.is_cxx() {
            return;
        }
        let class = match angles {
            _ if is_template || is_destructor => NameClass::TypeTemplate,
            Angles::Always => NameClass::TypeTemplate,
            Angles::ByLookup if info.name.is_some() => self.classify(info),
            _ => NameClass::Unknown,
        };
        let uses = self.scopes.dependent_uses;
        info.has_args = match class {
            NameClass::TypeTemplate | NameClass::ValueTemplate => {
                self.template_args();
                true
            }
            NameClass::Unknown => self.guess_template_args(angles == Angles::ByLookup),
            // A type is never compared, so the checker can say that this one is no template.
            NameClass::Type => self.guess_template_args(true),
            NameClass::Value | NameClass::Namespace => false,
        };
        info.has_dependent_args = info.has_args && uses != self.scopes.dependent_uses;
    }

    fn decltype(&mut self) {
        self.node(Decltype, |p| {
            p.bump();
            p.parenthesized(|p| {
                if !p.eat(T![auto]) {
                    p.expression();
                }
            });
        });
    }

    fn operator_name(&mut self) {
        let start = self.start();
        self.bump();
        match self.current {
            T![new] | T![delete] => {
                self.bump();
                if self.at_pair(T!['['], T![']']) {
                    self.bump_balanced();
                }
            }
            T!['('] | T!['['] => _ = self.bracketed(self.current, |_| {}),
            T![<<<] => self.split(T![<<], T![<]),
            StringToken => {
                self.bump();
                self.eat(IdentifierToken);
            }
            T![~] | T![!] | T![++] | T![--] | T![->] | T![,] => self.bump(),
            kind if kind != T![.*] && (kind.precedence().is_some() || kind.is_assignment()) => self.bump(),
            _ => {
                self.type_name_in(Form::Conversion);
                return self.finish(start, ConversionName);
            }
        }
        self.finish(start, OperatorName);
    }

    fn entity(&mut self, info: &PathInfo, is_qualifier: bool) -> Entity {
        match (info.name, info.qualifier) {
            (Some(name), Some(owner)) => self.scopes.member(owner, name),
            (Some(name), None) => self.scopes.lookup(name, is_qualifier),
            (None, _) => Entity::VALUE,
        }
    }

    fn is_dependent(&self, info: &PathInfo, owner: Owner) -> bool {
        info.is_dependent
            || owner == Owner::DEPENDENT
            || (info.has_dependent_args && !self.scopes.is_at_hand(owner))
    }

    pub(super) fn classify(&mut self, info: &PathInfo) -> NameClass {
        if info.is_marked_type {
            return NameClass::Type;
        }
        if info.is_dependent {
            return NameClass::Value;
        }
        let entity = self.entity(info, false);
        self.scopes.class(entity)
    }

    /// Where the members of what a path names are found.
    pub(super) fn owner(&mut self, info: &PathInfo) -> Owner {
        let owner = self.entity(info, true).owner;
        if self.is_dependent(info, owner) { Owner::DEPENDENT } else { owner }
    }

    /// One identifier, as a path.
    pub(super) fn declared_name(&mut self) -> Option<Symbol> {
        let name = self.identifier();
        self.node(SyntaxKind::Path, |p| p.expect(IdentifierToken));
        name
    }
}
