//! The working state of one query.
//!
//! There is no state shared between queries: each makes a [`Checker`] for one declaration or
//! body, and asks other queries for the rest. A template is instantiated by checking its syntax
//! again with its parameters bound; a pattern, by binding them to placeholders.

use std::cell::Cell;

use kernc_hir::{self as hir, DeclId, Pos, Tree};
use kernc_source::{Db, Dialect, Side, Warning};
use rustc_hash::FxHashMap;

use crate::expr::OpenBlock;
use crate::items;
use crate::limits::{Deeper, is_limit_passed};
use crate::model::*;
use crate::names::LocalNames;
use crate::names::access::Rights;
use crate::names::order::Vantage;
use crate::stmt::Jumps;
use crate::templates::Expansion;
use crate::types::Lengths;

const MAX_NOTES: usize = 10;

/// A query's result, and what was wrong on the way to it. Whoever uses the value takes over the errors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Checked<T> {
    pub value: T,
    pub problems: Vec<Problem>,
}

impl Problem {
    pub(crate) fn error(site: Site, message: impl Into<String>) -> Self {
        Self { warning: None, is_fatal: false, site, message: message.into(), notes: Vec::new() }
    }

    pub(crate) fn fatal(site: Site, message: impl Into<String>) -> Self {
        Self { is_fatal: true, ..Self::error(site, message) }
    }

    pub(crate) fn warning(warning: Warning, site: Site, message: impl Into<String>) -> Self {
        Self { warning: Some(warning), ..Self::error(site, message) }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.warning.is_none()
    }

    pub(crate) fn add_note(&mut self, site: Site, message: impl FnOnce() -> String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push((site, message()));
        }
    }
}

pub(crate) fn cycle_problem(db: &dyn Db, entity: Entity) -> Problem {
    let name = entity.decl(db).identifier().map_or("this declaration".into(), |name| format!("'{name}'"));
    Problem::error(entity.site(db), format!("{name} is incomplete here: its definition depends on itself"))
}

/// What a query about an entity gives when it needs its own result.
pub(crate) fn cyclic<T: Default>(db: &dyn Db, _: salsa::Id, entity: Entity, _: ()) -> Checked<T> {
    db.generations().end_current();
    Checked { value: T::default(), problems: vec![cycle_problem(db, entity)] }
}

/// The function whose body is being checked.
#[derive(Clone, Copy)]
pub(crate) struct CurrentFunction {
    pub function: Function,
    pub declared_result: Ty,
    /// With `auto` replaced, once a `return` has decided it.
    pub result: Ty,
    pub is_kernel: bool,
}

pub(crate) struct Checker<'db> {
    _depth: Deeper,
    pub db: &'db dyn Db,
    pub dialect: Dialect,
    pub source: Source,
    pub tree: &'db Tree,
    pub scope: Scope,
    /// Whether template parameters in `scope` stand for placeholders.
    pub in_pattern: bool,
    pub names: LocalNames,
    pub expansion: Option<Expansion>,
    /// Expressions are built here, also those that are only looked at and dropped again.
    pub body: Body,
    pub function: Option<CurrentFunction>,
    /// The local that holds `this`.
    pub this: Option<LocalId>,
    pub target: Target,
    pub side: Side,
    /// Whether this is the operand of `sizeof` or its kin.
    pub unevaluated: bool,
    /// Whether the call being resolved is a launch, which device code may make too.
    pub is_launching: bool,

    pub rights: Rights,
    pub vantage: Cell<Vantage>,
    /// How many calls of `attempt` are open, whose errors nobody will read.
    pub attempts: u32,
    pub local_constants: FxHashMap<LocalId, Literal>,
    pub static_constants: FxHashMap<Variable, Literal>,
    /// The enumerators so far of the enum that is being defined.
    pub enumerators: FxHashMap<(Entity, DeclId), (i128, Ty)>,
    /// Only a static object can be made larger than its type.
    pub may_fill_flexible_array: bool,
    /// The base that is being initialized, which may be abstract.
    pub constructed_base: Option<Entity>,
    pub jumps: Jumps,
    pub lengths: Lengths,
    pub open_blocks: Vec<OpenBlock>,
    /// The fields whose default initializers are being checked.
    pub open_initializers: Vec<Entity>,
    /// The `__block` variables.
    pub shared_with_blocks: Vec<LocalId>,
    /// The locals that stand for captures and structured bindings.
    pub aliases: FxHashMap<LocalId, Alias>,
    /// The parameters of each lambda so far.
    pub lambdas: Vec<&'static [Ty]>,
    /// Where a class template's bare name stands for `auto`.
    pub placeholder: Option<Pos>,
    /// For the editor: calls that are not checked again, each with the type whose `declval` stands for it.
    pub known_calls: FxHashMap<(Source, hir::ExprId), Ty>,
}

/// How much of a body existed at some time.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub exprs: usize,
    uses: usize,
    deferred: usize,
}

pub(crate) fn has_placeholders(db: &dyn Db, scope: Scope) -> bool {
    scope.ancestors().any(|scope| match &*scope {
        ScopeData::Template { params, .. } => params.iter().any(|(_, arg)| arg.is_dependent()),
        ScopeData::Class(class) => class.is_template(db),
        _ => false,
    })
}

impl<'db> Checker<'db> {
    pub fn new(db: &'db dyn Db, source: Source, scope: Scope) -> Self {
        let dialect = source.item.options().dialect;
        let (tree, in_pattern) = (items::tree(db, source), has_placeholders(db, scope));
        // Whatever is learned from broken syntax is suspect, so it carries an error along.
        let syntax_error =
            tree.errors.first().map(|(pos, message)| Problem::error(Site { source, pos: *pos }, message));
        Self {
            _depth: Deeper::new(),
            db,
            dialect,
            source,
            tree,
            scope,
            in_pattern,
            names: LocalNames::default(),
            expansion: None,
            body: Body { problems: syntax_error.into_iter().collect(), ..Body::default() },
            function: None,
            this: None,
            target: if dialect.is_opencl() { Target::Device } else { Target::Host },
            side: if dialect.is_opencl() { Side::Device } else { Side::Host },
            unevaluated: false,
            is_launching: false,

            rights: Rights::Scope,
            vantage: Cell::new(Vantage::End),
            attempts: 0,
            local_constants: FxHashMap::default(),
            static_constants: FxHashMap::default(),
            enumerators: FxHashMap::default(),
            may_fill_flexible_array: false,
            constructed_base: None,
            jumps: Jumps::default(),
            lengths: Lengths::default(),
            open_blocks: Vec::new(),
            open_initializers: Vec::new(),
            shared_with_blocks: Vec::new(),
            aliases: FxHashMap::default(),
            lambdas: Vec::new(),
            placeholder: None,
            known_calls: FxHashMap::default(),
        }
    }

    /// For what is written in an entity's declaration.
    pub fn of(db: &'db dyn Db, entity: Entity) -> Self {
        let mut cx = Self::new(db, entity.source, entity.inner_scope(db));
        (cx.rights, cx.vantage) = (Rights::of(db, entity), Cell::new(Vantage::Of(entity)));
        cx
    }

    pub fn finish<T>(mut self, value: T) -> Checked<T> {
        self.report_passed_limit();
        Checked { value, problems: std::mem::take(&mut self.body.problems) }
    }

    /// Checks syntax from elsewhere, such as a default argument, into this body.
    pub fn elsewhere<T>(&mut self, source: Source, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            self.source,
            self.tree,
            self.scope,
            self.in_pattern,
            self.expansion.take(),
            self.function.take(),
        );
        let names = std::mem::take(&mut self.names);
        (self.source, self.tree, self.scope) = (source, items::tree(self.db, source), scope);
        self.in_pattern = has_placeholders(self.db, scope);
        let result = self.deeper(|cx| cx.with_rights(Rights::Scope, check));
        (self.source, self.tree, self.scope, self.in_pattern, self.expansion, self.function) = outer;
        self.names = names;
        result
    }

    pub fn site(&self, pos: Pos) -> Site {
        Site { source: self.source, pos }
    }

    pub fn error(&mut self, pos: Pos, message: impl Into<String>) {
        self.body.problems.push(Problem::error(self.site(pos), message));
    }

    pub fn warn(&mut self, warning: Warning, pos: Pos, message: impl Into<String>) {
        if self.source.item.is_user() {
            self.body.problems.push(Problem::warning(warning, self.site(pos), message));
        }
    }

    /// Adds a note to the last problem.
    pub fn note(&mut self, site: Site, message: impl Into<String>) {
        if let Some(problem) = self.body.problems.last_mut() {
            problem.add_note(site, || message.into());
        }
    }

    pub fn unsupported(&mut self, pos: Pos, what: &str) {
        self.error(pos, format!("{what} not supported yet"));
    }

    /// The value of a query about `entity`, which is needed at `pos`.
    pub fn take<T>(&mut self, checked: &'db Checked<T>, entity: Entity, pos: Pos) -> &'db T {
        self.adopt(&checked.problems, entity, pos);
        &checked.value
    }

    pub fn adopt(&mut self, problems: &[Problem], entity: Entity, pos: Pos) {
        // One error is enough to fail here; the user's own declarations report all of theirs.
        let Some(problem) = problems.iter().find(|problem| problem.is_error()) else { return };
        let mut problem = problem.clone();
        // Each level of a recursion that has failed would name a longer type.
        let is_level = || is_limit_passed() && self.scope.is_instantiated();
        if self.attempts == 0 && !is_level() && (entity.is_instantiated() || !entity.source.item.is_user()) {
            problem.add_note(self.site(pos), || format!("'{}' is required here", entity.display(self.db)));
        }
        self.body.problems.push(problem);
    }

    pub fn problem_count(&self) -> usize {
        self.body.problems.len()
    }

    pub fn has_failed_since(&self, count: usize) -> bool {
        self.body.problems[count..].iter().any(Problem::is_error)
    }

    /// Runs `check`, and turns its errors into `None`: substitution failure is not an error.
    pub fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let count = self.problem_count();
        self.attempts += 1;

        let result = check(self);

        self.attempts -= 1;
        let failed = self.has_failed_since(count);
        self.body.problems.truncate(count);
        (!failed).then_some(result)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            exprs: self.body.exprs.len(),
            uses: self.body.uses.len(),
            deferred: self.body.deferred_problems.len(),
        }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.body.exprs.truncate(mark.exprs);
        self.body.uses.truncate(mark.uses);
        self.body.deferred_problems.truncate(mark.deferred);
    }

    /// Runs `look`, and drops the expressions that it built.
    pub fn without_code<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = look(self);
        self.rewind(mark);
        result
    }

    pub fn unevaluated<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.unevaluated, true);
        let result = self.without_code(look);
        self.unevaluated = outer;
        result
    }

    pub fn add(&mut self, kind: ExprKind, ty: Ty, category: Category, pos: Pos) -> ExprId {
        if category == Category::Value {
            self.check_available_value(ty, pos);
        }
        self.body.exprs.push(Expr { kind, ty, category, site: self.site(pos) });
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    pub fn value(&mut self, kind: ExprKind, ty: impl Into<Ty>, pos: Pos) -> ExprId {
        self.add(kind, ty.into(), Category::Value, pos)
    }

    pub fn place(&mut self, kind: ExprKind, ty: Ty, pos: Pos) -> ExprId {
        self.add(kind, ty, Category::LValue, pos)
    }

    /// An expression whose fault has been reported.
    pub fn broken(&mut self, pos: Pos) -> ExprId {
        self.place(ExprKind::Error, Ty::error(), pos)
    }

    pub fn fail(&mut self, pos: Pos, message: impl Into<String>) -> ExprId {
        self.error(pos, message);
        self.broken(pos)
    }

    pub fn fail_unsupported(&mut self, pos: Pos, what: &str) -> ExprId {
        self.unsupported(pos, what);
        self.broken(pos)
    }

    pub fn ty(&self, expr: ExprId) -> Ty {
        self.body[expr].ty
    }

    /// The expression's position, if it is in the syntax that is being checked.
    pub fn pos(&self, expr: ExprId) -> Pos {
        let site = self.body[expr].site;
        if site.source == self.source { site.pos } else { 0 }
    }

    pub fn add_local(&mut self, name: Option<kernc_intern::Symbol>, ty: Ty) -> LocalId {
        // The alignment is set once the type is known to be complete.
        self.body.locals.push(Local { name, ty, align: 1, destructor: None });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    /// A type in quotes, for a message.
    pub fn show(&self, ty: Ty) -> String {
        format!("'{}'", ty.display(self.db))
    }
}
