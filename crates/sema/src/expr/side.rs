//! CUDA's sides: which functions and variables code may use, and which overload it prefers.

use kernc_hir::Pos;
use kernc_source::Side;

use crate::checker::Checker;
use crate::decls::{
    declared_target, explain_obstacle, first_declaration, function_target, initial_value, same_function,
    storage, synthesized_kind, variable_type,
};
use crate::model::*;

/// How well a callee suits a caller, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Preference {
    Never,
    /// From a `__host__ __device__` function, on the side that lacks the callee.
    WrongSide,
    HostDevice,
    SameSide,
    Native,
}

/// What this side cannot call is chosen only if there is nothing else, to be reported. Among the
/// rest, the preference decides where the language's own rules leave a tie.
pub(super) fn keep_callable<T>(all: &mut Vec<T>, preference: impl Fn(&T) -> Preference) {
    if all.iter().any(|one| preference(one) > Preference::WrongSide) {
        all.retain(|one| preference(one) > Preference::WrongSide);
    }
}

impl Target {
    /// A side that has the function's body.
    pub(crate) fn first_side(self) -> Side {
        if self.has_body_on(Side::Host) { Side::Host } else { Side::Device }
    }

    pub(crate) fn keywords(self) -> &'static str {
        match self {
            Target::Host => "__host__",
            Target::Device => "__device__",
            Target::HostDevice => "__host__ __device__",
            Target::Global => "__global__",
        }
    }
}

impl Checker<'_> {
    fn preference_for(&mut self, callee: Target) -> Preference {
        // Device code names a kernel only to launch it.
        let callee_side = if callee == Target::Device { Side::Device } else { Side::Host };
        self.body.depends_on_side |= callee != Target::HostDevice;
        match (self.target, callee) {
            (_, Target::HostDevice) => Preference::HostDevice,
            (_, Target::Global) if self.is_launching => Preference::Native,
            (Target::HostDevice, _) if callee_side == self.side => Preference::SameSide,
            (Target::HostDevice, _) => Preference::WrongSide,
            _ if callee_side == self.side => Preference::Native,
            _ => Preference::Never,
        }
    }

    /// It serves calls, the addresses of overload sets and `operator delete` alike.
    pub fn preference(&mut self, function: Function) -> Preference {
        let target = match *function {
            _ if !self.dialect.is_cuda() => return Preference::Native,
            _ if synthesized_kind(self.db, function).is_some() => function_target(self.db, function),
            FunctionData::Declared(entity)
                if declared_target(self.db, entity) == Some(Target::HostDevice) =>
            {
                Target::HostDevice
            }
            FunctionData::Declared(entity) => {
                function_target(self.db, first_declaration(self.db, entity).into())
            }
            _ => Target::HostDevice,
        };
        self.preference_for(target)
    }

    /// The functions that compete on this side, each with its preference.
    pub(super) fn with_preferences(&mut self, functions: Vec<Function>) -> Vec<(Function, Preference)> {
        let mut all = functions.into_iter().map(|function| (function, self.preference(function))).collect();
        keep_callable(&mut all, |&(_, preference)| preference);
        all
    }

    /// The most preferred of some declarations, if all of those are of one function.
    pub fn single_preferred(&mut self, functions: Vec<Function>) -> Option<Function> {
        let ranked = self.with_preferences(functions);
        let best = ranked.iter().map(|&(_, preference)| preference).max()?;
        let functions: Vec<_> = ranked
            .into_iter()
            .filter_map(|(function, preference)| (preference == best).then_some(function))
            .collect();
        let has_prototype = |&function: &Function| {
            crate::decls::signature(self.db, function).as_function().is_some_and(|ty| ty.has_prototype)
        };
        let last = functions.iter().copied().rfind(has_prototype).or(functions.last().copied())?;
        functions.iter().all(|&other| self.is_same_function(other, last)).then_some(last)
    }

    /// Whether two declarations that one lookup found are of one function.
    pub fn is_same_function(&self, a: Function, b: Function) -> bool {
        let (FunctionData::Declared(x), FunctionData::Declared(y)) = (*a, *b) else { return a == b };
        let parent = |entity: Entity| crate::naming(self.db, entity).parent;
        let has_c_linkage = |entity| crate::decls::has_c_linkage(self.db, entity);
        a == b
            || x.args == y.args
                && (parent(x) == parent(y) || (has_c_linkage(x) && has_c_linkage(y)))
                && same_function(self.db, x.template(), y.template())
    }

    fn wrong_side(
        &mut self,
        preference: Preference,
        what: String,
        site: Site,
        explain: impl FnOnce(&mut Problem),
    ) {
        let problems = match preference {
            _ if self.unevaluated => return,
            Preference::Never => &mut self.body.problems,
            Preference::WrongSide => &mut self.body.deferred_problems,
            _ => return,
        };
        let mut problem =
            Problem::error(site, format!("reference to {what} in {} function", self.target.keywords()));
        explain(&mut problem);
        problems.push(problem);
    }

    /// Reports device code. In a `__host__ __device__` function that is an error only if the device runs it.
    pub fn require_host(&mut self, keyword: &str, pos: Pos) {
        self.forbid_on_device(&format!("'{keyword}'"), pos);
    }

    pub fn forbid_on_device(&mut self, what: &str, pos: Pos) {
        self.body.depends_on_side |= self.dialect.is_cuda();
        if self.side == Side::Host || self.unevaluated {
            return;
        }
        let problem = Problem::error(self.site(pos), format!("cannot use {what} in device code"));
        match self.target {
            Target::HostDevice => self.body.deferred_problems.push(problem),
            _ => self.body.problems.push(problem),
        }
    }

    pub(super) fn check_side(&mut self, function: Function, pos: Pos) {
        if self.dialect.is_cuda() {
            let (db, target) = (self.db, function_target(self.db, function));
            let preference = self.preference_for(target);
            // Any code may take a kernel's address. Calls and launches have their own rules.
            if preference <= Preference::WrongSide && target != Target::Global {
                let what = format!("{} function '{}'", target.keywords(), crate::function_name(db, function));
                self.wrong_side(preference, what, self.site(pos), |problem| {
                    explain_obstacle(db, function, problem);
                    if problem.notes.is_empty() {
                        problem.add_note(function.entity().site(db), || "declared here".into());
                    }
                });
            }
        }
    }

    /// Drops the code that `build` makes, and its errors, if it calls a function that this side lacks.
    pub fn if_on_this_side(&mut self, build: impl FnOnce(&mut Self) -> Option<ExprId>) -> Option<ExprId> {
        let (mark, errors, uses) = (self.mark(), self.problem_count(), self.body.uses.len());
        let built = build(self);
        let is_missing = |&(used, _): &(Addressable, Site)| matches!(used, Addressable::Function(function) if !function_target(self.db, function).has_body_on(self.side));
        if self.body.uses[uses..].iter().any(is_missing) {
            self.body.problems.truncate(errors);
            self.rewind(mark);
            return None;
        }
        built
    }

    pub(super) fn check_builtin_side(&mut self, builtin: &kernc_builtins::Builtin, pos: Pos) {
        if let Some(side) = builtin.side.filter(|_| self.dialect.is_cuda()) {
            let target = if side == Side::Host { Target::Host } else { Target::Device };
            let preference = self.preference_for(target);
            self.wrong_side(
                preference,
                format!("{} function '{}'", target.keywords(), builtin.name),
                self.site(pos),
                |_| {},
            );
        }
    }

    /// For a variable whose storage is used, which that of a folded constant is not.
    pub fn check_variable_side(&mut self, variable: Variable, site: Site) {
        let (VariableData::Declared(entity), true) = (*variable, self.dialect.is_cuda()) else { return };
        let db = self.db;
        let (owner, keyword) = match storage(db, entity) {
            Storage::Shared | Storage::DynamicShared => (Target::Device, "__shared__"),
            // The host names a device variable through its stand-in.
            Storage::Device | Storage::Constant => return,
            _ if self.target == Target::Host => return,
            // The device gets a copy of a constant.
            Storage::Host
                if variable_type(db, entity, ()).value.is_const()
                    && initial_value(db, variable).read_only =>
            {
                return;
            }
            Storage::Host | Storage::Thread => (Target::Host, "__host__"),
        };
        let preference = self.preference_for(owner);
        self.wrong_side(
            preference,
            format!("{keyword} variable '{}'", entity.display(db)),
            site,
            |problem| problem.add_note(entity.site(db), || "declared here".into()),
        );
    }
}
