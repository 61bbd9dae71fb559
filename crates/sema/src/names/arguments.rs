//! Argument-dependent lookup.

use kernc_hir::Specifiers;
use kernc_intern::Symbol;
use kernc_source::Db;
use rustc_hash::FxHashSet;

use super::{Binding, Want, namespace_bindings};
use crate::checker::Checker;
use crate::decls::{bases, class_definition, same_function};
use crate::items::View;
use crate::model::*;

/// Nearly every call has fewer, which is not worth a table.
const MAX_SCANNED: usize = 32;

/// The classes and enums that are associated with a type.
fn associate(db: &dyn Db, ty: Ty, all: &mut Vec<Entity>) {
    let found = std::cell::RefCell::new(Vec::new());
    ty.any(&|part| {
        if let TyKind::Class(entity) | TyKind::Enum(entity) = *part.kind() {
            found.borrow_mut().extend([entity].into_iter().chain(entity.scope.as_class()));
        }
        false
    });
    let mut pending = found.into_inner();
    let mut seen = FxHashSet::default();
    let mut is_new = |entity: Entity, all: &[Entity]| {
        if all.len() < MAX_SCANNED {
            return !all.contains(&entity);
        }
        seen.extend(all[seen.len()..].iter().copied());
        !seen.contains(&entity)
    };
    while let Some(entity) = pending.pop() {
        if is_new(entity, all) {
            all.push(entity);
            pending.extend(bases(db, entity, ()).value.iter().map(|base| base.class));
        }
    }
}

impl Checker<'_> {
    /// Adds the functions called `name` that the types of the arguments lead to.
    pub fn lookup_by_arguments(
        &self,
        name: Symbol,
        types: impl Iterator<Item = Ty>,
        functions: &mut Vec<Entity>,
    ) {
        let db = self.db;
        let mut associated = Vec::new();
        types.for_each(|ty| associate(db, ty, &mut associated));
        // An instantiation sees the whole unit, and a header's sees the user's through the user's types.
        let whole = associated.iter().map(|entity| entity.source.item).find(|item| item.is_user());
        let whole = View::around(whole.unwrap_or(self.source.item));
        let mut searches: Vec<(View, Namespace)> = Vec::new();
        let mut friends = Vec::new();
        let mut add = |function: Entity| {
            if !functions.contains(&function) {
                functions.push(function);
            }
        };
        for &entity in &associated {
            let mut view = if self.scope.is_instantiated() { whole } else { self.view() };
            if let Some(definition) = class_definition(db, entity, ()).value {
                let tree = definition.tree(db);
                for &id in tree[definition.decl].members() {
                    let friend = &tree[id];
                    if !friend.specifiers.contains(Specifiers::FRIEND)
                        || friend.name.as_ref().and_then(|name| name.as_plain()) != Some(name)
                    {
                        continue;
                    }
                    // A friend that is only declared here is visible, wherever its definition is.
                    match friend.is_definition() {
                        true => add(Entity::new(Scope::of_class(entity), definition.source, id)),
                        false => {
                            view = whole;
                            friends.push(Entity::new(Scope::of_class(entity), definition.source, id));
                        }
                    }
                }
            }
            if !searches.contains(&(view, entity.scope.namespace())) {
                searches.push((view, entity.scope.namespace()));
            }
        }
        for (view, namespace) in searches {
            for binding in namespace_bindings(db, view, namespace, name, Want::Any) {
                if let Binding::Function(function) = binding
                    && (!friends.is_empty() || !self.is_declared_later(function))
                {
                    add(function);
                }
            }
        }
        // A friend that no namespace declares is known by that declaration alone.
        for friend in friends.into_iter().filter(|friend| !friend.is_template(db)) {
            if !functions.iter().any(|&other| same_function(db, friend, other)) {
                functions.push(friend);
            }
        }
    }
}
