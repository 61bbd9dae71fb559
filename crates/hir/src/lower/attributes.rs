//! Attributes, under one name however they are spelled.

use kernc_intern::{Symbol, sym};
use kernc_syntax::{AstNode, SyntaxKind, T, ast};

use super::Lowering;
use crate::Attribute;

/// `name` for `__name__`.
fn without_underscores(name: Symbol) -> Symbol {
    let inner = name.as_str().strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    inner.map_or(name, Symbol::new)
}

impl Lowering<'_> {
    /// Adds the attributes that are children of `node` to `out`.
    pub(super) fn attributes_of<'t>(&mut self, node: impl AstNode<'t>, out: &mut Vec<Attribute>) {
        for attributes in node.syntax().children() {
            self.attributes(attributes, out);
        }
    }

    pub(super) fn attributes(&mut self, attributes: ast::Attributes, out: &mut Vec<Attribute>) {
        match attributes {
            ast::Attributes::Attribute(attribute) => out.extend(self.attribute(attribute, None)),
            ast::Attributes::AttributeList(list) => {
                let namespace = list.namespace().map(|leaf| self.text(leaf));
                out.extend(list.attributes().filter_map(|attribute| self.attribute(attribute, namespace)));
            }
        }
    }

    fn attribute(&mut self, attribute: ast::Attribute, mut namespace: Option<Symbol>) -> Option<Attribute> {
        let mut leaves = attribute.syntax().leaves().take_while(|leaf| leaf.kind != T!['(']);
        let mut word = leaves.next()?;
        if let Some(last) = leaves.last() {
            namespace = Some(self.text(std::mem::replace(&mut word, last)));
        }
        let spelling = self.text(word);
        let mut name = match word.kind {
            SyntaxKind::IdentifierToken => without_underscores(spelling),
            SyntaxKind::PragmaUnrollToken => spelling,
            T![alignas] => sym!("aligned"),
            T![_Noreturn] => sym!("noreturn"),
            kind => Symbol::new(kind.spelling().trim_matches('_')),
        };
        if let Some(namespace) = namespace.map(without_underscores)
            && !matches!(namespace.as_str(), "gnu" | "clang" | "_Clang")
        {
            name = Symbol::new(&format!("{namespace}::{name}"));
        }
        let mut nodes = attribute.syntax().elements().filter_map(|element| element.into_node());
        let is_malformed = nodes.any(|node| node.kind() == SyntaxKind::Skipped);
        let args = self.arguments(attribute.arguments());
        Some(Attribute { name, spelling, args, is_malformed, pos: word.pos })
    }
}
