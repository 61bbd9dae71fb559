//! The `abi_tag` attribute, which adds words to a link name.

use kernc_hir::TemplateArg;
use kernc_intern::{Symbol, sym};
use kernc_source::Db;

use crate::checker::Checker;
use crate::items::{View, namespace_tags};
use crate::model::*;

/// Those written on an entity. Only its first declaration can add any.
pub fn abi_tags(db: &dyn Db, entity: Entity) -> Vec<Symbol> {
    let attributes = entity.decl(db).attributes.iter().filter(|attribute| attribute.name == sym!("abi_tag"));
    let tag = |arg: &TemplateArg| match *arg {
        TemplateArg::Expr(text) => Checker::of(db, entity).string_text(text).map(|text| Symbol::new(&text)),
        TemplateArg::Type(_) => None,
    };
    attributes.flat_map(|attribute| &attribute.args).filter_map(tag).collect()
}

/// Those of an inline namespace, in the unit that `site` is in.
pub fn namespace_abi_tags(db: &dyn Db, site: Site, namespace: Namespace) -> &[Symbol] {
    namespace_tags(db, View::around(site.source.item), namespace)
}
