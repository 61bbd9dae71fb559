//! Calls and their arguments.

use kernc_hir::{self as hir, DeclKind, ExprKind as Syntax, Pos, TypeKind};
use kernc_intern::sym;
use kernc_source::Warning;

use super::{Arguments, Operand, Overloads, UserConversions};
use crate::checker::Checker;
use crate::decls::{class_definition, layout, passes_by_address, signature, trivial_kind};
use crate::init::Init;
use crate::model::*;
use crate::names::{Binding, Want};

impl Checker<'_> {
    pub(super) fn check_callee(&mut self, callee: hir::ExprId) -> Operand {
        match &self.tree[callee].kind {
            Syntax::Name(path) => self.name_or_callee(path, true),
            _ => self.check(callee),
        }
    }

    pub(super) fn check_call(&mut self, callee: hir::ExprId, args: &[hir::ExprId], pos: Pos) -> ExprId {
        match &self.tree[callee].kind {
            Syntax::Name(path)
                if let Some(result) =
                    path.as_plain().and_then(|name| self.check_special_builtin(name, args, pos)) =>
            {
                return result;
            }
            Syntax::Paren(inner) if let Syntax::Paren(_) = self.tree[*inner].kind => {
                return self.check_call(*inner, args, pos);
            }
            Syntax::Paren(inner)
                if let Syntax::Binary(op @ (BinaryOp::DotStar | BinaryOp::ArrowStar), left, right) =
                    self.tree[*inner].kind =>
            {
                let (operands, args) =
                    ([left, right].map(|operand| self.check_unconverted(operand)), self.check_args(args));
                return self.call_through_member_pointer(op, operands, args, pos);
            }
            Syntax::Member { object, arrow, name } if let hir::Name::Destructor(_) = name.last.name => {
                return self.check_destructor_call(*object, *arrow, name);
            }
            _ => {}
        }
        let (is_qualified, callee) = (self.is_qualified_callee(callee), self.check_callee(callee));
        let (is_function, args) = (matches!(callee, Operand::Overloads(_)), self.check_args(args));
        let call = self.call(callee, args, pos);
        if is_qualified && is_function {
            self.bypass_vtable(call);
        }
        if let Some(kernel) = self.called_kernel(call).filter(|_| !self.unevaluated) {
            self.error(
                pos,
                format!("call to global function '{}' not configured", crate::function_name(self.db, kernel)),
            );
        }
        call
    }

    /// The functions that unqualified lookup finds.
    pub(super) fn functions_named(&self, name: kernc_intern::Symbol, pos: Pos) -> Vec<Function> {
        functions_of(self.lookup(name, Want::Any, pos))
    }

    /// Adds what argument-dependent lookup finds.
    pub(super) fn add_by_arguments(
        &self,
        functions: &mut Vec<Function>,
        name: kernc_intern::Symbol,
        args: &[Operand],
    ) {
        let mut found = Vec::new();
        self.lookup_by_arguments(
            name,
            args.iter().filter_map(Operand::as_expr).map(|arg| self.ty(arg)),
            &mut found,
        );
        for function in found.into_iter().map(Function::from) {
            if !functions.contains(&function) {
                functions.push(function);
            }
        }
    }

    pub fn call(&mut self, callee: Operand, args: Vec<Operand>, pos: Pos) -> ExprId {
        let mut callee = match callee {
            Operand::Overloads(set) => return self.call_overloads(*set, args, pos),
            other => self.settle(other),
        };
        if self.ty(callee).as_class().is_some() {
            let mut operands = vec![callee.into()];
            operands.extend(args.iter().cloned());
            if let Some(result) = self.overloaded_operator("()", &mut operands, pos) {
                return result;
            }
            callee = self.settle(operands.swap_remove(0));
        }
        let callee = if self.ty(callee).as_function().is_some() {
            callee
        } else {
            self.convert_class_to_scalar(callee)
        };
        let ty = self.ty(callee);
        match ty.pointee().unwrap_or(ty).as_function() {
            _ if ty.is_block() => self.call_block(callee, args, pos),
            _ if let Some(&TyKind::Block { signature, .. }) = ty.pointee().map(Ty::kind)
                && let Some(function) = signature.as_function() =>
            {
                self.call_block_pointer(callee, function, args, pos)
            }
            Some(function) => self.finish_call(callee, function, None, Vec::new(), args, pos),
            None if ty.has_error() => self.broken(pos),
            None => self.fail(
                pos,
                format!("called object type {} is not a function or function pointer", self.show(ty)),
            ),
        }
    }

    fn call_overloads(&mut self, mut set: Overloads, args: Vec<Operand>, pos: Pos) -> ExprId {
        if self.is_broken(&set.clone().into()) {
            return self.broken(pos);
        }
        if let Some(name) = set.name {
            if self.dialect.is_cxx() {
                self.add_by_arguments(&mut set.functions, name, &args);
            }
            if set.functions.is_empty() {
                return self.call_builtin(name, args, pos);
            }
        }
        // With nothing to choose, a bad argument gets a more exact message from its conversion.
        let only = if self.dialect.is_cxx() { None } else { self.only_function(&set) };
        let call =
            Arguments { object: set.object, explicit: set.explicit.as_deref(), ..Arguments::new(&args, pos) };
        let what =
            |cx: &Self| format!("function for call to '{}'", crate::function_name(cx.db, set.functions[0]));
        match only.or_else(|| self.choose_function(&set.functions, call, what)) {
            Some(function) => {
                self.check_chosen(function, set.route, set.pos);
                self.call_function(function, set.object, args, pos)
            }
            None => self.broken(pos),
        }
    }

    /// Calls the function that overload resolution chose.
    pub fn call_function(
        &mut self,
        function: Function,
        object: Option<ExprId>,
        mut args: Vec<Operand>,
        pos: Pos,
    ) -> ExprId {
        let (mut this, mut callee) = (Vec::new(), None);
        if let Some(class) = self.object_class(function) {
            let Some(object) = object
                .filter(|&object| self.relation(self.ty(object), TyKind::Class(class).into()).is_some())
            else {
                return self.fail(pos, "call to non-static member function without an object argument");
            };
            let whole = self.materialize(object);
            let object = self.base_object(whole, class);
            if trivial_kind(self.db, function).is_some()
                && let Some(source) = args.pop()
            {
                let param =
                    signature(self.db, function).as_function().map_or_else(Ty::error, |ty| ty.params[0]);
                let source = self.initialize(param, Init::Copy(source), pos);
                let source = self.through_reference(source);
                let value = self.derive(source, ExprKind::Load(source), TyKind::Class(class).into());
                return self.place(ExprKind::Assign(object, value), self.ty(object), pos);
            }
            this.push(self.address_of(object));
            callee = Some(self.method_place(function, whole, pos));
        }
        let is_static = this.is_empty();
        let callee = callee.unwrap_or_else(|| self.function_place(function, pos));
        let Some(ty) = self.ty(callee).as_function() else { return self.broken(pos) };
        let result = self.finish_call(callee, ty, Some(function), this, args, pos);
        match object.filter(|&object| is_static && !self.is_implicit_object(object)) {
            Some(object) => {
                let object = self.discard(object);
                self.sequence(object, result)
            }
            None => result,
        }
    }

    /// Whether it is `*this`, which has no effect to keep and is no constant.
    fn is_implicit_object(&self, object: ExprId) -> bool {
        matches!(self.body[object].kind, ExprKind::Deref(this) if matches!(self.body[this].kind, ExprKind::Load(this) if self.this.map(ExprKind::Local).as_ref() == Some(&self.body[this].kind)))
    }

    pub(super) fn finish_call(
        &mut self,
        callee: ExprId,
        ty: &FunctionType,
        function: Option<Function>,
        mut all: Vec<ExprId>,
        args: Vec<Operand>,
        pos: Pos,
    ) -> ExprId {
        let Some(args) = self.convert_args(ty, function, args, pos) else { return self.broken(pos) };
        all.extend(args);
        if ty.result.as_class().is_some()
            && !self.unevaluated
            && !self.require_complete(ty.result, "the result", pos)
        {
            return self.broken(pos);
        }
        let call = self.value(ExprKind::Call { callee, args: all }, ty.result, pos);
        self.through_reference(call)
    }

    /// The arguments as the callee takes them, with the defaults of `function` added.
    pub fn convert_args(
        &mut self,
        ty: &FunctionType,
        function: Option<Function>,
        args: Vec<Operand>,
        pos: Pos,
    ) -> Option<Vec<ExprId>> {
        let (expected, given) = (ty.params.len(), args.len());
        let count_error = |cx: &mut Self, amount: &str| {
            cx.error(
                pos,
                format!("too {amount} arguments to function call, expected {expected}, have {given}"),
            )
        };
        if given > expected && ty.has_prototype && !ty.variadic {
            count_error(self, "many");
            return None;
        }
        let mut converted = Vec::with_capacity(given.max(expected));
        for (index, arg) in args.into_iter().enumerate() {
            converted.push(match ty.params.get(index) {
                Some(&param) => self.pass(param, arg),
                None => self.pass_untyped(arg),
            });
        }
        for (index, &param) in ty.params.iter().enumerate().skip(given) {
            let Some((declaration, default)) =
                function.and_then(|function| self.default_argument(function, index))
            else {
                count_error(self, "few");
                return None;
            };
            if self.is_too_much_to_copy(pos) {
                return None;
            }
            let this = self.this.take();
            converted.push(self.elsewhere(declaration.source, declaration.inner_scope(self.db), |cx| {
                let arg = cx.check(default);
                cx.pass(param, arg)
            }));
            self.this = this;
        }
        Some(converted)
    }

    fn pass(&mut self, param: Ty, arg: Operand) -> ExprId {
        let pos = self.operand_pos(&arg);
        if let Some(member) = self.transparent_member(param, &arg) {
            let parts = vec![Part {
                offset: 0,
                bits: None,
                count: 1,
                value: self.initialize(member, Init::Copy(arg), pos),
            }];
            return self.value(ExprKind::Aggregate { zeroed: true, parts }, param, pos);
        }
        let value = self.initialize(param, Init::Copy(arg), pos);
        if passes_by_address(self.db, param) { self.materialize(value) } else { value }
    }

    /// In C, a parameter that is a `transparent_union` takes what any of its members does.
    fn transparent_member(&mut self, param: Ty, arg: &Operand) -> Option<Ty> {
        let union =
            class_definition(self.db, param.as_class().filter(|_| !self.dialect.is_cxx())?, ()).value?;
        let tree = union.tree(self.db);
        let is_marked = |(id, decl): (hir::DeclId, &hir::Decl)| {
            decl.has_attribute(sym!("transparent_union"))
                && (id == union.decl
                    || matches!(decl.kind, DeclKind::Typedef(ty) if tree[ty].kind == TypeKind::Tag(union.decl)))
        };
        let fields = &layout(self.db, param.as_class().filter(|_| tree.decls.iter().any(is_marked))?).fields;
        let fit = |field: &Field| Some((self.classify(arg, field.ty, UserConversions::None)?.rank, field.ty));
        fields.iter().filter_map(fit).min_by_key(|&(rank, _)| rank).map(|(_, member)| member)
    }

    /// The default argument promotions.
    fn pass_untyped(&mut self, arg: Operand) -> ExprId {
        let expr = self.settle(arg);
        let ty = super::decayed(self.ty(expr));
        if ty.is_void() {
            return self.fail(
                self.pos(expr),
                format!("cannot pass an expression of type {} to a variadic function", self.show(ty)),
            );
        }
        if passes_by_address(self.db, ty) {
            if !self.unevaluated {
                self.warn(
                    Warning::NonTrivialVarargs,
                    self.pos(expr),
                    format!("passing an object of non-trivial type {} to a variadic function", self.show(ty)),
                );
            }
            return self.pass(ty, expr.into());
        }
        let value = self.copy(expr);
        match ty.as_number() {
            Some(Arithmetic::Half | Arithmetic::Float) => self.cast_value(value, self.widest_float().into()),
            _ => self.promote(value),
        }
    }
}

pub(crate) fn functions_of(found: impl IntoIterator<Item = Binding>) -> Vec<Function> {
    found
        .into_iter()
        .filter_map(
            |binding| if let Binding::Function(entity) = binding { Some(entity.into()) } else { None },
        )
        .collect()
}
