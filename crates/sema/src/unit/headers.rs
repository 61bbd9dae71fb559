//! The items of system headers that take effect though nothing names them, such as the object that
//! initializes the standard streams.

use kernc_source::{Db, Token, TokenKind};

use crate::decls::{first_declaration, function_attributes, function_linkage, initial_value, storage};
use crate::items::tree;
use crate::model::*;

/// Whether an item that declares a value may be one. It saves parsing thousands that are not.
pub(crate) fn may_be_root(tokens: &[Token], name: kernc_intern::Symbol, has_body: bool) -> bool {
    let Some(at) = tokens.iter().position(|token| token.text == name) else { return false };
    let has = |words: &[&str]| tokens[..at].iter().any(|token| words.contains(&token.text.as_str()));
    let is_local = has(&["static", "inline", "__inline", "__inline__"]);
    match (has_body, tokens.get(at + 1).map(|token| token.kind)) {
        _ if has(&["constexpr", "enum", "__device__", "device"]) => false,
        (true, _) => !is_local || has(&["constructor", "__constructor__", "used", "__used__"]),
        (false, Some(TokenKind::LParen)) => is_local,
        (false, _) => !has(&["extern"]),
    }
}

/// What such an item puts into the output.
pub(super) fn system_roots(db: &dyn Db, item: Item) -> impl Iterator<Item = Addressable> {
    let tree = tree(db, item.head());
    tree.roots.iter().filter_map(move |&id| {
        let decl = &tree[id];
        let is_value = matches!(decl.kind, kernc_hir::DeclKind::Value { .. });
        let entity = is_value.then(|| first_declaration(db, item.entity(db, id)))?;
        if decl.function_type(tree).is_none() {
            let is_dynamic =
                storage(db, entity) == Storage::Host && initial_value(db, entity.into()).is_dynamic;
            return is_dynamic.then(|| Addressable::Variable(entity.into()));
        }
        let attributes = &function_attributes(db, entity, ()).value;
        let is_needed = attributes.used
            || attributes.constructor.is_some()
            || function_linkage(db, entity.into()) == Linkage::External;
        (decl.is_definition() && is_needed).then(|| Addressable::Function(entity.into()))
    })
}
