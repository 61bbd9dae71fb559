//! What OpenCL C asks of variables and of a kernel's parameters.

use kernc_hir::{self as hir, DeclKind, Specifiers, TypeKind};

use crate::checker::Checker;
use crate::decls::layout;
use crate::items::{View, item_namespace, tree};
use crate::model::*;
use crate::names::{Binding, Want, namespace_bindings};

impl Checker<'_> {
    /// For a variable at program scope, or an `extern` one in a block.
    pub fn check_linked_variable(&mut self, decl: &hir::Decl, ty: Ty) {
        let pos = decl.pos;
        if decl.specifiers.contains(Specifiers::EXTERN) {
            self.reject_block(ty, "an 'extern' variable", pos);
        }
        let init = decl.initializer();
        let problem = match (ty.address_space(), init) {
            _ if !self.dialect.is_opencl() || ty.is_error() => return,
            (_, Some(&hir::Initializer::Copy(value))) if ty.as_opaque().is_some() => {
                if !self.unevaluated(|cx| {
                    cx.attempt(|cx| cx.check_unconverted(value))
                        .is_some_and(|value| cx.ty(value).as_opaque().is_some())
                }) {
                    return;
                }
                "a sampler at program scope must be initialized with an integer constant"
            }
            _ if ty.as_opaque().is_some() => "a sampler at program scope must be initialized",
            (Some(AddressSpace::Constant), _) => return,
            (None | Some(AddressSpace::Global), _) if self.has_feature("program_scope_global_variables") => {
                return;
            }
            _ if self.has_feature("program_scope_global_variables") => {
                "program scope variable must reside in global or constant address space"
            }
            _ => "program scope variable must reside in constant address space",
        };
        self.error(pos, problem);
    }

    pub fn check_opencl_local(&mut self, decl: &hir::Decl, ty: Ty, is_automatic: bool) {
        if decl.specifiers.intersects(Specifiers::AUTO | Specifiers::REGISTER) {
            self.error(
                decl.pos,
                "OpenCL C does not support the 'auto' and 'register' storage class specifiers",
            );
        }
        if is_automatic && matches!(ty.kind(), TyKind::Atomic(_)) && decl.has_initializer() {
            self.error(
                decl.pos,
                "atomic variable can be initialized only in global address space; use 'atomic_init'",
            );
        }
    }

    /// `decl`, which is in `source`, declares a parameter or a field inside one.
    pub(super) fn kernel_param_problem(&self, source: Source, decl: &hir::Decl, ty: Ty) -> Option<String> {
        let is_1_2 = !self.dialect.is_opencl_2();
        let unusable =
            |name: String| Some(format!("{name} cannot be used as the type of a kernel parameter"));
        match *ty.kind() {
            TyKind::Pointer(to) => match to.address_space() {
                Some(AddressSpace::Private | AddressSpace::Generic) => Some(WRONG_SPACE.into()),
                _ => (is_1_2 && to.is_pointer())
                    .then(|| "kernel parameter cannot be declared as a pointer to a pointer".into()),
            },
            TyKind::Number(Arithmetic::Bool)
            | TyKind::Opaque(Opaque::Event | Opaque::DeviceEvent | Opaque::Reservation) => {
                unusable(self.show(ty))
            }
            TyKind::Number(_) => unusable(format!("'{}'", self.pointer_sized_name(source, decl)?)),
            TyKind::Class(class) => {
                layout(self.db, class).fields.iter().find_map(|field| match field.ty.innermost() {
                    inner if inner.is_error() => unusable(self.show(ty)),
                    inner if inner.is_pointer() => {
                        is_1_2.then(|| "struct kernel parameters may not contain pointers".into())
                    }
                    inner => self.kernel_param_problem(
                        field.entity.source,
                        field.entity.decl(self.db),
                        inner.unqualified(),
                    ),
                })
            }
            _ => None,
        }
    }

    /// The typedef behind a declaration whose size differs between devices, so that no host can pass it.
    fn pointer_sized_name(&self, source: Source, decl: &hir::Decl) -> Option<&'static str> {
        let (DeclKind::Value { ty: mut written, .. } | DeclKind::Typedef(mut written)) = decl.kind else {
            return None;
        };
        let tree = tree(self.db, source);
        while let TypeKind::Qualified(inner, _) | TypeKind::Array { element: inner, .. } = tree[written].kind
        {
            written = inner;
        }
        let TypeKind::Named(path) = &tree[written].kind else { return None };
        let name = path.as_plain()?;
        if matches!(name.as_str(), "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t") {
            return Some(name.as_str());
        }
        let namespace = item_namespace(self.db, source.item);
        match *namespace_bindings(self.db, View::At(source.item), namespace, name, Want::Type).first()? {
            Binding::Typedef(typedef) if typedef.source != source => {
                self.pointer_sized_name(typedef.source, typedef.decl(self.db))
            }
            _ => None,
        }
    }
}

const WRONG_SPACE: &str = "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space";
