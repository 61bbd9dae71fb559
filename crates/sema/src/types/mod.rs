//! From written types to canonical ones.

mod categories;
mod extensions;
mod function;
mod opencl;
mod properties;
mod traits;
mod transform;
mod variable_array;

use kernc_hir::{
    self as hir, Basic, DeclId, DeclKind, ExprKind as Syntax, Pos, Specifiers, TemplateArg, TypeKind,
};
pub(crate) use opencl::{Use, opencl_type};
pub use properties::arithmetic;
pub(crate) use properties::{compatible, integer_of_size, promote_number, rank, to_unsigned};
pub(crate) use variable_array::Lengths;

use crate::checker::Checker;
use crate::decls::declared_type;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

fn basic(written: Basic) -> Ty {
    macro_rules! same_names {
        ($($name:ident)*) => {
            match written {
                Basic::Void => Ty::void(),
                $(Basic::$name => Arithmetic::$name.into(),)*
            }
        };
    }
    same_names!(Bool Char SChar UChar Short UShort Int UInt Long ULong LongLong ULongLong Int128 UInt128 WChar Char16 Char32 Half Float Double LongDouble)
}

impl Checker<'_> {
    /// The type of a variable, function, field, parameter or typedef, with its attributes applied.
    pub fn type_of_decl(&mut self, decl: &hir::Decl) -> Ty {
        let (DeclKind::Value { ty: written, .. }
        | DeclKind::Typedef(written)
        | DeclKind::DeductionGuide(written)) = decl.kind
        else {
            return Ty::error();
        };
        let ty = match (&self.tree[written].kind, decl.name.as_ref().map(|path| path.last.name)) {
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
            TypeKind::Basic(written) => return self.basic_type(*written, *pos),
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

    fn basic_type(&mut self, written: Basic, pos: Pos) -> Ty {
        match written {
            Basic::LongDouble | Basic::Int128 | Basic::UInt128 if self.dialect.is_opencl() => {
                self.invalid_type(pos, format!("{} is not supported in OpenCL C", self.show(basic(written))))
            }
            // OpenCL C has one signed type of each size, which is what its builtins take.
            Basic::SChar if self.dialect.is_opencl() => Arithmetic::Char.into(),
            Basic::LongLong if self.dialect.is_opencl() => Arithmetic::Long.into(),
            Basic::ULongLong if self.dialect.is_opencl() => Arithmetic::ULong.into(),
            _ => self.available_type(basic(written), pos),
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
        let to = self.restrict_use(to, Use::Pointee, pos);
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
        let element = self.restrict_use(element, Use::Element, pos);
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

    fn type_of_expr(&mut self, id: hir::ExprId, is_decltype: bool) -> Ty {
        if let Some(arg) = self.dependent_value(id) {
            let spelling = format!("decltype({})", arg.display(self.db));
            let is_name = matches!(self.tree[id].kind, Syntax::Name(_) | Syntax::Member { .. });
            return TyKind::Dependent(Formula::new(
                &spelling,
                Some(Form::Decltype { operand: arg, is_name }),
            ))
            .into();
        }
        self.unevaluated(|cx| {
            let expr = cx.check_unconverted(id);
            if is_decltype { cx.decltype(id, expr) } else { cx.ty(expr) }
        })
    }

    /// What `decltype` gives for `written`, which has been checked as `expr`.
    pub fn decltype(&mut self, written: hir::ExprId, expr: ExprId) -> Ty {
        if let Syntax::Name(path) = &self.tree[written].kind {
            let variable_array = Some(self.ty(expr)).filter(|ty| ty.is_variable_array());
            if let Some(declared) = variable_array.or_else(|| self.declared_name_type(path)) {
                return declared;
            }
        }
        let Expr { ty, category, ref kind, .. } = self.body[expr];
        match (&self.tree[written].kind, kind) {
            // A reference is named as the place that it refers to.
            (Syntax::Name(_) | Syntax::Member { .. }, &ExprKind::Deref(reference))
                if self.ty(reference).is_reference() =>
            {
                self.ty(reference)
            }
            (Syntax::Member { name, .. }, &ExprKind::Field { of, .. }) => {
                self.declared_member_type(self.ty(of), name).unwrap_or(ty)
            }
            (Syntax::Name(name), &ExprKind::Field { of, .. }) => {
                self.declared_member_type(self.ty(of), name).unwrap_or(ty)
            }
            (Syntax::Name(_) | Syntax::Member { .. }, _) => ty,
            _ if category == Category::Value => ty,
            _ => ty.reference(category == Category::XValue),
        }
    }

    /// For the names that are not simply a place of their declared type.
    fn declared_name_type(&mut self, path: &hir::Path) -> Option<Ty> {
        let Resolved::Found(found) = self.attempt(|cx| cx.resolve_path(path, Want::Any))? else {
            return None;
        };
        match *found.first()? {
            Binding::Local(local) => Some(self.declared_local_type(local)),
            Binding::Variable(variable) => {
                let DeclKind::Value { init: Some(hir::Initializer::Copy(init)), .. } =
                    variable.decl(self.db).kind
                else {
                    return None;
                };
                let Syntax::BoundPart { object, index, count } = variable.tree(self.db)[init].kind else {
                    return None;
                };
                let part = |cx: &mut Self| cx.unevaluated(|cx| cx.static_part(object, index, count, 0));
                self.elsewhere(variable.source, variable.scope, part).map(|(_, declared)| declared)
            }
            Binding::Outer(alias) => Some(alias.declared),
            Binding::Part(object, field) => {
                let ty = declared_type(self.db, field, ()).value;
                Some(ty.qualified(self.body[object].ty.without_reference().qualifiers()))
            }
            _ => None,
        }
    }

    pub fn declared_local_type(&self, local: LocalId) -> Ty {
        match self.aliases.get(&local) {
            Some(alias) => alias.declared,
            None if self.jumps.by_address.contains(&local) => self.body[local].ty.without_reference(),
            None => self.body[local].ty,
        }
    }

    fn declared_member_type(&mut self, object: Ty, name: &hir::Path) -> Option<Ty> {
        let hir::Name::Identifier(name) = name.last.name else { return None };
        match crate::names::member_bindings(self.db, object.as_class()?, name, Want::Any).first()? {
            Binding::Field(field) => Some(declared_type(self.db, *field, ()).value),
            _ => None,
        }
    }

    fn apply_type_attributes(&mut self, mut ty: Ty, attributes: &[hir::Attribute]) -> Ty {
        for attribute in attributes {
            let changed = match attribute.name.as_str() {
                _ if ty.is_error() => break,
                "ext_vector_type" => self.vector_of(ty, attribute),
                "read_only" | "write_only" | "read_write" => opencl::with_access(ty, attribute),
                "mode" => self.with_mode(ty, attribute),
                "address_space" => {
                    self.invalid_type(attribute.pos, "the 'address_space' attribute is not supported yet")
                }
                "vector_size" => {
                    self.invalid_type(attribute.pos, "the 'vector_size' attribute is not supported yet")
                }
                _ => continue,
            };
            ty = changed.qualified(ty.qualifiers());
        }
        ty
    }

    fn vector_of(&mut self, element: Ty, attribute: &hir::Attribute) -> Ty {
        let Some(lanes) = self.int_argument(attribute, 0) else { return Ty::error() };
        match element.as_number() {
            _ if !self.dialect.is_opencl() => {
                self.invalid_type(attribute.pos, "vector types are not supported yet outside OpenCL C")
            }
            None | Some(Arithmetic::Bool) => self
                .invalid_type(attribute.pos, format!("invalid vector element type {}", self.show(element))),
            Some(number) if matches!(lanes, 2 | 3 | 4 | 8 | 16) => TyKind::Vector(number, lanes as u8).into(),
            Some(_) => self.invalid_type(attribute.pos, "a vector has 2, 3, 4, 8 or 16 elements"),
        }
    }

    fn with_mode(&mut self, ty: Ty, attribute: &hir::Attribute) -> Ty {
        let mode = match attribute.args.first() {
            Some(&TemplateArg::Expr(expr)) if let Syntax::Name(path) = &self.tree[expr].kind => {
                self.spell(&path.last)
            }
            _ => String::new(),
        };
        let size = match mode.trim_matches('_') {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" => 8,
            "TI" => 16,
            _ => 0,
        };
        match ty.as_number().filter(|number| !number.is_float() && size != 0) {
            Some(number) => integer_of_size(size, number.is_signed()).into(),
            None => {
                self.invalid_type(attribute.pos, format!("the machine mode '{mode}' is not supported yet"))
            }
        }
    }
}
