//! From written types to canonical ones.

mod attributes;
mod categories;
mod decltype;
mod extensions;
mod function;
mod opencl;
mod properties;
mod traits;
mod transform;
mod variable_array;

use kernc_hir::{self as hir, DeclId, DeclKind, Pos, Specifiers, TypeKind};
pub(crate) use opencl::{Use, opencl_type};
pub use properties::arithmetic;
pub(crate) use properties::{compatible, integer_of_size, promote_number, rank, to_unsigned};
pub(crate) use variable_array::Lengths;

use crate::checker::Checker;
use crate::model::*;
use crate::names::{Resolved, Want};

impl Checker<'_> {
    /// The type of a variable, function, field, parameter or typedef, with its attributes applied.
    pub fn type_of_decl(&mut self, decl: &hir::Decl) -> Ty {
        let (DeclKind::Value { ty: written, .. }
        | DeclKind::Typedef(written)
        | DeclKind::DeductionGuide(written)) = decl.kind
        else {
            return Ty::error();
        };
        let ty = match (&self.tree[written].kind, decl.last_name()) {
            (TypeKind::Function(function), Some(hir::Name::Conversion(to))) => {
                self.function_type(function, Some(to), decl.pos)
            }
            (TypeKind::Function(function), _) if !matches!(decl.kind, DeclKind::Typedef(_)) => {
                self.function_type(function, None, decl.pos)
            }
            _ => self.resolve_type(written),
        };
        let ty = self.apply_type_attributes(ty, &decl.attributes);
        if decl.specifiers.contains(Specifiers::CONSTEXPR) { ty.qualified(Qualifiers::CONST) } else { ty }
    }

    /// The same, where a class template's arguments may be left to the initializer.
    pub fn type_of_variable(&mut self, decl: &hir::Decl) -> Ty {
        match decl.kind {
            DeclKind::Value { ty, .. }
                if decl.parent.is_none() || decl.specifiers.contains(Specifiers::STATIC) =>
            {
                self.with_class_placeholder(ty, |cx| cx.type_of_decl(decl))
            }
            _ => self.type_of_decl(decl),
        }
    }

    /// One type, or each of a pack expansion.
    pub fn resolve_types(&mut self, id: hir::TypeId) -> Vec<Ty> {
        match self.tree[id].kind {
            TypeKind::Pack(pattern) => self.expand_types(self.tree[id].pos, |cx| cx.resolve_type(pattern)),
            _ => vec![self.resolve_type(id)],
        }
    }

    pub fn resolve_type(&mut self, id: hir::TypeId) -> Ty {
        let hir::Type { kind, pos } = &self.tree[id];
        let what = match kind {
            TypeKind::Error => return Ty::error(),
            TypeKind::Void => return Ty::void(),
            TypeKind::Number(written) => return self.number_type(*written, *pos),
            TypeKind::Named(path) => {
                let ty = self.path_type(path);
                return self.available_type(ty, *pos);
            }
            TypeKind::Tag(decl) => return self.tag_type(*decl),
            TypeKind::Auto => return TyKind::Auto { decltype: false }.into(),
            TypeKind::DecltypeAuto => return TyKind::Auto { decltype: true }.into(),
            TypeKind::Decltype(expr) => return self.type_of_expr(*expr, true),
            TypeKind::Typeof(expr) => return self.type_of_expr(*expr, false),
            TypeKind::Transform(name, inner) => return self.transformed(*name, *inner),
            TypeKind::Qualified(inner, qualifiers) => {
                let inner = self.resolve_type(*inner);
                return self.qualify(inner, *qualifiers, *pos);
            }
            TypeKind::Attributed(inner, attributes) => {
                let inner = self.resolve_type(*inner);
                return self.apply_type_attributes(inner, attributes);
            }
            TypeKind::Pointer(to) => {
                let to = self.resolve_type(*to);
                return self.pointer_type(to, *pos);
            }
            TypeKind::Reference { to, rvalue } => {
                let to = self.resolve_type(*to);
                return if to.is_void() || to.as_function().is_some_and(FunctionType::is_qualified) {
                    self.invalid_type(*pos, format!("cannot form a reference to {}", self.show(to)))
                } else {
                    to.reference(*rvalue)
                };
            }
            TypeKind::Array { element, size, .. } => return self.array_type(*element, *size, *pos),
            TypeKind::Function(function) => return self.specified_function_type(function, *pos),
            TypeKind::Pack(_) => return self.invalid_type(*pos, "a pack expansion is not allowed here"),
            TypeKind::Complex(part) => {
                let part = self.resolve_type(*part);
                return self.complex_type(part, *pos);
            }
            TypeKind::Atomic(_) => "'_Atomic' types are",
            TypeKind::MemberPointer { class, to } => {
                let (class, to) = (self.resolve_type(*class), self.resolve_type(*to));
                return self.member_pointer_type(class, to, *pos);
            }
            TypeKind::BlockPointer(signature) => {
                let signature = self.resolve_type(*signature);
                return self.block_type(signature, *pos);
            }
            TypeKind::Pipe(packet) => return self.pipe_type(*packet, *pos),
        };
        self.unsupported(*pos, what);
        Ty::error()
    }

    pub fn invalid_type(&mut self, pos: Pos, message: impl Into<String>) -> Ty {
        self.error(pos, message);
        Ty::error()
    }

    fn number_type(&mut self, written: Arithmetic, pos: Pos) -> Ty {
        match written {
            Arithmetic::LongDouble | Arithmetic::Int128 | Arithmetic::UInt128 if self.dialect.is_opencl() => {
                self.invalid_type(pos, format!("{} is not supported in OpenCL C", self.show(written.into())))
            }
            // OpenCL C has one signed type of each size, which is what its builtins take.
            Arithmetic::SChar if self.dialect.is_opencl() => Arithmetic::Char.into(),
            Arithmetic::LongLong if self.dialect.is_opencl() => Arithmetic::Long.into(),
            Arithmetic::ULongLong if self.dialect.is_opencl() => Arithmetic::ULong.into(),
            _ => self.available_type(written.into(), pos),
        }
    }

    fn qualify(&mut self, ty: Ty, qualifiers: Qualifiers, pos: Pos) -> Ty {
        // `restrict` is read from a parameter's syntax, and is no part of a type's identity.
        let all = ty.qualifiers() | (qualifiers - Qualifiers::RESTRICT);
        if (all & ANY_SPACE).bits().count_ones() > 1 {
            return self.invalid_type(pos, "multiple address spaces specified for type");
        }
        if all.contains(Qualifiers::GENERIC) && !self.has_feature("generic_address_space") {
            return self.invalid_type(
                pos,
                "the 'generic' address space requires OpenCL C 2.0, and __opencl_c_generic_address_space",
            );
        }
        ty.with_qualifiers(all)
    }

    /// A pointer as it is written, to which OpenCL C adds the default address space.
    pub fn pointer_type(&mut self, to: Ty, pos: Pos) -> Ty {
        let to = self.check_opencl_use(to, Use::Pointee, pos);
        match to.kind() {
            TyKind::Error => to,
            TyKind::Block { .. } => self.reject_block(to, "the target of a pointer", pos),
            TyKind::Reference { .. } => self
                .invalid_type(pos, format!("cannot form a pointer to the reference type {}", self.show(to))),
            TyKind::Function(function) if function.is_qualified() => self.invalid_type(
                pos,
                format!("cannot form a pointer to the qualified function type {}", self.show(to)),
            ),
            TyKind::Function(_) if self.dialect.is_opencl() => {
                self.invalid_type(pos, "pointers to functions are not allowed")
            }
            _ if to.address_space().is_some() => to.pointer(),
            _ => to.qualified(self.default_space()).pointer(),
        }
    }

    fn array_type(&mut self, element: hir::TypeId, size: Option<hir::ExprId>, pos: Pos) -> Ty {
        let element = self.resolve_type(element);
        let element = self.reject_block(element, "an array element", pos);
        let element = self.check_opencl_use(element, Use::Element, pos);
        match element.kind() {
            TyKind::Error => return element,
            TyKind::Void | TyKind::Reference { .. } | TyKind::Function(_) | TyKind::Array(_, None) => {
                return self
                    .invalid_type(pos, format!("array has invalid element type {}", self.show(element)));
            }
            _ => {}
        }
        let Some(size) = size else { return TyKind::Array(element, None).into() };
        match self.dependent_value(size) {
            Some(Arg::Param(index)) => return TyKind::ParamArray(element, index).into(),
            Some(arg) => {
                let spelling = format!("{}[{}]", element.display(self.db), arg.display(self.db));
                return TyKind::Dependent(Formula::new(&spelling, Some(Form::Array(element, arg)))).into();
            }
            None => {}
        }
        let pos = self.tree[size].pos;
        let not_constant = match self.dialect.is_opencl() {
            true => "variable length arrays are not supported in OpenCL",
            false => "array size is not a constant expression",
        };
        let length = match self.allows_variable_length() {
            true => match self.attempt(|cx| cx.constant_int_or(size, not_constant)) {
                Some(length) if !element.is_variable_array() => length,
                _ => return self.variable_array(element, size),
            },
            false => self.constant_int_or(size, not_constant),
        };
        match length.map(u64::try_from) {
            Some(Ok(length)) => TyKind::Array(element, Some(length)).into(),
            Some(Err(_)) => self.invalid_type(pos, "array size is negative"),
            None => Ty::error(),
        }
    }

    /// The class or enum that `decl` defines or mentions.
    pub fn tag_type(&mut self, id: DeclId) -> Ty {
        let decl = &self.tree[id];
        let is_class = matches!(decl.kind, DeclKind::Class { .. });
        if self.function.is_some() && self.source.body.is_some() {
            self.declare_local_tag(id);
        }
        if let Some(path) = &decl.name {
            let resolved = self.resolve_path(path, Want::Tag);
            let is_undeclared = matches!(&resolved, Resolved::Found(found) if found.is_empty());
            if !is_undeclared {
                let ty = self.named_type(resolved, &path.last);
                if matches!(ty.kind(), TyKind::Class(_) | TyKind::Enum(_))
                    && ty.as_class().is_some() != is_class
                {
                    let name = self.spell(&path.last);
                    return self.invalid_type(
                        decl.pos,
                        format!("use of '{name}' with tag type that does not match previous declaration"),
                    );
                }
                return ty;
            }
            if path.as_plain().is_none() {
                self.undeclared(path);
                return Ty::error();
            }
        }
        // In C a struct is no scope.
        let is_scope = |scope: &Scope| match **scope {
            ScopeData::Class(_) => self.dialect.is_cxx(),
            ScopeData::Template { .. } => false,
            _ => true,
        };
        let entity =
            Entity::new(self.scope.ancestors().find(is_scope).unwrap_or(self.scope), self.source, id);
        if is_class { TyKind::Class(entity).into() } else { TyKind::Enum(entity).into() }
    }
}
