//! Paths, template arguments and attributes.

use kernc_intern::{Symbol, sym};
use kernc_syntax::{AstNode, Element, Node, SyntaxKind, T, ast};

use super::Lowering;
use crate::{Attribute, Name, Path, Pos, Segment, TemplateArg, TypeKind};

pub(super) fn plain_path(name: Symbol, pos: Pos) -> Path {
    Path {
        global: false,
        qualifiers: Vec::new(),
        last: Segment { name: Name::Identifier(name), args: None, pos },
    }
}

/// `name` for `__name__`.
fn without_underscores(name: Symbol) -> Symbol {
    let inner = name.as_str().strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    inner.map_or(name, Symbol::new)
}

impl Lowering<'_> {
    pub(super) fn path(&mut self, path: ast::Path) -> Option<Path> {
        let (mut global, mut qualifiers, mut last) = (false, Vec::new(), None::<Segment>);
        for element in path.syntax().elements() {
            let (name, pos) = match element {
                Element::Token(leaf) if leaf.kind == SyntaxKind::IdentifierToken => {
                    (Name::Identifier(self.text(leaf)), leaf.pos)
                }
                Element::Token(leaf) => {
                    if leaf.kind == T![::] {
                        global |= last.is_none();
                        qualifiers.extend(last.take());
                    }
                    continue;
                }
                Element::Node(node) => match ast::TemplateArgs::cast(node) {
                    Some(args) => {
                        last.as_mut()?.args = Some(self.arguments(args.arguments()));
                        continue;
                    }
                    None => (self.special_name(node)?, node.tokens().start),
                },
            };
            last = Some(Segment { name, args: None, pos });
        }
        Some(Path { global, qualifiers, last: last? })
    }

    pub(super) fn optional_path(&mut self, path: Option<ast::Path>) -> Option<Path> {
        self.path(path?)
    }

    fn special_name(&mut self, node: Node) -> Option<Name> {
        if let Some(destructor) = ast::DestructorName::cast(node) {
            return Some(Name::Destructor(self.text(destructor.name()?)));
        }
        if let Some(conversion) = ast::ConversionName::cast(node) {
            return Some(Name::Conversion(self.type_name(conversion.type_name(), conversion.pos())));
        }
        if let Some(decltype) = ast::Decltype::cast(node) {
            let kind = match decltype.auto() {
                Some(_) => TypeKind::DecltypeAuto,
                None => TypeKind::Decltype(self.child_expr(decltype.expr(), decltype)),
            };
            return Some(Name::Type(self.add_type(kind, decltype.pos())));
        }
        // The kind spells a token that was split, as in `operator<<<T>`.
        let words = ast::OperatorName::cast(node)?.syntax().leaves().map(|leaf| match leaf.kind.spelling() {
            "" => self.text(leaf).as_str(),
            spelling => spelling,
        });
        Some(Name::Identifier(Symbol::new(&words.collect::<String>())))
    }

    pub(super) fn arguments<'t>(
        &mut self,
        args: impl Iterator<Item = ast::Argument<'t>>,
    ) -> Vec<TemplateArg> {
        args.map(|arg| self.argument(arg)).collect()
    }

    pub(super) fn argument(&mut self, arg: ast::Argument) -> TemplateArg {
        match arg {
            ast::Argument::TypeName(ty) => TemplateArg::Type(self.type_name(Some(ty), ty.pos())),
            ast::Argument::PackType(pack) => {
                let pattern = self.type_name(pack.type_name(), pack.pos());
                TemplateArg::Type(self.add_type(TypeKind::Pack(pattern), pack.pos()))
            }
            ast::Argument::Expr(expr) => TemplateArg::Expr(self.expr(expr)),
        }
    }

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
        Some(Attribute { name, spelling, args: self.arguments(attribute.arguments()), pos: word.pos })
    }
}
