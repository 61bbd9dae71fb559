//! Paths and template arguments.

use kernc_intern::Symbol;
use kernc_syntax::{AstNode, Element, Node, SyntaxKind, T, ast};

use super::Lowering;
use crate::{Name, Path, Segment, TemplateArg, TypeKind};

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
            return Some(Name::Conversion(
                self.deducible_type_name(conversion.type_name(), conversion.pos()),
            ));
        }
        if let Some(decltype) = ast::Decltype::cast(node) {
            let kind = match decltype.auto() {
                Some(_) => TypeKind::DecltypeAuto,
                None => TypeKind::Decltype(self.child_expr(decltype.expr(), decltype)),
            };
            return Some(Name::Type(self.add_written_type(kind, decltype.pos())));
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
}
