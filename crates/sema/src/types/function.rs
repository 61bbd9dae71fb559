//! Function types, and the parameters that they declare.

use kernc_hir::{self as hir, DeclKind, Pos, Specifiers, TypeKind};

use super::variable_array::without_lengths;
use crate::checker::Checker;
use crate::model::*;
use crate::names::Binding;

impl Checker<'_> {
    /// `converts_to` is the type in a conversion function's name.
    pub(super) fn function_type(
        &mut self,
        written: &hir::FunctionType,
        converts_to: Option<hir::TypeId>,
        pos: Pos,
    ) -> Ty {
        let resolve_result = |cx: &mut Self| {
            written.result.or(converts_to).map_or_else(Ty::void, |result| cx.resolve_type(result))
        };
        let leading = (!written.is_trailing).then(|| resolve_result(self));
        let (local_count, lengths) = (self.body.locals.len(), self.lengths.pending.len());
        let (params, result) = self.in_block(|cx| {
            let locals = cx.declare_params(written);
            let params: Vec<Ty> =
                locals.iter().map(|&(local, _)| without_lengths(cx.body[local].ty.unqualified())).collect();
            (params, leading.unwrap_or_else(|| resolve_result(cx)))
        });
        self.body.locals.truncate(local_count);
        self.lengths.pending.truncate(lengths);
        if result.is_block() || result.is_array() || result.as_function().is_some() {
            return self.invalid_type(pos, format!("function cannot return type {}", self.show(result)));
        }
        if result.address_space().is_some() {
            self.error(pos, "return type cannot be qualified with address space");
        }
        let result = self.check_opencl_use(result, super::Use::Result, pos);
        // Only a class keeps its qualifiers as a value.
        let keeps_qualifiers =
            self.dialect.is_cxx() && (result.as_class().is_some() || result.is_dependent());
        TyKind::Function(FunctionType {
            result: if keeps_qualifiers { result } else { result.unqualified() },
            params: if written.has_prototype { params } else { Vec::new() },
            variadic: written.variadic,
            has_prototype: written.has_prototype,
            qualifiers: written.qualifiers & CV,
            ref_qualifier: written.ref_qualifier,
            noexcept: false,
            noexcept_param: None,
        })
        .into()
    }

    /// A function type that declares no function, so that `noexcept` is part of it at once.
    pub(super) fn specified_function_type(&mut self, written: &hir::FunctionType, pos: Pos) -> Ty {
        let ty = self.function_type(written, None, pos);
        let hir::Noexcept::If(condition) = written.noexcept else {
            return ty.with_noexcept(written.noexcept == hir::Noexcept::Yes);
        };
        match (self.dependent_value(condition), ty.as_function()) {
            (Some(open), Some(function)) => {
                let noexcept_param = Some(if let Arg::Param(index) = open { index } else { u32::MAX });
                TyKind::Function(FunctionType { noexcept_param, ..function.clone() }).into()
            }
            _ => ty.with_noexcept(self.noexcept_condition(condition)),
        }
    }

    /// A member's trailing result type and its exception specification may use `this`.
    pub fn declare_this_for_signature(&mut self, member: Entity, written: &hir::FunctionType) {
        let class = member
            .scope
            .as_class()
            .filter(|class| class.closure().is_none() && crate::decls::is_method(self.db, member));
        self.this = class.map(|class| {
            self.add_local(None, Ty::from(TyKind::Class(class)).qualified(written.qualifiers).pointer())
        });
    }

    /// Makes a local for each parameter, and binds their names in the current block.
    pub fn declare_params(&mut self, written: &hir::FunctionType) -> Vec<(LocalId, Pos)> {
        let mut all = Vec::new();
        for &id in &written.params {
            let decl = &self.tree[id];
            let is_pack = decl.specifiers.contains(Specifiers::PACK);
            let types = if is_pack {
                self.expand_types(decl.pos, |cx| cx.param_type(decl))
            } else {
                vec![self.param_type(decl)]
            };
            if let [ty] = types[..]
                && ty.is_void()
            {
                // A typedef may spell `(void)`.
                if written.params.len() > 1 || decl.name.is_some() || self.scope.is_instantiated() {
                    self.error(decl.pos, "a parameter may not have type 'void'");
                }
                continue;
            }
            let locals: Vec<_> = types.into_iter().map(|ty| self.add_local(decl.identifier(), ty)).collect();
            all.extend(locals.iter().map(|&local| (local, decl.pos)));
            locals.iter().for_each(|&local| self.note_typedef(local, decl));
            if decl.is_restrict(self.tree) {
                self.body.restricted.extend(&locals);
            }
            if let Some(name) = decl.identifier() {
                if self.names.in_this_block(name).any(|known| !known.is_type()) {
                    self.error(decl.pos, format!("redefinition of parameter '{name}'"));
                }
                self.names.declare(
                    name,
                    if is_pack { Binding::LocalPack(locals) } else { Binding::Local(locals[0]) },
                );
            }
        }
        all
    }

    /// The type of a parameter's variable: an array or a function is a pointer there.
    pub fn param_type(&mut self, decl: &hir::Decl) -> Ty {
        let ty = match decl.kind {
            // The outermost length means nothing, and in C it may be any expression.
            DeclKind::Value { ty, .. }
                if let TypeKind::Array { element, qualifiers, .. } = self.tree[ty].kind =>
            {
                let element = self.resolve_type(element);
                self.pointer_type(element, decl.pos).qualified(qualifiers & CV)
            }
            DeclKind::Value { ty, .. } if decl.function_type(self.tree).is_some() => self.resolve_type(ty),
            _ => self.type_of_decl(decl),
        };
        if !ty.is_array() {
            self.require_half(ty, "a parameter", decl.pos);
        }
        match *ty.kind() {
            TyKind::Array(element, _)
            | TyKind::VariableArray(element, _)
            | TyKind::ParamArray(element, _) => self.pointer_type(element, decl.pos),
            TyKind::Function(_) => self.pointer_type(ty, decl.pos),
            TyKind::Block { .. } => self.reject_block(ty, "a parameter", decl.pos),
            _ if ty.address_space().is_some_and(|space| space != AddressSpace::Private) => {
                self.invalid_type(decl.pos, "parameter may not be qualified with an address space")
            }
            _ => ty,
        }
    }
}
