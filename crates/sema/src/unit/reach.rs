//! From the user's definitions to all that they need: this is what instantiates function
//! templates, and decides which side a `__host__ __device__` function is emitted for.

use kernc_source::{Db, Side, Unit};
use rustc_hash::FxHashSet;

use super::directives::directives;
use super::item::item_roots;
use super::provides;
use crate::checker::Checked;
use crate::classes::{exported_with, virtual_rules};
use crate::decls::*;
use crate::items::user_items;
use crate::model::*;
use crate::stmt::body;

/// How many instantiated functions may lead to one another.
const MAX_INSTANTIATION_DEPTH: u32 = 1024;
/// How many a unit may need in all.
const MAX_INSTANTIATIONS: usize = 1 << 17;

/// So many errors show how they were reached.
const MAX_EXPLAINED: usize = 100;

#[derive(Clone, Copy)]
struct Need {
    target: Addressable,
    side: Side,
    /// The need that led to it, and where.
    from: Option<(usize, Site)>,
    depth: u32,
}

struct Walk<'db> {
    db: &'db dyn Db,
    unit: Unit,
    result: Checked<Program>,
    seen: FxHashSet<(Addressable, Side)>,
    visited: Vec<Need>,
    pending: Vec<Need>,
    /// With their priority and their place in the source.
    constructors: Vec<((i128, usize), Function)>,
    initialized: FxHashSet<Variable>,
    instantiations: usize,
    /// Many instantiations may repeat one.
    errors: FxHashSet<(Site, String)>,
    has_ended: bool,
}

#[salsa::tracked]
pub(super) fn reachable(db: &dyn Db, unit: Unit, _: ()) -> Checked<Program> {
    let of_headers = crate::items::unnamed_roots(db, unit, ())
        .iter()
        .flat_map(|&item| super::headers::system_roots(db, item));
    let of_user = user_items(db, unit).iter().flat_map(|&item| &item_roots(db, item, ()).value).copied();
    let roots: Vec<Addressable> = of_headers.chain(of_user).collect();
    let mut walk = Walk {
        db,
        unit,
        result: Checked::default(),
        seen: FxHashSet::default(),
        visited: Vec::new(),
        pending: Vec::new(),
        constructors: Vec::new(),
        initialized: FxHashSet::default(),
        instantiations: 0,
        errors: FxHashSet::default(),
        has_ended: false,
    };
    let mut destructors = Vec::new();
    for (order, &target) in (1..).zip(&roots) {
        let exists_on = match target {
            Addressable::Function(function) => {
                let attributes = &function_attributes(db, function.entity(), ()).value;
                walk.constructors
                    .extend(attributes.constructor.map(|priority| ((priority, order), function)));
                destructors.extend(
                    attributes.destructor.map(|priority| ((-priority, usize::MAX - order), function)),
                );
                let target = function_info(db, function).target;
                [Side::Host, Side::Device].map(|side| target.has_body_on(side) || target == Target::Global)
            }
            Addressable::Variable(variable) => {
                let is_hosts = matches!(variable_info(db, variable).storage, Storage::Host | Storage::Thread);
                if initial_value(db, variable).is_dynamic {
                    walk.add_constructor(variable, order);
                }
                [is_hosts, !is_hosts]
            }
            Addressable::Literal(_) => continue,
        };
        let sides = [Side::Host, Side::Device].into_iter().filter(|&side| exists_on[side as usize]);
        for side in sides {
            let others = if let Addressable::Function(function) = target {
                exported_with(db, function, side)
            } else {
                Vec::new()
            };
            walk.pending.extend([target].into_iter().chain(others).map(|target| Need {
                target,
                side,
                from: None,
                depth: 0,
            }));
        }
    }
    walk.pending.reverse();
    while let Some(need) = walk.pending.pop().filter(|_| !walk.has_ended) {
        walk.visit(need);
    }
    walk.constructors.sort_by_key(|&(key, _)| key);
    let program = &mut walk.result.value;
    for &((priority, _), function) in &walk.constructors {
        match *function {
            FunctionData::Initializer(variable) if variable_info(db, variable).storage == Storage::Thread => {
                program
                    .thread_constructors
                    .extend((variable_info(db, variable).linkage != Linkage::Shared).then_some(function))
            }
            _ => program.constructors.push((function, priority.try_into().ok())),
        }
    }
    destructors.sort_by_key(|&(key, _)| key);
    program.destructors = destructors.into_iter().map(|(_, function)| function).collect();
    walk.result
}

impl Walk<'_> {
    /// `order` is 0 for what the user's files do not define, which goes first.
    fn add_constructor(&mut self, variable: Variable, order: usize) -> Function {
        let function = Function::intern(FunctionData::Initializer(variable));
        if self.initialized.insert(variable) {
            let priority = variable_attributes(self.db, function.entity()).init_priority;
            self.constructors.push(((priority.unwrap_or(DEFAULT_PRIORITY), order), function));
        }
        function
    }

    fn visit(&mut self, mut need: Need) {
        need.target = need.target.on(need.side);
        if !self.seen.insert((need.target, need.side)) {
            return;
        }
        self.visited.push(need);
        if need.side == Side::Host {
            self.result
                .value
                .directives
                .extend(directives(self.db, need.target).into_iter().map(|it| (need.target, it)));
        }
        match need.target {
            Addressable::Function(function) => self.visit_function(function, need),
            Addressable::Variable(variable) => self.visit_variable(variable, need),
            Addressable::Literal(literal) => self.follow_pointers(literal, need),
        }
    }

    fn follow_pointers(&mut self, literal: Literal, need: Need) {
        self.pending
            .extend(literal.pointers.iter().rev().map(|pointer| Need { target: pointer.target, ..need }));
    }

    fn visit_function(&mut self, function: Function, need: Need) {
        let (db, index) = (self.db, self.visited.len() - 1);
        let info = function_info(db, function);
        if !info.is_defined {
            return;
        }
        if info.target == Target::Global && need.side == Side::Host {
            self.result.value.functions.push((function, Side::Host));
            return self.pending.push(Need { side: Side::Device, ..need });
        }
        if !info.target.has_body_on(need.side) {
            return;
        }
        let depth = if function.entity().is_instantiated() { need.depth + 1 } else { 0 };
        self.instantiations += usize::from(depth > 0);
        if depth > MAX_INSTANTIATION_DEPTH || self.instantiations > MAX_INSTANTIATIONS {
            let message = match depth > MAX_INSTANTIATION_DEPTH {
                true => format!(
                    "recursive template instantiation exceeded the maximum depth of {MAX_INSTANTIATION_DEPTH}"
                ),
                false => format!("this needs too many instantiations: over {MAX_INSTANTIATIONS} functions"),
            };
            return self.report(&Problem::fatal(info.site, message), index);
        }
        let body = body(db, function, need.side);
        if provides(db, self.unit, need.side) {
            body.problems
                .iter()
                .chain(&body.deferred_problems)
                .for_each(|problem| self.report(problem, index));
        }
        self.result.value.functions.push((function, need.side));
        self.pending.extend(body.uses.iter().rev().map(|&(target, site)| Need {
            target,
            side: need.side,
            from: Some((index, site)),
            depth,
        }));
    }

    fn visit_variable(&mut self, variable: Variable, need: Need) {
        let db = self.db;
        let info = variable_info(db, variable);
        self.result.value.variables.push((variable, need.side));
        let is_declared = matches!(*variable, VariableData::Declared(_));
        if info.storage == Storage::Device && is_declared && self.unit.dialect().is_cuda() {
            let other = if need.side == Side::Host { Side::Device } else { Side::Host };
            // One that the headers keep for themselves needs no stand-in.
            if other == Side::Device || info.site.source.item.is_user() {
                self.pending.push(Need { side: other, ..need });
            }
            if need.side == Side::Host {
                return;
            }
        }
        if !info.is_defined {
            return;
        }
        if let VariableData::Declared(entity) = *variable {
            checked_initial_value(db, entity, ())
                .problems
                .iter()
                .for_each(|problem| self.report(problem, self.visited.len() - 1));
        }
        if let VariableData::Table(Table::Virtual(class), side, near) = *variable {
            // Nothing else checks an instantiated class.
            virtual_rules(db, class, ())
                .problems
                .iter()
                .for_each(|problem| self.report(problem, self.visited.len() - 1));
            // GCC puts them in one COMDAT group, so whichever copy is kept must have both.
            if side == Side::Host && !layout(db, class).virtual_bases.is_empty() {
                self.pending
                    .push(Need { target: Addressable::Variable(Table::Vtt(class).variable(near)), ..need });
            }
        }
        let initial = initial_value(db, variable);
        if let Some(literal) = initial.constant {
            self.follow_pointers(literal, need);
        }
        if initial.is_dynamic && is_declared {
            let target = Addressable::Function(self.add_constructor(variable, 0));
            self.pending.push(Need { target, ..need });
        }
    }

    /// Reports a problem with the chain of uses that led to it.
    fn report(&mut self, problem: &Problem, mut index: usize) {
        if problem.is_error() && !self.errors.insert((problem.site, problem.message.clone())) {
            return;
        }
        self.has_ended |= problem.is_fatal || self.errors.len() > super::MAX_ERRORS;
        let mut problem = problem.clone();
        while let Need { target, from: Some((user, site)), .. } = self.visited[index]
            && self.errors.len() <= MAX_EXPLAINED
        {
            if let Addressable::Function(function) = target {
                let how = if function.entity().is_instantiated() { "in instantiation of" } else { "in" };
                problem.add_note(site, || {
                    format!("{how} '{}', which is used here", crate::function_name(self.db, function))
                });
            }
            index = user;
        }
        self.result.problems.push(problem);
    }
}
