//! Whether the code that is being checked belongs to a class, or to one of its friends.
//!
//! A friend declaration is compared by its name first, so that only those which can match are resolved.

use kernc_hir::{DeclKind, Specifiers};
use kernc_source::Db;
use smallvec::SmallVec;

use super::Rights;
use crate::checker::Checker;
use crate::decls::{class_definition, declared_type};
use crate::model::*;
use crate::names::{Binding, Owner, Resolved, Want};

fn have_one_name(db: &dyn Db, a: Entity, b: Entity) -> bool {
    a.decl(db).is_called(b.decl(db).last_name())
}

/// Whether the declaration `friend` befriends `class`.
fn names_class(db: &dyn Db, friend: Entity, class: Entity) -> bool {
    let decl = friend.decl(db);
    let is_candidate = match decl.kind {
        DeclKind::FriendType(_) => true,
        DeclKind::Class { .. } => decl.specifiers.contains(Specifiers::FRIEND),
        _ => false,
    };
    // `friend class Alias;` is invalid, so one with a key has the class's own name.
    if !is_candidate || (decl.is_tag() && !have_one_name(db, friend, class)) {
        return false;
    }
    let mut cx = Checker::of(db, friend);
    cx.rights = Rights::Unchecked;
    let path = match (&decl.kind, &decl.name) {
        (&DeclKind::FriendType(written), _) => return cx.resolve_type(written).as_class() == Some(class),
        (_, Some(path)) => path,
        _ => return false,
    };
    match cx.resolve_path(path, Want::Tag) {
        // The friend declaration is the first, so the class is one of the namespace around it.
        Resolved::Found(found) if found.is_empty() => class.scope.namespace() == friend.scope.namespace(),
        Resolved::Found(found) if !decl.templates.is_empty() => match found[0] {
            Binding::Template(template) => template == class.template(),
            Binding::Tag(ty) => ty.as_class().map(Entity::template) == Some(class.template()),
            _ => false,
        },
        Resolved::Dependent(_) => true,
        resolved => cx.named_type(resolved, &path.last).as_class() == Some(class),
    }
}

/// Whether the declaration `friend` befriends `function`. Its type counts only if `is_typed`, since
/// that may be what is being worked out.
fn names_function(db: &dyn Db, friend: Entity, function: Entity, is_typed: bool) -> bool {
    let (decl, own) = (friend.decl(db), function.decl(db));
    let (Some(path), Some(written), Some(other)) =
        (&decl.name, decl.function_type(friend.tree(db)), own.function_type(function.tree(db)))
    else {
        return false;
    };
    if !have_one_name(db, friend, function) || written.params.len() != other.params.len() {
        return false;
    }
    let mut cx = Checker::of(db, friend);
    cx.rights = Rights::Unchecked;
    let is_member = function.scope.as_class().is_some() && !own.specifiers.contains(Specifiers::FRIEND);
    let is_in_place = match cx.resolve_owner(path) {
        Owner::Type(owner) => owner.is_dependent() || owner.as_class() == function.scope.as_class(),
        Owner::Unqualified if path.last.args.is_none() => {
            !is_member && function.scope.namespace() == friend.scope.namespace()
        }
        _ => !is_member,
    };
    let params =
        |entity| declared_type(db, entity, ()).value.as_function().map(|ty| (&ty.params, ty.qualifiers));
    is_in_place
        && match decl.templates.is_empty() {
            true => !is_typed || params(friend) == params(function),
            false => function.is_instantiated() || function.is_template(db),
        }
}

impl Checker<'_> {
    /// The classes whose members' rights this has.
    pub(super) fn enclosing_classes(&self) -> SmallVec<[Entity; 4]> {
        if self.rights == Rights::Unrelated {
            return SmallVec::new();
        }
        let class_of = |scope: Scope| if let ScopeData::Class(class) = *scope { Some(class) } else { None };
        let inheriting = self.function.and_then(|own| own.function.owner());
        self.scope.ancestors().filter_map(class_of).chain(inheriting).collect()
    }

    pub(super) fn is_member_or_friend(&self, class: Entity) -> bool {
        let (db, classes) = (self.db, self.enclosing_classes());
        if classes.contains(&class) {
            return true;
        }
        let declared = match self.rights {
            Rights::Unrelated => return false,
            Rights::Declaration(entity) => Some(entity),
            Rights::Scope | Rights::Unchecked => None,
        };
        let functions: SmallVec<[Entity; 2]> = self
            .scope
            .ancestors()
            .filter_map(|scope| match *scope {
                ScopeData::Block { function, .. } => Some(function.entity()),
                _ => None,
            })
            .collect();
        let Some(definition) = class_definition(db, class, ()).value else { return false };
        let tree = definition.tree(db);
        let is_friend = |&&id: &&kernc_hir::DeclId| {
            tree[id].specifiers.contains(Specifiers::FRIEND)
                || matches!(tree[id].kind, DeclKind::FriendType(_))
        };
        tree[definition.decl].members().iter().filter(is_friend).any(|&id| {
            let friend = Entity::new(Scope::of_class(class), definition.source, id);
            // A class's bases, and a partial specialization's arguments, are outside its own scope.
            let is_declared = |declared: Entity| match declared.decl(db).is_tag() {
                true => have_one_name(db, friend, declared) || names_class(db, friend, declared),
                false => functions.is_empty() && names_function(db, friend, declared, false),
            };
            classes.iter().any(|&user| names_class(db, friend, user))
                || functions.iter().any(|&function| names_function(db, friend, function, true))
                || declared.is_some_and(is_declared)
        })
    }
}
