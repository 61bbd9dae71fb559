//! Access control: who may name a private or protected member, or convert to such a base.
//!
//! Lookup and overload resolution ignore access, and their result is checked afterwards. A fault is
//! an ordinary error, and so a substitution failure where there are those.

mod friends;

use kernc_hir::{Access, DeclKind, Name, Pos};
use kernc_intern::Symbol;
use kernc_source::Db;

use crate::checker::Checker;
use crate::decls::{base_distance, bases, class_definition, is_method};
use crate::model::*;
use crate::names::Binding;

/// Whose rights the syntax that is being checked has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rights {
    /// Those of the classes and functions around it.
    Scope,
    /// Also those of what it declares, which may be a friend.
    Declaration(Entity),
    /// Nobody's, as in a type trait.
    Unrelated,
    /// All. Narrowing is not checked either, since overload resolution considers neither.
    Unchecked,
}

impl Rights {
    /// The names in an explicit instantiation or specialization need not be accessible. Nor
    /// does what a defaulted member calls, since that has decided whether it is deleted.
    pub fn of(db: &dyn Db, entity: Entity) -> Self {
        let decl = entity.decl(db);
        let is_explicit = decl.is_tag() && decl.templates.first().is_some_and(Vec::is_empty);
        let is_defaulted =
            matches!(decl.kind, DeclKind::Value { definition: Some(kernc_hir::Definition::Default), .. });
        match is_explicit || is_defaulted || decl.specifiers.contains(kernc_hir::Specifiers::INSTANTIATION) {
            true => Rights::Unchecked,
            false => Rights::Declaration(entity),
        }
    }
}

/// How a member is reached.
#[derive(Clone, Copy, Default)]
pub(crate) struct Route {
    /// The class that it is looked up in, unless its name is unqualified.
    pub class: Option<Entity>,
    pub object: Option<Entity>,
}

impl Route {
    pub fn on(object: Ty) -> Self {
        Self { class: object.as_class(), object: object.as_class() }
    }
}

/// A member as a class declares it. A base is checked as if it had a public one.
#[derive(Clone, Copy)]
struct Member {
    owner: Entity,
    access: Access,
    /// By which a using-declaration may give it another access.
    name: Option<Name>,
    /// The class of the object, if it is not static.
    object: Option<Entity>,
}

/// The more restrictive of two.
fn stricter(a: Access, b: Access) -> Access {
    if a == Access::Private || b == Access::Public { a } else { b }
}

impl Member {
    /// The members of an anonymous union are those of the class around it.
    fn of(db: &dyn Db, mut entity: Entity, name: Option<Name>) -> Option<Self> {
        let mut owner = entity.scope.as_class()?;
        while owner.decl(db).is_anonymous_record()
            && let Some(outer) = owner.scope.as_class()
        {
            (entity, owner) = (owner, outer);
        }
        let decl = entity.decl(db);
        let is_friend = decl.specifiers.contains(kernc_hir::Specifiers::FRIEND);
        (!is_friend).then_some(Self { owner, access: decl.access, name, object: None })
    }

    /// The access that a using-declaration in `class` gives it.
    fn redeclared_in(self, db: &dyn Db, class: Entity) -> Option<Access> {
        let definition = class_definition(db, class, ()).value?;
        let tree = definition.tree(db);
        let mut members = tree[definition.decl].members().iter().map(|&member| &tree[member]);
        let using = members.find(|it| matches!(it.kind, DeclKind::Using) && it.is_called(self.name));
        using.map(|using| using.access)
    }
}

impl Checker<'_> {
    pub fn with_rights<T>(&mut self, rights: Rights, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.rights, rights);
        let result = check(self);
        self.rights = outer;
        result
    }

    fn checks_access(&self) -> bool {
        let is_implicit =
            self.function.is_some_and(|own| matches!(*own.function, FunctionData::Implicit(..)));
        self.dialect.is_cxx() && self.rights != Rights::Unchecked && !self.in_pattern && !is_implicit
    }

    /// The member's access when it is named in `class`, where `Public` means that it may be used
    /// here. The outer `None` is for a class that lacks it, and the inner for one that cannot reach it.
    fn access_in(&mut self, class: Entity, member: Member) -> Option<Option<Access>> {
        let access = match member.owner == class {
            true => Some(member.access),
            false => {
                let mut best = None;
                for base in &bases(self.db, class, ()).value {
                    let Some(inner) = self.access_in(base.class, member) else { continue };
                    let inherited =
                        inner.filter(|&it| it != Access::Private).map(|it| stricter(it, base.access));
                    let is_better = |best: Access| inherited.is_some_and(|it| stricter(it, best) == best);
                    if best.flatten().is_none_or(is_better) {
                        best = Some(inherited);
                    }
                }
                member.redeclared_in(self.db, class).or(best?)
            }
        };
        Some(access.map(|access| match access {
            Access::Private | Access::Protected if self.is_member_or_friend(class) => Access::Public,
            Access::Protected if self.is_heir(class, member.object) => Access::Public,
            _ => access,
        }))
    }

    /// Whether this is a member or friend of a class that derives from `class`, and of which `object` is one.
    fn is_heir(&mut self, class: Entity, object: Option<Entity>) -> bool {
        let db = self.db;
        let derives = |derived: Entity| derived != class && base_distance(db, derived, class).is_some();
        match object {
            None => self.enclosing_classes().into_iter().any(derives),
            Some(object) => {
                derives(object)
                    && (self.is_member_or_friend(object)
                        || bases(db, object, ())
                            .value
                            .iter()
                            .any(|base| self.is_heir(class, Some(base.class))))
            }
        }
    }

    /// Why the member cannot be named in `class` here.
    fn obstacle(&mut self, class: Entity, member: Member) -> Option<&'static str> {
        let is_plainly_public = member.access == Access::Public && member.owner == class;
        match (!is_plainly_public && self.checks_access()).then(|| self.access_in(class, member))?? {
            Some(Access::Public) => None,
            Some(Access::Protected) => Some("protected"),
            Some(Access::Private) | None => Some("private"),
        }
    }

    /// For an unqualified name, the innermost class around it that has the member.
    fn naming_class(&self, member: Member) -> Option<Entity> {
        let classes = || self.scope.ancestors().filter_map(Scope::as_class);
        match classes().any(|class| class == member.owner) {
            true => None,
            false => classes().find(|&class| base_distance(self.db, class, member.owner).is_some()),
        }
    }

    fn require_access(&mut self, entity: Entity, member: Member, class: Option<Entity>, pos: Pos) {
        let Some(class) = class.or_else(|| self.naming_class(member)) else { return };
        if let Some(obstacle) = self.obstacle(class, member) {
            let (name, class) = (entity.display(self.db), class.display(self.db));
            self.error(pos, format!("'{name}' is a {obstacle} member of '{class}'"));
            self.note(entity.site(self.db), "declared here");
        }
    }

    /// Checks what a lookup of `name` found. Functions wait for overload resolution.
    pub fn check_found(&mut self, found: &[Binding], name: Symbol, Route { class, object }: Route, pos: Pos) {
        let Some((binding, entity)) = found.first().and_then(|first| Some((first, first.entity()?))) else {
            return;
        };
        let object = match binding {
            Binding::Function(_) => return,
            // A class's own name is public in it.
            Binding::Tag(_) if Some(entity) == class || entity.args.is_some() => return,
            _ => object.filter(|_| matches!(binding, Binding::Field(_))),
        };
        if let Some(member) = Member::of(self.db, entity, Some(Name::Identifier(name))) {
            self.require_access(entity, Member { object, ..member }, class, pos);
        }
    }

    fn function_member(&self, function: Function, object: Option<Entity>) -> Option<(Entity, Member)> {
        let FunctionData::Declared(entity) = *function.original() else { return None };
        let decl = entity.decl(self.db);
        let name = decl.last_name().filter(|_| !decl.is_constructor(entity.tree(self.db)));
        let member = Member::of(self.db, entity, name)?;
        Some((entity, Member { object: object.filter(|_| is_method(self.db, entity)), ..member }))
    }

    /// Checks the function that overload resolution chose.
    pub fn check_chosen(&mut self, function: Function, Route { class, object }: Route, pos: Pos) {
        if let Some((entity, member)) = self.function_member(function, object) {
            self.require_access(entity, member, class, pos);
        }
    }

    /// Checks a constructor, a destructor or an allocation function, which a derived class may use if it is protected.
    pub fn check_structor(&mut self, function: Function, pos: Pos) {
        self.check_chosen(function, Route { class: function.original().owner(), object: None }, pos);
    }

    /// Whether a special member may be called on a field of its class's type, or else on a base.
    pub fn may_use_special(&mut self, function: Function, is_field: bool) -> bool {
        let object = function.original().owner().filter(|_| is_field);
        self.function_member(function, object)
            .is_none_or(|(_, member)| self.obstacle(member.owner, member).is_none())
    }

    /// Checks a conversion between a class and its base, in either direction.
    pub fn check_base_access(&mut self, a: Ty, b: Ty, pos: Pos) {
        let Some((a, b)) = a.as_class().zip(b.as_class()).filter(|(a, b)| a != b && self.checks_access())
        else {
            return;
        };
        let (derived, base) = if base_distance(self.db, a, b).is_some() { (a, b) } else { (b, a) };
        let member = Member { owner: base, access: Access::Public, name: None, object: None };
        if let Some(obstacle) = self.obstacle(derived, member) {
            let (derived, base) = (derived.display(self.db), base.display(self.db));
            self.error(pos, format!("'{base}' is a {obstacle} base class of '{derived}'"));
        }
    }
}
