//! What a declaration must satisfy beyond having a type: agreement with the earlier ones, and the
//! restrictions of CUDA and OpenCL C.

use kernc_hir::Specifiers;
use kernc_intern::sym;

use crate::checker::Checker;
use crate::decls::*;
use crate::model::*;
use crate::types::compatible;

impl Checker<'_> {
    pub(super) fn check_redeclaration(&mut self, entity: Entity, declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let ty = declared_type(db, declaration, ()).value;
        let all = &redeclarations(db, entity, ()).value;
        let Some(&earlier) = all.iter().take_while(|&&other| other != declaration).last() else { return };
        let before = declared_type(db, earlier, ()).value;
        let name = declaration.display(db);
        let problem = if ty.has_auto() || before.has_auto() || ty.has_error() || before.has_error() {
            return;
        } else if !compatible(db, ty, before, self.dialect.is_cxx()) {
            format!("conflicting types for '{name}': {} vs {}", self.show(ty), self.show(before))
        } else if decl.parent.is_some() && earlier.decl(db).parent.is_some() {
            format!("class member '{name}' cannot be redeclared")
        } else if ty.as_function().is_some()
            && declared_target(db, declaration).is_some_and(|own| {
                (own == Target::Global) != (function_target(db, entity.into()) == Target::Global)
            })
        {
            format!("a __global__ function cannot overload or redeclare another kind of function '{name}'")
        } else {
            return;
        };
        self.error(decl.pos, problem);
        self.note(earlier.site(db), "previous declaration is here");
    }

    pub(super) fn check_function_rules(&mut self, function: Function, declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let Some(ty) = declared_type(db, declaration, ()).value.as_function() else { return };
        let is_opencl = self.dialect.is_opencl();
        if is_opencl && ty.variadic && decl.identifier() != Some(sym!("printf")) {
            self.error(decl.pos, "invalid prototype, variadic arguments are not allowed in OpenCL");
        }
        if function_target(db, function) != Target::Global
            && !validate_attributes(db, declaration, ()).value.is_kernel
        {
            return;
        }
        let problem = match () {
            _ if !ty.result.is_void() && !ty.result.is_dependent() && !ty.result.is_error() => {
                Some("a kernel must have void return type")
            }
            _ if is_method(db, declaration) && decl.parent.is_some() => {
                Some("a kernel must be a free function or a static member function")
            }
            _ if ty.variadic => Some("a kernel cannot be variadic"),
            _ if is_opencl && decl.specifiers.contains(Specifiers::STATIC) => {
                Some("kernel functions cannot be declared static")
            }
            _ if is_opencl && decl.identifier() == Some(sym!("main")) => {
                Some("a kernel cannot be called 'main'")
            }
            _ => None,
        };
        problem.into_iter().for_each(|problem| self.error(decl.pos, problem));
        let written = decl.function_type(self.tree).map_or(&[][..], |function| &function.params);
        for (&param, &id) in ty.params.iter().zip(written).filter(|_| is_opencl) {
            if let Some(problem) = self.kernel_param_problem(param) {
                self.error(self.tree[id].pos, problem);
            }
        }
    }

    fn kernel_param_problem(&self, ty: Ty) -> Option<String> {
        let is_1_2 = !self.dialect.is_opencl_2();
        match *ty.kind() {
            TyKind::Pointer(to) if matches!(to.address_space(), Some(AddressSpace::Private | AddressSpace::Generic)) => {
                Some("pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space".into())
            }
            TyKind::Pointer(to) if is_1_2 && to.is_pointer() => Some("kernel parameter cannot be declared as a pointer to a pointer".into()),
            TyKind::Number(Arithmetic::Bool) | TyKind::Opaque(Opaque::Event | Opaque::DeviceEvent | Opaque::Reservation) => Some(format!("{} cannot be used as the type of a kernel parameter", self.show(ty))),
            TyKind::Class(class) => layout(self.db, class).fields.iter().find_map(|field| match field.ty.innermost() {
                inner if inner.is_pointer() && is_1_2 => Some("struct kernel parameters may not contain pointers".into()),
                inner => self.kernel_param_problem(inner.unqualified()).filter(|_| !inner.is_pointer()),
            }),
            _ => None,
        }
    }

    pub(super) fn check_variable_rules(&mut self, declaration: Entity) {
        let (ty, pos) = (declared_type(self.db, declaration, ()).value, declaration.decl(self.db).pos);
        if declaration.decl(self.db).specifiers.contains(Specifiers::EXTERN) {
            self.reject_block(ty, "an 'extern' variable", pos);
        }
        let ty = self.restrict_use(ty, crate::types::Use::Static, pos);
        let is_initialized =
            matches!(declaration.decl(self.db).kind, kernc_hir::DeclKind::Value { init: Some(_), .. });
        match ty.address_space() {
            _ if !self.dialect.is_opencl() || ty.is_error() => {}
            _ if ty.as_opaque().is_some() && is_initialized => {}
            _ if ty.as_opaque().is_some() => {
                self.error(pos, "a sampler at program scope must be initialized")
            }
            Some(AddressSpace::Constant) => {}
            None | Some(AddressSpace::Global) if self.dialect.is_opencl_2() => {}
            _ if self.dialect.is_opencl_2() => {
                self.error(pos, "program scope variable must reside in global or constant address space")
            }
            _ => self.error(pos, "program scope variable must reside in constant address space"),
        }
    }
}
