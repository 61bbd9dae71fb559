//! Inside a lambda: what the names from around it refer to.

use kernc_hir::Pos;

use super::closure_functions;
use crate::checker::Checker;
use crate::decls::{FieldPlace, layout};
use crate::expr::Overloads;
use crate::model::*;
use crate::names::Binding;

impl Checker<'_> {
    /// The start of a call operator. Each capture becomes a reference to its field, so that the body,
    /// and any lambda in it, finds only ordinary locals.
    pub fn enter_lambda(&mut self, class: Entity, closure: Closure, pos: Pos, out: &mut Vec<Stmt>) {
        let Some(own) = self.this.take() else { return };
        self.static_constants.extend(closure.statics.iter().copied());
        closure.directives.iter().for_each(|&namespace| self.names.add_directive(namespace));
        let mut captured_names: Vec<(_, Binding)> = Vec::new();
        for (captured, &field) in closure.captures.iter().zip(&layout(self.db, class).fields) {
            let object = self.pointed_to(own, pos);
            let place = self.field_place(object, FieldPlace { field, offset: field.offset });
            let place = self.through_reference(place);
            let Some(name) = captured.name else {
                let address = self.address_of(place);
                let this = self.add_object(None, self.ty(address), pos);
                out.push(Stmt::Local(this, Some(address)));
                self.this = Some(this);
                continue;
            };
            let local = self.add_alias(name, place, captured.alias, out);
            match captured_names.last_mut() {
                Some((last, Binding::LocalPack(locals))) if *last == name => locals.push(local),
                _ if captured.is_pack => captured_names.push((name, Binding::LocalPack(vec![local]))),
                _ => captured_names.push((name, Binding::Local(local))),
            }
        }
        let is_uncaptured = |(name, _): &&(_, Binding)| captured_names.iter().all(|(other, _)| other != name);
        for (name, binding) in closure.names.iter().filter(is_uncaptured).chain(&captured_names) {
            self.names.declare_around(*name, binding.clone());
        }
    }

    /// A local that is another name for `place`.
    pub fn add_alias(
        &mut self,
        name: kernc_intern::Symbol,
        place: ExprId,
        alias: Alias,
        out: &mut Vec<Stmt>,
    ) -> LocalId {
        let ty = self.ty(place).reference(false);
        let local = self.add_object(Some(name), ty, self.pos(place));
        out.push(Stmt::Local(local, Some(self.derive(place, ExprKind::AddressOf(place), ty))));
        self.aliases.insert(local, alias);
        local
    }

    /// A variable of an enclosing function that was not captured.
    pub fn outer_variable(&mut self, alias: Alias, name: &str, pos: Pos) -> ExprId {
        match alias.constant {
            Some(constant) => self.place(ExprKind::Literal(constant), alias.declared, pos),
            None if self.unevaluated => self.place(ExprKind::Error, alias.declared, pos),
            None => self.fail(
                pos,
                format!("variable '{name}' cannot be implicitly captured in a lambda with no capture-default specified"),
            ),
        }
    }

    /// The body of the function that a lambda converts to: it calls the call operator.
    pub fn invoker_body(&mut self, invoker: Entity, class: Entity, out: &mut Vec<Stmt>) {
        let (db, decl) = (self.db, invoker.decl(self.db));
        let pos = decl.pos;
        self.declare_own_params(decl);
        let object = self.value(ExprKind::Uninitialized, TyKind::Class(class), pos);
        let object = self.materialize(object);
        let mut args = vec![self.address_of(object)];
        for param in self.body.params.clone() {
            args.push(self.forward(param, self.jumps.by_address.contains(&param), pos));
        }
        let operator = closure_functions(db, class)[0].with_args(invoker.args.clone());
        let result =
            self.deduced_signature(operator.into()).as_function().map_or_else(Ty::error, |ty| ty.result);
        if let Some(own) = &mut self.function {
            own.result = result;
        }
        let callee = self.method_place(operator.into(), object, pos);
        let call = self.value(ExprKind::Call { callee, args }, result.unqualified(), pos);
        out.push(if result.is_void() { Stmt::Expr(call) } else { Stmt::Return(Some(call)) });
    }

    /// A lambda without captures as the address of `invoker`.
    pub fn invoker_address(&mut self, closure: ExprId, invoker: Function) -> ExprId {
        let set = Overloads { is_address: true, ..Overloads::new(Vec::new(), self.pos(closure)) };
        let (closure, address) = (self.discard(closure), self.function_named(invoker, &set));
        self.sequence(closure, address)
    }
}
