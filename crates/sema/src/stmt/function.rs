//! The query for a whole body.

use kernc_hir::{self as hir, DeclKind, Definition};
use kernc_source::{Db, Side};

use crate::checker::{Checker, CurrentFunction, cycle_problem};
use crate::decls::*;
use crate::items::{body_source, tokens, tree};
use crate::model::*;
use crate::unit::INVALID_DECLARATION;

/// The checked body of a defined function, on a side that it has one on.
pub fn body(db: &dyn Db, function: Function, side: Side) -> &Body {
    if let FunctionData::Block(owner, _) | FunctionData::BlockKernel(owner) = *function {
        return body(db, owner, side);
    }
    if let FunctionData::Entry(target, entry) = *function
        && shares_body(db, target, entry)
    {
        return body(db, target, side);
    }
    // One check serves both sides, unless it met something that differs between them.
    if side == Side::Device && function_target(db, function) == Target::HostDevice {
        let on_host = check_body(db, function, Side::Host);
        if !on_host.depends_on_side {
            return on_host;
        }
    }
    check_body(db, function, side)
}

fn cyclic_body(db: &dyn Db, _: salsa::Id, function: Function, _: Side) -> Body {
    db.generations().end_current();
    Body { problems: vec![cycle_problem(db, function.entity())], ..Body::default() }
}

#[salsa::tracked(cycle_result = cyclic_body)]
fn check_body(db: &dyn Db, function: Function, side: Side) -> Body {
    let _span = tracing::info_span!("check").entered();
    let entity = function.entity();
    let definition = match *function {
        FunctionData::Declared(_) => function_definition(db, entity, ()),
        FunctionData::Implicit(class, _) | FunctionData::Inherited(class, _) => {
            class_definition(db, class, ()).value
        }
        FunctionData::Initializer(_) => variable_definition(db, entity, ()).value,
        FunctionData::Entry(target, _) if let FunctionData::Implicit(class, _) = *target => {
            class_definition(db, class, ()).value
        }
        FunctionData::Finalizer(_) | FunctionData::Entry(..) => Some(entity),
        FunctionData::Block(..) | FunctionData::BlockKernel(_) => None,
    };
    let Some(definition) = definition else { return Body::default() };
    let written = match (*function, &definition.decl(db).kind) {
        (FunctionData::Declared(_), DeclKind::Value { definition: Some(Definition::Body(written)), .. }) => {
            Some(written)
        }
        _ => None,
    };
    let mut cx = Checker::of(db, definition);
    let ty = signature(db, function);
    let is_kernel =
        matches!(*function, FunctionData::Declared(_)) && function_attributes(db, entity, ()).value.is_kernel;
    let result = ty.as_function().map_or_else(Ty::error, |ty| ty.result);
    cx.function = Some(CurrentFunction { function, declared_result: result, result, is_kernel });
    (cx.target, cx.side) = (function_target(db, function), side);
    cx.body.statements = cx.scoped(|cx, out| match (*function, written) {
        (FunctionData::Initializer(_), _) => out.extend(cx.initializer_body(entity)),
        (FunctionData::Finalizer(variable), _) => cx.finalizer_body(variable, out),

        (FunctionData::Entry(target, entry), _) => cx.entry_body(target, entry, definition.decl(db).pos, out),
        (FunctionData::Inherited(_, constructor), _) => {
            cx.inherited_body(function, constructor, definition.decl(db).pos, out)
        }
        (_, Some(written)) => cx.written_body(function, definition, written, out),
        (FunctionData::Declared(_), None)
            if let Some(class) = entity.scope.as_class().filter(|it| it.closure().is_some()) =>
        {
            cx.invoker_body(entity, class, out)
        }
        (_, None) => cx.synthesized_body(function, definition.decl(db).pos, out),
    });
    written.into_iter().for_each(|written| cx.lint(definition, written));
    cx.report_passed_limit();
    cx.finish_body(definition)
}

impl Checker<'_> {
    /// Makes `this` the first parameter, if the function has it.
    pub(super) fn declare_this(&mut self, function: Function, pos: hir::Pos) {
        let class = match *function {
            FunctionData::Implicit(class, _) | FunctionData::Inherited(class, _) => Some(class),
            _ => function.entity().scope.as_class().filter(|_| is_method(self.db, function.entity())),
        };
        let qualifiers =
            signature(self.db, function).as_function().map_or(Qualifiers::empty(), |ty| ty.qualifiers);
        self.this = class.map(|class| {
            self.add_object(None, Ty::from(TyKind::Class(class)).qualified(qualifiers).pointer(), pos)
        });
        self.body.params.extend(self.this);
    }

    pub fn declare_own_params(&mut self, decl: &hir::Decl) {
        for (param, pos) in
            decl.function_type(self.tree).map(|ty| self.declare_params(ty)).unwrap_or_default()
        {
            let ty = self.body[param].ty;
            let is_by_address = self.require_complete(ty, "parameter", pos)
                && passes_by_address(self.db, ty)
                && self.target != Target::Global;
            self.jumps.by_address.extend(is_by_address.then_some(param));
            let ty = if is_by_address { ty.reference(false) } else { ty };
            self.body.locals[param.0 as usize] =
                Local { ty, align: align_of(self.db, ty), ..self.body[param].clone() };
            self.body.params.push(param);
        }
    }

    fn written_body(
        &mut self,
        function: Function,
        definition: Entity,
        written: &hir::Body,
        out: &mut Vec<Stmt>,
    ) {
        let (db, decl) = (self.db, definition.decl(self.db));
        self.take(declared_type(db, definition, ()), definition, decl.pos);
        self.take(function_attributes(db, function.entity(), ()), definition, decl.pos);
        self.declare_this(function, decl.pos);
        if let Some((class, closure)) =
            definition.scope.as_class().and_then(|class| Some((class, class.closure()?)))
        {
            self.enter_lambda(class, closure, decl.pos, out);
        }
        self.declare_own_params(decl);
        out.extend(self.evaluate_lengths(0).into_iter().map(Stmt::Expr));
        if let Some(own) = self.function.filter(|own| own.result.as_class().is_some()) {
            self.require_complete(own.result, "the result", decl.pos);
        }

        let source = body_source(db, self.site(written.pos));
        let is_separate = source != self.source;
        (self.source, self.tree) = (source, tree(db, source));
        self.scope = Scope::intern(ScopeData::Block { parent: self.scope, function });
        let Some(written) = (if is_separate { self.tree.body.as_ref() } else { Some(written) }) else {
            return;
        };
        self.body.is_exact = tokens(db, source).iter().any(|token| token.is_exact);
        for (pos, message) in self.tree.errors.iter().filter(|_| is_separate) {
            self.error(*pos, message);
        }
        let class = function.entity().scope.as_class();
        match (function_naming(db, function).name, class) {
            (Name::Constructor, Some(class)) => {
                self.with_function_try(written.block, out, |cx, block, out| {
                    cx.mark_position(written.pos, true, out);
                    cx.initialize_members(class, &written.member_inits, written.pos, out);
                    cx.statements_of(block, out);
                })
            }
            _ if !written.member_inits.is_empty() => {
                self.error(written.pos, "only constructors take base initializers")
            }
            (Name::Destructor, Some(class)) => {
                self.with_function_try(written.block, out, |cx, block, out| {
                    cx.start_destructor(class, written.pos, out);
                    cx.statements_of(block, out);
                })
            }
            _ => self.statements_of(written.block, out),
        }
    }

    fn finalizer_body(&mut self, variable: Variable, out: &mut Vec<Stmt>) {
        let (ty, pos) = (variable_info(self.db, variable).ty, 0);
        let ignored = self.add_object(None, Ty::void().pointer(), pos);
        self.body.params.push(ignored);
        let place = self.place(ExprKind::Variable(variable), ty, pos);
        out.extend(self.destroy(place).map(Stmt::Expr));
    }

    fn finish_body(mut self, definition: Entity) -> Body {
        self.check_gotos();
        self.find_undoing_destructors();
        if let Some(own) = self.function.filter(|own| own.declared_result.has_auto()) {
            self.body.deduced_result = Some(if own.result.has_auto() { Ty::void() } else { own.result });
        }
        let variable = |expr: &Expr| {
            if let ExprKind::Variable(variable) = expr.kind { Some((variable, expr.site)) } else { None }
        };
        for (variable, site) in self.body.exprs.iter().filter_map(variable).collect::<Vec<_>>() {
            // An initializer may name its own variable, whose value it is too early to ask for.
            if self.function.is_none_or(|own| *own.function != FunctionData::Initializer(variable)) {
                self.check_variable_side(variable, site);
            }
            self.body.uses.push((Addressable::Variable(variable), site));
        }
        for expr in &self.body.exprs {
            if let ExprKind::Literal(literal) = expr.kind
                && !literal.pointers.is_empty()
            {
                self.body.uses.push((Addressable::Literal(literal), expr.site));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        self.body.uses.retain(|&(used, _)| seen.insert(used));
        // Whatever the reason, broken code must never reach the lowering unreported.
        let broken = self
            .body
            .exprs
            .iter()
            .find(|expr| expr.kind == ExprKind::Error || expr.ty.is_error())
            .map(|expr| expr.site);
        let broken = broken.or_else(|| {
            self.body.locals.iter().any(|local| local.ty.is_error()).then(|| definition.site(self.db))
        });
        if let Some(site) = broken.filter(|_| !self.has_failed_since(0)) {
            self.body.problems.push(Problem::error(site, INVALID_DECLARATION));
        }
        std::mem::take(&mut self.body)
    }
}
