//! Classes and enums.

use super::ambiguity::Start;
use super::names::{Angles, PathInfo};
use super::{Context, Place};
use crate::SyntaxKind::{self, *};
use crate::parser::Parser;
use crate::scopes::{Entity, Owner};
use crate::{NameClass, T};

fn is_access(kind: SyntaxKind) -> bool {
    matches!(kind, T![public] | T![protected] | T![private])
}

impl Parser<'_> {
    /// Returns the class if this defines it.
    pub(super) fn class_specifier(&mut self, context: Context, is_friend: bool) -> Option<Owner> {
        self.node(Class, |p| {
            p.bump();
            let path = p.tag_name();
            if p.at_contextual(T![final]) && matches!(p.nth(1), T![:] | T!['{']) {
                p.bump_as(T![final]);
            }
            if p.at(T!['{']) || (p.at(T![:]) && p.is_cxx()) {
                return Some(p.class_definition(context, path));
            }
            match path {
                Some(path) if !is_friend => p.mention_tag(context, &path),
                Some(_) => {}
                None => p.error("declaration of anonymous struct must be a definition"),
            }
            None
        })
    }

    fn tag_name(&mut self) -> Option<PathInfo> {
        self.attributes();
        matches!(self.current, IdentifierToken | T![::]).then(|| self.path(Angles::Always))
    }

    fn mention_tag(&mut self, context: Context, path: &PathInfo) {
        if !self.is_cxx() {
            return;
        }
        if self.at(T![;]) {
            self.declare_tag(context, path, Owner::OPAQUE);
        } else if self.classify(path) == NameClass::Unknown {
            self.declare_tag(Place::Block.into(), path, Owner::OPAQUE);
        }
    }

    /// In C, a tag is no type name.
    fn declare_tag(&mut self, context: Context, path: &PathInfo, owner: Owner) {
        if let (true, Some(name), None, false) = (self.is_cxx(), path.name, path.qualifier, path.has_args) {
            let class = if context.is_template { NameClass::TypeTemplate } else { NameClass::Type };
            self.scopes.declare(context.class(), name, Entity::new(class, owner));
        }
    }

    fn class_definition(&mut self, context: Context, path: Option<PathInfo>) -> Owner {
        let class = self.scopes.new_class();
        if let Some(path) = &path {
            self.declare_tag(context, path, class);
        }
        let (scope, name) = (self.scopes.enter(), path.and_then(|path| path.name));
        if let Some(qualifier) = path.and_then(|path| path.qualifier) {
            self.scopes.open_enclosing(qualifier);
        }
        if self.eat(T![:]) {
            self.separated(|p| p.node(Base, |p| p.base(class)));
        }
        if self.is_cxx() {
            self.scopes.open(class);
        }
        if let Some(name) = name.filter(|_| self.is_cxx()) {
            let is_template = context.is_template || path.is_some_and(|path| path.has_args);
            let own = if is_template { NameClass::TypeTemplate } else { NameClass::Type };
            self.scopes.declare(Some(class), name, Entity::new(own, class));
        }
        self.node(MemberList, |p| p.braced(|p| p.member(Place::Member { class, name })));
        self.gnu_attributes();
        // A C struct is no scope, and an anonymous union's members belong to the one around it.
        if self.is_cxx() && (path.is_some() || !self.at(T![;])) {
            self.scopes.leave(scope);
        } else {
            self.scopes.close(scope);
        }
        class
    }

    fn base(&mut self, class: Owner) {
        self.attributes();
        while self.at(T![virtual]) || is_access(self.current) {
            self.bump();
        }
        if !self.at_path() {
            self.error("expected class name");
            return self.skip_until(|kind| matches!(kind, T![,] | T![;] | T!['{']));
        }
        let path = self.path(Angles::Always);
        let base = self.owner(&path);
        self.scopes.add_base(class, base);
        self.eat(T![...]);
    }

    fn member(&mut self, place: Place) {
        if !is_access(self.current) {
            return self.declaration(place.into());
        }
        self.node(AccessLabel, |p| {
            p.bump();
            p.expect(T![:]);
        });
    }

    fn gnu_attributes(&mut self) {
        while self.at(T![__attribute__]) {
            self.attribute();
        }
    }

    /// Returns the enum if this defines it.
    pub(super) fn enum_specifier(&mut self, context: Context) -> Option<Owner> {
        self.node(Enum, |p| {
            p.bump();
            let is_scoped = p.eat(T![class]) || (p.is_cxx() && p.eat(T![struct]));
            let path = p.tag_name();
            if p.at(T![:]) && p.at_enum_base(context) {
                p.bump();
                p.type_name();
            }
            if !p.at(T!['{']) {
                match path {
                    Some(path) => p.mention_tag(context, &path),
                    None => p.error("expected identifier or '{'"),
                }
                return None;
            }
            let owner = p.scopes.new_class();
            if let Some(path) = &path {
                p.declare_tag(Context { is_template: false, ..context }, path, owner);
            }
            let scope = p.scopes.enter();
            let class = if is_scoped { Some(owner) } else { context.class() };
            p.node(EnumeratorList, |p| p.braced_list(|p| p.node(Enumerator, |p| p.enumerator(class))));
            if is_scoped {
                p.scopes.leave(scope);
            }
            p.gnu_attributes();
            Some(owner)
        })
    }

    /// Whether the `:` here is not that of a bit-field or of a `_Generic` association.
    fn at_enum_base(&mut self, context: Context) -> bool {
        if self.is_cxx() && context.class().is_none() {
            return true;
        }
        let snapshot = self.snapshot();
        self.bump();
        let is_type = self.current.is_type_keyword()
            || self.what_starts() != Start::Expression
            || (self.at_path() && self.peek_path().is_some_and(|path| path.end.current == T!['{']));
        self.rewind(snapshot);
        is_type
    }

    fn enumerator(&mut self, class: Option<Owner>) {
        let name = self.identifier();
        self.expect(IdentifierToken);
        self.attributes();
        if self.eat(T![=]) {
            self.conditional();
        }
        if let Some(name) = name {
            self.scopes.declare(class, name, Entity::VALUE);
        }
    }
}
