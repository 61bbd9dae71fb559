//! A lambda as the class that it stands for.

use kernc_intern::{Symbol, sym};
use kernc_syntax::{AstNode, T, ast};

use super::Lowering;
use super::decl::new_decl;
use super::specifiers::specifier;
use crate::*;

impl Lowering<'_> {
    pub(super) fn lambda(&mut self, node: ast::LambdaExpr) -> Option<Lambda> {
        let captures = node.captures().map(|capture| self.capture(capture)).collect();
        let (suffix, pos) = (node.function_suffix()?, node.pos());
        let mut attributes = Vec::new();
        self.attributes_of(node, &mut attributes);
        let auto = self.add_type(TypeKind::Auto, pos);
        let unqualified = self.function_type(suffix, Some(auto), &mut attributes);
        self.allow_auto(unqualified);
        let TypeKind::Function(mut function) = self.tree[unqualified].kind.clone() else { return None };
        let specifiers: Specifiers = suffix.syntax().leaves().map(|leaf| specifier(leaf.kind)).collect();
        function.qualifiers.set(Qualifiers::CONST, !specifiers.contains(Specifiers::MUTABLE));
        let params = self.invent_template_params(&function.params);
        let qualified = self.add_type(TypeKind::Function(function), pos);
        let body = self.body(node.function_body()?);
        let capture_type = self.add_type(TypeKind::Named(Path::plain(Lambda::capture_name(), pos)), pos);

        let class = self.tree.decls.alloc(new_decl(DeclKind::Using, None, pos));
        let member = |name, ty, definition| Decl {
            parent: Some(class),
            ..new_decl(
                DeclKind::Value { ty, init: None, bit_width: None, definition },
                Some(Path::plain(name, pos)),
                pos,
            )
        };
        let function = |name, ty, definition, specifiers| Decl {
            specifiers: specifiers | Specifiers::CONSTEXPR,
            attributes: attributes.clone(),
            templates: Vec::from_iter((!params.is_empty()).then(|| params.clone())),
            ..member(name, ty, Some(definition))
        };
        let [operator, invoker, field] = [
            function(sym!("operator()"), qualified, Definition::Body(body), Specifiers::empty()),
            function(sym!("_FUN"), unqualified, Definition::Default, Specifiers::STATIC),
            member(sym!("__capture"), capture_type, None),
        ]
        .map(|decl| self.tree.decls.alloc(decl));
        let body = ClassBody { bases: Vec::new(), members: vec![operator, invoker], pack: 0 };
        self.tree.decls[class].kind =
            DeclKind::Class { key: ClassKey::Struct, body: Some(body), is_standalone: false };
        Some(Lambda {
            default_by_reference: node.default().map(|leaf| leaf.kind == T![&]),
            captures,
            class,
            field,
        })
    }

    fn capture(&mut self, node: ast::Capture) -> Capture {
        let name = node.name();
        Capture {
            name: name.map(|leaf| self.text(leaf)),
            by_reference: if name.is_some() { node.reference().is_some() } else { node.copy().is_none() },
            init: node.initializer().map(|init| self.initializer(init)),
            is_pack: node.pack().is_some(),
            pos: name.map_or(node.pos(), |leaf| leaf.pos),
        }
    }

    /// Replaces each parameter's `auto` with the name of a new template parameter.
    fn invent_template_params(&mut self, params: &[DeclId]) -> Vec<DeclId> {
        let mut invented = Vec::new();
        for &param in params {
            let Decl { kind: DeclKind::Value { mut ty, .. }, pos, specifiers, .. } = self.tree[param] else {
                continue;
            };
            while let Some(inner) = self.tree[ty].kind.derived_from() {
                ty = inner;
            }
            if self.tree[ty].kind == TypeKind::Auto {
                let name = Path::plain(Symbol::new(&format!("auto:{}", invented.len() + 1)), pos);
                self.tree.types[ty].kind = TypeKind::Named(name.clone());
                let decl = new_decl(DeclKind::TypeParam { default: None }, Some(name), pos);
                invented
                    .push(self.tree.decls.alloc(Decl { specifiers: specifiers & Specifiers::PACK, ..decl }));
            }
        }
        invented
    }
}
