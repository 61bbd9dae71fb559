//! Functions that are declared in one place, and defined as a friend inside some class.

use kernc_hir::Specifiers;
use kernc_outline::NameKind;
use kernc_source::Db;

use super::pins::needed_specializations;
use crate::checker::Checker;
use crate::decls::{declared_type, naming, same_function};
use crate::items::{View, attached, item_namespace, tree};
use crate::model::*;
use crate::names::{Binding, Want};

/// The friend that defines a function. In one of the user's templates, it comes from a specialization
/// that the program needs. One whose result is deduced would be a state that changes while compiling,
/// so that function stays undefined.
pub(crate) fn injected_definition(db: &dyn Db, function: Entity) -> Option<Entity> {
    let decl = function.decl(db);
    let is_declaration = function.dialect().is_cxx() && !decl.is_definition();
    let name = decl.identifier().filter(|_| is_declaration && function.args.is_none())?;
    let items = attached(db, View::around(function.source.item), name, NameKind::Friend);
    items.iter().filter(|item| item.is_user() == function.source.item.is_user()).find_map(|&item| {
        let (tree, namespace) = (tree(db, item.head()), item_namespace(db, item));
        let root = &tree[*tree.roots.first()?];
        let defines = |&&id: &&kernc_hir::DeclId| {
            tree[id].specifiers.contains(Specifiers::FRIEND)
                && tree[id].identifier() == Some(name)
                && tree[id].is_definition()
        };
        let friends: Vec<_> = root.members().iter().filter(defines).collect();
        if friends.is_empty()
            || naming(db, function).parent != Parent::Namespace(namespace)
            || declared_type(db, function, ()).value.has_auto()
        {
            return None;
        }
        let cx = Checker::new(db, item.head(), namespace.into());
        let classes = match cx.lookup_in(namespace, root.name.as_ref()?.as_plain()?, Want::Tag).pop()? {
            Binding::Template(template) if item.is_user() => needed_specializations(db, template).collect(),
            Binding::Template(_) => return None,
            other => vec![other.entity()?],
        };
        classes
            .into_iter()
            .flat_map(|class| {
                friends.iter().map(move |&&id| Entity::new(Scope::of_class(class), item.head(), id))
            })
            .find(|&friend| same_function(db, function, friend))
    })
}
