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
    let is_declaration =
        !function.decl(db).is_definition() && !declared_type(db, function, ()).value.has_auto();
    is_declaration.then(|| as_friend(db, function, kernc_hir::Decl::is_definition))?
}

/// The first of a plain function's friend declarations that is `wanted`.
pub(crate) fn as_friend(
    db: &dyn Db,
    function: Entity,
    wanted: fn(&kernc_hir::Decl) -> bool,
) -> Option<Entity> {
    let name =
        function.decl(db).identifier().filter(|_| function.dialect().is_cxx() && function.args.is_none())?;
    let items = attached(db, View::around(function.source.item), name, NameKind::Friend);
    items.iter().filter(|item| item.is_user() == function.source.item.is_user()).find_map(|&item| {
        let (tree, namespace) = (tree(db, item.head()), item_namespace(db, item));
        let root = &tree[*tree.roots.first()?];
        let is_wanted = |&&id: &&kernc_hir::DeclId| {
            tree[id].specifiers.contains(Specifiers::FRIEND)
                && tree[id].identifier() == Some(name)
                && wanted(&tree[id])
        };
        let friends: Vec<_> = root.members().iter().filter(is_wanted).collect();
        if friends.is_empty() || naming(db, function).parent != Parent::Namespace(namespace) {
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
