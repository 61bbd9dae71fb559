//! Lookup in classes. It needs their bases, but never their layout.

use kernc_hir::{DeclId, DeclKind, Tree};
use kernc_intern::Symbol;
use kernc_source::Db;

use super::{Among, Binding, Bindings, Want, binding_of, select};
use crate::decls::{bases, class_definition, has_virtual_base};
use crate::model::*;

fn own_bindings(db: &dyn Db, class: Entity, name: Symbol, want: Want) -> Bindings {
    let Some(definition) = class_definition(db, class, ()).value else { return Bindings::new() };
    let tree = definition.tree(db);
    let members = Among::Members(definition.decl).named(db, definition.source, tree, name);
    if class.dialect().is_cxx()
        && tree[definition.decl].identifier() == Some(name)
        && (want != Want::Any || members.is_empty())
    {
        let own = if class.is_template(db) {
            class.with_args(Some(crate::templates::placeholders(db, class)))
        } else {
            class
        };
        return [Binding::Tag(TyKind::Class(own).into())].into();
    }
    // The scope of a member is the class, or an anonymous record or enum inside it.
    fn member(tree: &Tree, definition: Entity, class: Entity, decl: DeclId) -> Entity {
        let parent = tree[decl].parent.filter(|&parent| parent != definition.decl);
        let owner = parent.map_or(class, |parent| member(tree, definition, class, parent));
        Entity::new(Scope::of_class(owner), definition.source, decl)
    }
    let bindings = members.into_iter().flat_map(|decl| match tree[decl] {
        kernc_hir::Decl { kind: DeclKind::Enumerator(_), parent: Some(parent), .. } => {
            [Binding::Enumerator { of: member(tree, definition, class, parent), decl }].into()
        }
        _ => binding_of(db, member(tree, definition, class, decl)),
    });
    select(bindings, want, class.dialect())
}

/// The declarations in one class, and the nearest virtual base that the search went through.
struct Found {
    bindings: Bindings,
    class: Entity,
    virtual_base: Option<Entity>,
}

fn search_bases(
    db: &dyn Db,
    class: Entity,
    (name, want): (Symbol, Want),
    skip_dependent: bool,
    through: Option<Entity>,
    all: &mut Vec<Found>,
) {
    for base in bases(db, class, ()).value.iter().filter(|base| !(skip_dependent && base.is_dependent)) {
        let virtual_base = if base.is_virtual { Some(base.class) } else { through };
        match own_bindings(db, base.class, name, want) {
            bindings if bindings.is_empty() => {
                search_bases(db, base.class, (name, want), false, virtual_base, all)
            }
            bindings => all.push(Found { bindings, class: base.class, virtual_base }),
        }
    }
}

fn search(db: &dyn Db, class: Entity, name: Symbol, want: Want, skip_dependent: bool) -> Bindings {
    let mut found = own_bindings(db, class, name, want);
    if found.is_empty() && class.dialect().is_cxx() {
        let mut all = Vec::new();
        search_bases(db, class, (name, want), skip_dependent, None, &mut all);
        // What hides a member of a virtual base does so on every path to it.
        let is_visible = |inner: &&Found| {
            inner
                .virtual_base
                .is_none_or(|base| !all.iter().any(|outer| has_virtual_base(db, outer.class, base)))
        };
        for binding in all.iter().filter(is_visible).flat_map(|found| &found.bindings) {
            if !found.contains(binding) {
                found.push(binding.clone());
            }
        }
    }
    found
}

/// Member lookup. More than one result that is no function is an ambiguity between bases.
pub(crate) fn member_bindings(db: &dyn Db, class: Entity, name: Symbol, want: Want) -> Bindings {
    search(db, class, name, want, false)
}

/// Inside a template, a plain name never refers to a member of a base that depends on its parameters.
pub(super) fn unqualified_member(db: &dyn Db, class: Entity, name: Symbol, want: Want) -> Bindings {
    search(db, class, name, want, true)
}
