//! Declarations in blocks.

use kernc_hir::{self as hir, DeclId, DeclKind, Specifiers};

use kernc_intern::sym;

use crate::checker::Checker;
use crate::decls::{Subject, declared_storage, first_declaration, storage_alignment};
use crate::expr::{Operand, decayed};
use crate::init::Init;
use crate::model::*;
use crate::names::Binding;
use crate::types::Use;

impl Checker<'_> {
    pub fn local_decl(&mut self, id: DeclId, out: &mut Vec<Stmt>) {
        let decl = &self.tree[id];
        match &decl.kind {
            DeclKind::Value { .. } => self.local_variable(id, None, out),
            DeclKind::Typedef(_) => {
                let ty = self.evaluating_lengths(out, |cx| cx.type_of_decl(decl));
                let is_plain = self.attributes(decl, Subject::TYPEDEF).aligned.is_none();
                let binding = if is_plain {
                    Binding::Type(ty)
                } else {
                    Binding::Typedef(Entity::new(self.scope, self.source, id))
                };
                self.declare(decl, binding);
            }
            DeclKind::Class { .. } if decl.is_anonymous_record() => self.anonymous_union(id, out),
            DeclKind::Class { .. } | DeclKind::Enum { .. } => {
                let ty = self.tag_type(id);
                self.check_tag_definition(ty, Entity::new(self.scope, self.source, id));
                if let Some(class) = ty.as_class() {
                    let defined = decl.members().iter().filter(|&&member| {
                        matches!(
                            self.tree[member].kind,
                            DeclKind::Value { definition: Some(hir::Definition::Body(_)), .. }
                        )
                    });
                    self.body.nested.extend(defined.map(|&member| {
                        Function::from(Entity::new(Scope::of_class(class), self.source, member))
                    }));
                }
            }
            DeclKind::Using | DeclKind::NamespaceAlias(_) | DeclKind::UsingDirective => {
                for binding in self.import(decl) {
                    match (binding, decl.identifier()) {
                        (Binding::Namespace(namespace), _) if decl.kind == DeclKind::UsingDirective => {
                            self.names.add_directive(namespace)
                        }
                        (binding, Some(name)) => self.names.declare(name, binding),
                        _ => {}
                    }
                }
            }
            DeclKind::StaticAssert { .. } => self.check_assertion(decl),
            _ => self.error(decl.pos, "this declaration is not allowed in a block"),
        }
    }

    /// The type that a declaration states, and code for the lengths of its variable length arrays.
    fn evaluating_lengths(&mut self, out: &mut Vec<Stmt>, resolve: impl FnOnce(&mut Self) -> Ty) -> Ty {
        let lengths = self.lengths.pending.len();
        let ty = resolve(self);
        out.extend(self.evaluate_lengths(lengths).into_iter().map(Stmt::Expr));
        ty
    }

    /// Binds a declaration's name in the current block.
    pub fn declare(&mut self, decl: &hir::Decl, binding: Binding) {
        let Some(name) = decl.identifier() else { return };
        let conflicts = |known: &Binding| match (known, &binding) {
            (Binding::Tag(_), _)
            | (Binding::Function(_), Binding::Function(_))
            | (Binding::Variable(_), Binding::Variable(_)) => false,
            (known, new) => known != new,
        };
        if self.names.in_this_block(name).any(conflicts) {
            self.error(decl.pos, format!("redefinition of '{name}'"));
        }
        self.names.declare(name, binding);
    }

    /// What `auto` or `decltype(auto)` in `declared` makes of an initializer.
    pub(super) fn deduced_type(&mut self, declared: Ty, written: Option<hir::ExprId>, init: ExprId) -> Ty {
        match (declared.kind(), written) {
            (TyKind::Auto { decltype: true }, Some(written)) => self.decltype(written, init),
            _ => self.deduce_auto(declared, init),
        }
    }

    /// The same for any form of initializer. `written` is its expression, if it has the form `= x`.
    pub fn deduce_from_init(
        &mut self,
        declared: Ty,
        init: &mut Init,
        written: Option<hir::ExprId>,
        pos: hir::Pos,
    ) -> Ty {
        let only = match init {
            Init::Copy(Operand::List(list)) => {
                let types: Vec<_> = list
                    .elements
                    .iter()
                    .map(|it| it.value.as_expr().map(|expr| decayed(self.ty(expr))))
                    .collect();
                let element = types
                    .first()
                    .copied()
                    .flatten()
                    .filter(|&first| types.iter().all(|&ty| ty == Some(first)));
                let class = element
                    .and_then(|ty| self.library_class(sym!("initializer_list"), vec![Arg::Type(ty)], pos));
                let Some(class) = class else {
                    return self.invalid_type(pos, "cannot deduce a 'std::initializer_list' from this list");
                };
                return self.without_code(|cx| {
                    let list = cx.value(ExprKind::Uninitialized, TyKind::Class(class), pos);
                    cx.deduce_auto(declared, list)
                });
            }
            Init::Copy(only) => only,
            Init::Direct(args) if args.len() == 1 => &mut args[0],
            Init::Braces(Operand::List(list)) if list.elements.len() == 1 => &mut list.elements[0].value,
            _ => {
                return self
                    .invalid_type(pos, "a variable with deduced type 'auto' requires one initializer");
            }
        };
        let expr = self.settle(only.clone());
        *only = expr.into();
        self.deduced_type(declared, written, expr)
    }

    /// Checks a variable's initializer, or takes the one that is `given`. Returns its full type too.
    pub(super) fn variable_init(
        &mut self,
        decl: &hir::Decl,
        mut ty: Ty,
        given: Option<Init>,
    ) -> (Ty, ExprId) {
        let written = decl.initializer();
        let mut init =
            given.or_else(|| written.map(|written| self.check_init(written))).unwrap_or(Init::Default);
        if decl.specifiers.contains(Specifiers::DECOMPOSED)
            && let Some(copy) = self.copied_array(ty, &init, decl.pos)
        {
            return copy;
        }
        if ty.has_auto()
            && let DeclKind::Value { ty: stated, .. } = decl.kind
        {
            let copied =
                if let Some(&hir::Initializer::Copy(copied)) = written { Some(copied) } else { None };
            ty = match self.deduce_class(stated, &init, decl.pos) {
                Some(class) => class.qualified(ty.qualifiers()),
                None => self.deduce_from_init(ty, &mut init, copied, decl.pos),
            };
        }
        if matches!(init, Init::Default) && !self.require_complete(ty, "variable", decl.pos) {
            return (Ty::error(), self.broken(decl.pos));
        }
        if matches!(init, Init::Default)
            && decl.specifiers.contains(Specifiers::CONSTEXPR)
            && ty.as_class().is_none()
        {
            self.error(decl.pos, "a constexpr variable must be initialized");
        }
        if matches!(init, Init::Default) && ty.is_block() {
            return (
                Ty::error(),
                self.fail(decl.pos, "invalid block variable declaration - must be initialized"),
            );
        }
        let value = self.initialize(ty, init, decl.pos);
        self.extend_temporaries(value);
        (if ty.is_array() || ty.is_block() { self.ty(value).qualified(ty.qualifiers()) } else { ty }, value)
    }

    /// A variable that a statement needs for itself.
    pub fn hidden_variable(&mut self, declared: Ty, init: ExprId, out: &mut Vec<Stmt>) -> LocalId {
        let (ty, pos) = (self.deduce_auto(declared, init), self.pos(init));
        let value = self.initialize(ty, Init::Copy(init.into()), pos);
        self.extend_temporaries(value);
        let local = self.add_object(None, ty, pos);
        out.push(Stmt::Local(local, Some(value)));
        local
    }

    pub fn local_variable(&mut self, id: DeclId, given: Option<Init>, out: &mut Vec<Stmt>) {
        let decl = &self.tree[id];
        let ty = self.evaluating_lengths(out, |cx| cx.type_of_variable(decl));
        let entity = Entity::new(self.scope, self.source, id);
        if ty.as_function().is_some() {
            return self.declare(decl, Binding::Function(entity));
        }
        let is_private = ty.address_space().is_none_or(|space| space == AddressSpace::Private)
            && !decl.specifiers.intersects(Specifiers::STATIC | Specifiers::EXTERN);
        let ty = self.check_opencl_use(ty, if is_private { Use::Automatic } else { Use::Static }, decl.pos);
        let storage = declared_storage(decl, || self.automatic(ty), self.dialect);
        if decl.specifiers.contains(Specifiers::EXTERN) && storage != Storage::DynamicShared {
            self.check_linked_variable(decl, ty);
            if decl.has_initializer() {
                self.error(
                    decl.pos,
                    "declaration of block scope identifier with linkage cannot have an initializer",
                );
            }
            return self.declare(decl, Binding::Variable(first_declaration(self.db, entity)));
        }
        if self.dialect.is_opencl() {
            self.check_opencl_local(decl, ty, is_private);
        }
        let attributes = self.attributes(decl, Subject::VARIABLE);
        let requested = attributes.aligned.unwrap_or(1);
        let is_automatic = match self.automatic(ty).address_space() {
            Some(space) => space == AddressSpace::Private,
            None => storage == Storage::Host || ty.is_error(),
        };
        if !is_automatic || decl.specifiers.contains(Specifiers::STATIC) {
            return self.local_static(id, ty, storage, &attributes, out);
        }

        if ty.is_variable_array() {
            let variable = self.local_variable_array(decl, ty, requested, out);
            return self.defer_cleanup(decl, variable, out);
        }
        let local = self.add_local(decl.identifier(), ty);
        self.note_typedef(local, decl);
        self.shared_with_blocks.extend(attributes.is_shared_with_blocks.then_some(local));
        self.declare(decl, Binding::Local(local));
        let mark = self.mark();
        let (ty, mut value) = self.variable_init(decl, ty, given);
        let align = self.declared_alignment(decl, ty).max(requested);
        self.complete_local(local, ty, storage_alignment(self.db, ty, align), decl.pos);
        if self.body[local].destructor.is_some() {
            self.jumps.guarded.push(local);
        }
        let is_constexpr = decl.specifiers.contains(Specifiers::CONSTEXPR);
        if !ty.has_error() && !ty.is_volatile() && (is_constexpr || (ty.is_const() && !ty.is_aggregate())) {
            let is_usable_in_constants = is_constexpr || self.integer(ty).is_some();
            match if is_usable_in_constants { self.constant(value, None) } else { self.folded(value) } {
                Ok(constant) => {
                    self.local_constants.insert(local, constant);
                    // What has been computed is not computed again, by functions that this side may lack.
                    if self.dialect.is_cxx()
                        && constant.pointers.is_empty()
                        && self.body[local].destructor.is_none()
                        && !ty.is_reference()
                        && !ty.is_block()
                    {
                        self.rewind(mark);
                        let stored = self.place(ExprKind::Literal(constant), ty, decl.pos);
                        value = if ty.is_aggregate() {
                            self.derive(stored, ExprKind::Load(stored), ty.unqualified())
                        } else {
                            self.load(stored)
                        };
                    }
                }
                Err(reason) if is_constexpr => self.not_constant(
                    decl.pos,
                    "constexpr variable must be initialized by a constant expression",
                    reason,
                ),
                Err(_) => {}
            }
        }
        out.push(Stmt::Local(
            local,
            Some(value).filter(|&value| self.body[value].kind != ExprKind::Uninitialized),
        ));
        self.defer_cleanup(decl, local, out);
    }

    /// For the `cleanup` attribute, whose function gets the variable's address at the end of its scope.
    fn defer_cleanup(&mut self, decl: &hir::Decl, local: LocalId, out: &mut Vec<Stmt>) {
        let is_cleanup = |attribute: &&hir::Attribute| {
            attribute.name == kernc_intern::sym!("cleanup") && attribute.args.len() == 1
        };
        let Some(function) =
            decl.attributes.iter().find(is_cleanup).and_then(|it| self.function_argument(it))
        else {
            return;
        };
        let variable = self.automatic_variable(&Binding::Local(local), decl.pos);
        let address = self.address_of(variable);
        let call = self.call_function(function.into(), None, vec![address.into()], decl.pos);
        out.push(Stmt::Defer { action: self.discard(call), only_on_throw: false });
        self.jumps.guarded.push(local);
    }

    pub fn check_assertion(&mut self, decl: &hir::Decl) {
        let DeclKind::StaticAssert { condition, message } = decl.kind else { return };
        let holds = self.unevaluated(|cx| {
            let condition = cx.check_condition(condition);
            cx.int_value(condition, "static assertion expression is not an integral constant expression")
        });
        if holds == Some(0) {
            let text = message.and_then(|message| self.string_text(message)).map(|text| format!(": {text}"));
            self.error(decl.pos, format!("static assertion failed{}", text.unwrap_or_default()));
        }
    }
}
