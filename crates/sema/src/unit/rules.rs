//! What a declaration must satisfy beyond having a type: agreement with the earlier ones, and the
//! restrictions of CUDA and OpenCL C.

use kernc_hir::Specifiers;
use kernc_intern::sym;

use crate::checker::Checker;
use crate::decls::*;
use crate::items::follows;
use crate::model::*;
use crate::names::order::as_friend;
use crate::types::compatible;

impl Checker<'_> {
    pub(super) fn check_redeclaration(&mut self, entity: Entity, declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let ty = declared_type(db, declaration, ()).value;
        let all = &redeclarations(db, entity, ()).value;
        self.check_constexpr_agrees(all, declaration);
        // A friend declaration may be the one that says whether it is a kernel.
        let is_function = self.dialect.is_cuda() && ty.as_function().is_some() && decl.parent.is_none();
        let friend = is_function.then(|| as_friend(db, entity, |_| true)).flatten();
        let friend = friend.filter(|friend| follows(db, entity.source.item, friend.source.item));
        let Some(earlier) = all.iter().copied().take_while(|&other| other != declaration).last().or(friend)
        else {
            return;
        };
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
                (own == Target::Global)
                    != (function_target(db, friend.unwrap_or(entity).into()) == Target::Global)
            })
        {
            format!("a __global__ function cannot overload or redeclare another kind of function '{name}'")
        } else {
            return;
        };
        self.error(decl.pos, problem);
        self.note(earlier.site(db), "previous declaration is here");
    }

    /// `all` are the declarations of one entity.
    pub(super) fn check_constexpr_agrees(&mut self, all: &[Entity], declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let is_constexpr = |entity: Entity| entity.decl(db).specifiers.contains(Specifiers::CONSTEXPR);
        if let Some(&first) = all.first().filter(|first| first.source.item.is_user())
            && all.contains(&declaration)
            && decl.function_type(self.tree).is_some()
            && is_constexpr(first) != is_constexpr(declaration)
        {
            self.error(
                decl.pos,
                format!("the declarations of '{}' differ in 'constexpr'", declaration.display(db)),
            );
            self.note(first.site(db), "previous declaration is here");
        }
    }

    pub(super) fn check_function_rules(&mut self, function: Function, declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let Some(ty) = declared_type(db, declaration, ()).value.as_function() else { return };
        let is_opencl = self.dialect.is_opencl();
        if is_opencl
            && ty.variadic
            && !decl
                .identifier()
                .is_some_and(|name| name == sym!("printf") || name.as_str().starts_with("__"))
        {
            self.error(decl.pos, "invalid prototype, variadic arguments are not allowed in OpenCL");
        }
        if function_target(db, function) != Target::Global
            && !validate_attributes(db, declaration, ()).value.is_kernel
        {
            return;
        }
        let result = if ty.result.has_auto() { function_info(db, function).ty.result } else { ty.result };
        let problem = match () {
            _ if !result.is_void() && !result.is_dependent() && !result.is_error() => {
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
            if let Some(problem) = self.kernel_param_problem(self.source, &self.tree[id], param) {
                self.error(self.tree[id].pos, problem);
            }
        }
    }

    pub(super) fn check_variable_rules(&mut self, declaration: Entity) {
        let decl = declaration.decl(self.db);
        let ty = self.check_opencl_use(
            declared_type(self.db, declaration, ()).value,
            crate::types::Use::Static,
            decl.pos,
        );
        self.check_linked_variable(decl, ty);
        if decl.specifiers.contains(Specifiers::REGISTER) {
            self.unsupported(decl.pos, "a global register variable is");
        }
    }
}
