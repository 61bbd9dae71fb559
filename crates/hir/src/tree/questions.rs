//! Questions that declarations, types and expressions answer from their syntax alone.

use kernc_intern::Symbol;

use super::*;

impl Decl {
    /// Whether its own declarator says `restrict`, as that of a pointer or of an array parameter may.
    pub fn is_restrict(&self, tree: &Tree) -> bool {
        let DeclKind::Value { ty, .. } = self.kind else { return false };
        matches!(
            tree[ty].kind,
            TypeKind::Qualified(_, qualifiers) | TypeKind::Array { qualifiers, .. }
                if qualifiers.contains(Qualifiers::RESTRICT)
        )
    }

    pub fn last_name(&self) -> Option<Name> {
        self.name.as_ref().map(|path| path.last.name)
    }

    /// The last part of its name, if that is an identifier or an operator.
    pub fn identifier(&self) -> Option<Symbol> {
        if let Name::Identifier(name) = self.last_name()? { Some(name) } else { None }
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

    pub fn initializer(&self) -> Option<&Initializer> {
        if let DeclKind::Value { init, .. } = &self.kind { init.as_ref() } else { None }
    }

    pub fn has_initializer(&self) -> bool {
        self.initializer().is_some()
    }

    /// Of a function: its body, or what stands in for that.
    pub fn definition(&self) -> Option<&Definition> {
        if let DeclKind::Value { definition, .. } = &self.kind { definition.as_ref() } else { None }
    }

    /// Whether it is a member that is not `static`: of a value, that each object has its own.
    pub fn is_instance_member(&self) -> bool {
        self.parent.is_some() && !self.specifiers.contains(Specifiers::STATIC)
    }

    pub fn members(&self) -> &[DeclId] {
        if let DeclKind::Class { body: Some(body), .. } = &self.kind { &body.members } else { &[] }
    }

    /// Its type, if it is written as a function.
    pub fn function_type<'t>(&self, tree: &'t Tree) -> Option<&'t FunctionType> {
        match self.kind {
            DeclKind::Value { ty, .. } | DeclKind::DeductionGuide(ty)
                if let TypeKind::Function(function) = &tree[ty].kind =>
            {
                Some(function)
            }
            _ => None,
        }
    }

    pub fn is_constructor(&self, tree: &Tree) -> bool {
        self.identifier().is_some()
            && self.function_type(tree).is_some_and(|function| function.result.is_none())
    }

    pub fn is_destructor(&self) -> bool {
        matches!(self.last_name(), Some(Name::Destructor(_)))
    }

    pub fn is_conversion(&self) -> bool {
        matches!(self.last_name(), Some(Name::Conversion(_)))
    }

    /// Whether it has this name. All conversion functions count as namesakes, which spares resolving their types.
    pub fn is_called(&self, name: Option<Name>) -> bool {
        match name {
            Some(Name::Conversion(_)) => self.is_conversion(),
            _ => name.is_some() && self.last_name() == name,
        }
    }

    pub fn has_attribute(&self, name: Symbol) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }
}

impl ClassKey {
    pub fn keyword(self) -> &'static str {
        match self {
            ClassKey::Struct => "struct",
            ClassKey::Class => "class",
            ClassKey::Union => "union",
        }
    }
}

impl TypeKind {
    /// The type that a declarator or a qualifier has made this one from.
    pub fn derived_from(&self) -> Option<TypeId> {
        match *self {
            TypeKind::Qualified(inner, _)
            | TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::MemberPointer { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => Some(inner),
            TypeKind::Function(ref function) => function.result,
            _ => None,
        }
    }
}

impl Initializer {
    pub fn exprs(&self) -> &[ExprId] {
        match self {
            Initializer::Copy(only) | Initializer::Braces(only) => std::slice::from_ref(only),
            Initializer::Parens(all) => all,
        }
    }
}

impl ExprKind {
    /// The expressions directly in it that may be evaluated.
    pub fn evaluated_operands(&self) -> Vec<ExprId> {
        use ExprKind::*;
        match *self {
            Paren(only)
            | Unary(_, only)
            | Member { object: only, .. }
            | Cast(_, _, only)
            | CompoundLiteral(_, only)
            | Pack(only)
            | Typeid(TemplateArg::Expr(only))
            | Throw(Some(only))
            | Delete { operand: only, .. } => vec![only],
            Binary(_, left, right) | Assign(_, left, right) | Index(left, right) => vec![left, right],
            Conditional { condition, then, otherwise } => {
                [condition].into_iter().chain(then).chain([otherwise]).collect()
            }
            Call { callee, ref args } => [&[callee], &args[..]].concat(),
            Launch { kernel, ref configuration, ref args } => [&[kernel], &configuration[..], args].concat(),
            Construct(_, ref init) => init.exprs().to_vec(),
            List(ref elements) => elements.iter().map(|element| element.value).collect(),
            Fold { left, right, .. } | AssignmentFold { left, right, .. } => {
                left.into_iter().chain(right).collect()
            }
            New { ref placement, ref init, .. } => {
                [&placement[..], init.as_ref().map_or(&[][..], Initializer::exprs)].concat()
            }
            Generic { ref cases, .. } => cases.iter().map(|&(_, value)| value).collect(),
            TypeBuiltin(_, ref args) => args
                .iter()
                .filter_map(|&arg| if let TemplateArg::Expr(expr) = arg { Some(expr) } else { None })
                .collect(),
            _ => Vec::new(),
        }
    }
}
