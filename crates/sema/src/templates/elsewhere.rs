//! `extern template`: the specializations whose code another unit holds.

use kernc_hir::{DeclKind, Definition, Specifiers};
use kernc_outline::NameKind;
use kernc_source::Db;

use super::specialized_function;
use crate::checker::Checker;
use crate::decls::declared_type;
use crate::items::{View, attached, body_source, tokens, tree};
use crate::model::*;

/// Enough for the likes of `std::string`'s `operator[]` and `push_back`.
const MAX_INLINED_TOKENS: usize = 80;

/// Whether an optimized unit instantiates a member all the same, so that it can inline it. Those that make or
/// end an object and those of a class with a vtable, such as a stream, bring in much and gain little.
pub(crate) fn is_worth_inlining(db: &dyn Db, definition: Entity, name: Name) -> bool {
    let (decl, site) = (definition.decl(db), definition.site(db));
    let DeclKind::Value { definition: Some(Definition::Body(body)), .. } = &decl.kind else { return false };
    site.options().opt_level > 0
        && decl.parent.is_some()
        && !matches!(name, Name::Constructor | Name::Destructor)
        && definition.scope.as_class().is_some_and(|class| !crate::classes::is_polymorphic(db, class))
        && tokens(db, body_source(db, Site { pos: body.pos, ..site })).len() <= MAX_INLINED_TOKENS
}

/// For a class, a function or a static data member.
pub(crate) fn is_instantiated_elsewhere(db: &dyn Db, entity: Entity) -> bool {
    let is_friend = || entity.decl(db).specifiers.contains(Specifiers::FRIEND);
    match (&entity.args, entity.scope.as_class()) {
        (Some(_), _) => is_declared_extern(db, entity, ()),
        (None, Some(class)) => {
            class.is_instantiated() && !is_friend() && is_instantiated_elsewhere(db, class)
        }
        (None, None) => false,
    }
}

fn is_not(db: &dyn Db, _: salsa::Id, _: Entity, _: ()) -> bool {
    db.generations().end_current();
    false
}

#[salsa::tracked(returns(copy), cycle_result = is_not)]
fn is_declared_extern(db: &dyn Db, entity: Entity, _: ()) -> bool {
    let Some(name) = entity.decl(db).identifier() else { return false };
    let params = |function| declared_type(db, function, ()).value.as_function().map(|ty| &ty.params);
    let names_it = |written: &Entity| match written.decl(db).is_tag() {
        true => Checker::of(db, *written).tag_type(written.decl).as_class() == Some(entity),
        false if entity.decl(db).is_tag() => false,
        false => {
            params(*written) == params(entity) && specialized_function(db, *written, ()).value == Some(entity)
        }
    };
    let items = attached(db, View::around(entity.source.item), name, NameKind::Instantiation);
    let written =
        items.iter().filter_map(|&item| Some(item.entity(db, *tree(db, item.head()).roots.last()?)));
    // A definition may follow the declaration.
    let last = written.rev().find(names_it);
    last.is_some_and(|last| last.decl(db).specifiers.contains(Specifiers::EXTERN))
}
