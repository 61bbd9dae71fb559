//! Questions that a declaration answers from its syntax alone.

use kernc_intern::Symbol;

use super::{Decl, DeclId, DeclKind, Definition, FunctionType, Name, Tree, TypeKind};

impl Decl {
    /// The last part of its name, if that is an identifier or an operator.
    pub fn identifier(&self) -> Option<Symbol> {
        if let Name::Identifier(name) = self.name.as_ref()?.last.name { Some(name) } else { None }
    }

    pub fn is_tag(&self) -> bool {
        matches!(self.kind, DeclKind::Class { .. } | DeclKind::Enum { .. })
    }

    /// Whether it is a class, enum or function with its body.
    pub fn is_definition(&self) -> bool {
        matches!(
            self.kind,
            DeclKind::Class { body: Some(_), .. }
                | DeclKind::Enum { enumerators: Some(_), .. }
                | DeclKind::Value {
                    definition: Some(Definition::Body(_) | Definition::Default | Definition::Delete),
                    ..
                }
        )
    }

    /// Whether it declares a class or enum in its own scope, rather than mentioning one.
    pub fn declares_tag(&self) -> bool {
        match self.kind {
            DeclKind::Class { is_standalone, .. } | DeclKind::Enum { is_standalone, .. } => {
                is_standalone || self.is_definition()
            }
            _ => false,
        }
    }

    /// Whether it is a struct or union whose members are those of the scope around it.
    pub fn is_anonymous_record(&self) -> bool {
        self.name.is_none() && matches!(self.kind, DeclKind::Class { body: Some(_), is_standalone: true, .. })
    }

    pub fn has_initializer(&self) -> bool {
        matches!(self.kind, DeclKind::Value { init: Some(_), .. })
    }

    pub fn members(&self) -> &[DeclId] {
        if let DeclKind::Class { body: Some(body), .. } = &self.kind { &body.members } else { &[] }
    }

    /// Its type, if it is written as a function.
    pub fn function_type<'t>(&self, tree: &'t Tree) -> Option<&'t FunctionType> {
        match self.kind {
            DeclKind::Value { ty, .. } if let TypeKind::Function(function) = &tree[ty].kind => Some(function),
            _ => None,
        }
    }

    pub fn is_constructor(&self, tree: &Tree) -> bool {
        self.identifier().is_some()
            && self.function_type(tree).is_some_and(|function| function.result.is_none())
    }

    pub fn has_attribute(&self, name: Symbol) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }
}
