//! Declarators, turned inside out into types, and parameters.

use kernc_source::Language;
use kernc_syntax::{AstNode, SyntaxKind, T, ast};

use super::Lowering;
use super::decl::new_decl;
use crate::{
    Arithmetic, Attribute, Decl, DeclId, DeclKind, FunctionType, Initializer, Noexcept, Path, Pos,
    Specifiers, Type, TypeId, TypeKind,
};

/// What a declarator says besides its type.
#[derive(Default)]
pub(super) struct Declared {
    pub name: Option<Path>,
    pub attributes: Vec<Attribute>,
    pub is_pack: bool,
}

impl Lowering<'_> {
    pub(super) fn add_type(&mut self, kind: TypeKind, pos: Pos) -> TypeId {
        self.tree.types.alloc(Type { kind, pos })
    }

    /// The parser lets a constructor and its kin go without a type, before it knows whether they are functions.
    pub(super) fn or_error(&mut self, ty: Option<TypeId>, pos: Pos) -> TypeId {
        ty.unwrap_or_else(|| {
            self.error(pos, "a type specifier is required for all declarations");
            self.add_type(TypeKind::Error, pos)
        })
    }

    /// `pos` is for a type that is missing.
    pub(super) fn type_name(&mut self, node: Option<ast::TypeName>, pos: Pos) -> TypeId {
        let mut attributes = Vec::new();
        let ty = self.bare_type_name(node, pos, &mut attributes);
        if attributes.is_empty() { ty } else { self.add_type(TypeKind::Attributed(ty, attributes), pos) }
    }

    /// One that may be `auto`.
    pub(super) fn deducible_type_name(&mut self, node: Option<ast::TypeName>, pos: Pos) -> TypeId {
        let ty = self.type_name(node, pos);
        self.allow_auto(ty);
        ty
    }

    /// A type name whose attributes go to the declaration that it is a part of.
    pub(super) fn bare_type_name(
        &mut self,
        node: Option<ast::TypeName>,
        pos: Pos,
        out: &mut Vec<Attribute>,
    ) -> TypeId {
        let Some(node) = node else { return self.add_type(TypeKind::Error, pos) };
        let specified = self.specifiers(node.specifiers(), node.pos());
        let mut declared = Declared { attributes: specified.attributes, ..Declared::default() };
        let base = self.or_error(specified.ty, node.pos());
        let ty = self.declarator(node.declarator(), Some(base), &mut declared);
        out.append(&mut declared.attributes);
        ty.unwrap_or(base)
    }

    /// Derives a type from `ty`, which a constructor and its kin lack.
    pub(super) fn declarator(
        &mut self,
        mut next: Option<ast::Declarator>,
        mut ty: Option<TypeId>,
        out: &mut Declared,
    ) -> Option<TypeId> {
        while let Some(declarator) = next.take() {
            let mut suffixes = smallvec::SmallVec::<[_; 2]>::new();
            for element in declarator.syntax().elements() {
                let Some(&node) = element.as_node() else {
                    out.is_pack |= element.as_token().is_some_and(|leaf| leaf.kind == T![...]);
                    continue;
                };
                if let Some(path) = ast::Path::cast(node) {
                    out.name = self.path(path);
                } else if let Some(operator) = ast::PointerOperator::cast(node) {
                    let to = self.or_error(ty, operator.pos());
                    ty = Some(self.pointer(operator, to, &mut out.attributes));
                } else if let Some(attributes) = ast::Attributes::cast(node) {
                    self.attributes(attributes, &mut out.attributes);
                } else if let Some(inner) = ast::Declarator::cast(node) {
                    next = Some(inner);
                } else {
                    suffixes.push(node);
                }
            }
            for node in suffixes.into_iter().rev() {
                if let Some(array) = ast::ArraySuffix::cast(node) {
                    let element = self.or_error(ty, array.pos());
                    let size = array.expr().map(|size| self.expr(size));
                    let qualifiers = self.qualifiers_of(array).qualifiers;
                    ty = Some(self.add_type(TypeKind::Array { element, size, qualifiers }, array.pos()));
                } else if let Some(function) = ast::FunctionSuffix::cast(node) {
                    ty = Some(self.function_type(function, ty, &mut out.attributes));
                }
            }
        }
        ty
    }

    fn pointer(&mut self, node: ast::PointerOperator, to: TypeId, attributes: &mut Vec<Attribute>) -> TypeId {
        let kind = match (node.path(), node.operator().map(|leaf| leaf.kind)) {
            (Some(class), _) => TypeKind::MemberPointer { class: self.named_type(class), to },
            (_, Some(T![&])) => TypeKind::Reference { to, rvalue: false },
            (_, Some(T![&&])) => TypeKind::Reference { to, rvalue: true },
            (_, Some(T![^])) => TypeKind::BlockPointer(to),
            _ => TypeKind::Pointer(to),
        };
        self.attributes_of(node, attributes);
        let (ty, qualifiers) = (self.add_type(kind, node.pos()), self.qualifiers_of(node));
        self.qualify(ty, qualifiers)
    }

    pub(super) fn function_type(
        &mut self,
        node: ast::FunctionSuffix,
        mut result: Option<TypeId>,
        attributes: &mut Vec<Attribute>,
    ) -> TypeId {
        let mut params: Vec<DeclId> = node.params().map(|param| self.param(param)).collect();
        let variadic = node.variadic().is_some();
        let has_prototype = self.dialect.language != Language::C || variadic || !params.is_empty();
        if matches!(params[..], [only] if !variadic && self.is_void_parameter(only)) {
            params.clear();
        }
        if !has_prototype {
            for leaf in node.syntax().leaves().filter(|leaf| leaf.kind == SyntaxKind::IdentifierToken) {
                let ty = self.add_type(TypeKind::Number(Arithmetic::Int), leaf.pos);
                let kind = DeclKind::Value { ty, init: None, bit_width: None, definition: None };
                let name = Path::plain(self.text(leaf), leaf.pos);
                params.push(self.tree.decls.alloc(new_decl(kind, Some(name), leaf.pos)));
            }
        }
        self.attributes_of(node, attributes);
        let noexcept = match node.exception_spec() {
            Some(spec) if spec.throw().is_none() => {
                spec.expr().map_or(Noexcept::Yes, |it| Noexcept::If(self.expr(it)))
            }
            Some(spec) if spec.arguments().next().is_none() => Noexcept::Yes,
            _ => Noexcept::No,
        };
        let trailing = node.type_name();
        if let Some(trailing) = trailing {
            if result.is_some_and(|ty| !matches!(self.tree[ty].kind, TypeKind::Auto | TypeKind::Error)) {
                self.error(
                    trailing.pos(),
                    "function with trailing return type must specify return type 'auto'",
                );
            }
            result.into_iter().for_each(|leading| self.allow_auto(leading));
            result = Some(self.bare_type_name(Some(trailing), node.pos(), attributes));
        }
        let function = FunctionType {
            result,
            is_trailing: trailing.is_some(),
            params,
            variadic,
            has_prototype,
            qualifiers: self.qualifiers_of(node).qualifiers,
            ref_qualifier: node.reference().map(|leaf| leaf.kind == T![&&]),
            noexcept,
        };
        self.add_type(TypeKind::Function(Box::new(function)), node.pos())
    }

    fn is_void_parameter(&self, param: DeclId) -> bool {
        let Decl { kind: DeclKind::Value { ty, init: None, .. }, name: None, .. } = self.tree[param] else {
            return false;
        };
        self.tree[ty].kind == TypeKind::Void
    }

    pub(super) fn param(&mut self, node: ast::Param) -> DeclId {
        let specified = self.specifiers(node.specifiers(), node.pos());
        if specified.is_typedef {
            self.error(node.pos(), "invalid storage class specifier in function declarator");
        }
        let mut declared = Declared { attributes: specified.attributes, ..Declared::default() };
        let base = self.or_error(specified.ty, node.pos());
        let ty = self.declarator(node.declarator(), Some(base), &mut declared).unwrap_or(base);
        let init = node.copy_init().map(|init| Initializer::Copy(self.child_expr(init.expr(), init)));
        let kind = DeclKind::Value { ty, init, bit_width: None, definition: None };
        let mut decl = new_decl(kind, declared.name, node.pos());
        (decl.specifiers, decl.attributes) = (specified.specifiers, declared.attributes);
        decl.specifiers.set(Specifiers::PACK, declared.is_pack);
        self.tree.decls.alloc(decl)
    }
}
