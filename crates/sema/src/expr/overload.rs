//! Overload resolution.

use std::cmp::Ordering;

use kernc_hir::{self as hir, DeclKind, Pos, Specifiers};
use smallvec::SmallVec;

use super::Operand;
use super::rank::{Conversion, Form, Rank};
use super::side::{Preference, keep_callable};
use crate::checker::Checker;
use crate::decls::*;
use crate::model::*;
use crate::templates::is_more_specialized;

/// Which constructors and conversion functions may convert an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UserConversions {
    None,
    Implicit,
    /// `explicit` conversion functions too.
    Explicit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    Function(Function),
    /// A builtin function or operator: its type, and a number that means something to the caller.
    Builtin(Ty, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub args: &'a [Operand],
    pub object: Option<ExprId>,
    /// Whether a member function takes the first argument as its object.
    pub is_operator: bool,
    pub explicit: Option<&'a [Arg]>,
    pub user: UserConversions,
    pub pos: Pos,
}

impl<'a> Arguments<'a> {
    pub fn new(args: &'a [Operand], pos: Pos) -> Self {
        Self { args, object: None, is_operator: false, explicit: None, user: UserConversions::Implicit, pos }
    }
}

#[derive(Clone)]
pub(crate) struct Candidate {
    pub callee: Callee,
    /// The object's first, unless this is an operator.
    pub conversions: SmallVec<[Conversion; 4]>,
    pub(super) has_object: bool,
    /// From a conversion function's result to what is wanted.
    pub(super) result: Conversion,
    pub(super) preference: Preference,
}

impl Candidate {
    pub(super) fn set_object_distance(&mut self, distance: u32) {
        let rank = if distance == 0 { Rank::Exact } else { Rank::Conversion };
        self.conversions[0] = Conversion { rank, distance, ..self.conversions[0] };
    }

    /// `Less` if its conversions are better, and `None` if each candidate has a better one.
    pub fn compare_conversions(&self, other: &Self) -> Option<Ordering> {
        let mut orders = self.conversions.iter().zip(&other.conversions).map(|(a, b)| a.compare(b));
        orders.try_fold(Ordering::Equal, |so_far, next| {
            (so_far.is_eq() || next != so_far.reverse()).then(|| so_far.then(next))
        })
    }
}

pub(crate) enum Unresolved {
    NoMatch,
    Ambiguous(Vec<Callee>),
}

pub(crate) fn is_explicit(db: &dyn kernc_source::Db, function: Function) -> bool {
    matches!(*function.original(), FunctionData::Declared(entity) if entity.decl(db).specifiers.contains(Specifiers::EXPLICIT))
}

impl Checker<'_> {
    /// The declaration that gives a default for the parameter at `index`, and that default.
    pub(super) fn default_argument(&self, function: Function, index: usize) -> Option<(Entity, hir::ExprId)> {
        let FunctionData::Declared(entity) = *function.original() else { return None };
        let default_in = |declaration: Entity| {
            let tree = declaration.tree(self.db);
            let written = &declaration.decl(self.db).function_type(tree)?.params;
            // A pack stands for any number of parameters, so what follows one is counted from the end.
            let is_pack = |&param: &hir::DeclId| tree[param].specifiers.contains(Specifiers::PACK);
            let param = match written.iter().position(is_pack) {
                Some(pack) if pack <= index => {
                    let later = signature(self.db, function).as_function()?.params.len() - index - 1;
                    written.iter().rev().take_while(|param| !is_pack(param)).nth(later)?
                }
                _ => written.get(index)?,
            };
            let DeclKind::Value { init: Some(hir::Initializer::Copy(value)), .. } = tree[*param].kind else {
                return None;
            };
            Some((declaration.with_args(entity.args.clone()), value))
        };
        default_in(entity).or_else(|| {
            redeclarations(self.db, entity.template(), ())
                .value
                .iter()
                .copied()
                .filter(|other| !self.precedes(other.source.item))
                .find_map(default_in)
        })
    }

    /// The class whose object a function takes as `this`.
    pub(super) fn object_class(&self, function: Function) -> Option<Entity> {
        use SpecialMember::*;
        match *function {
            FunctionData::Declared(entity) if !entity.decl(self.db).is_constructor(entity.tree(self.db)) => {
                entity.scope.as_class().filter(|_| is_method(self.db, entity))
            }
            FunctionData::Implicit(class, CopyAssignment | MoveAssignment | Destructor) => Some(class),
            _ => None,
        }
    }

    pub(super) fn object_conversion(
        &self,
        object: ExprId,
        class: Entity,
        ty: &FunctionType,
    ) -> Option<Conversion> {
        let mut shape = self.shape(object);
        self.relation(shape.ty, TyKind::Class(class).into())?;
        if ty.ref_qualifier.is_none() {
            shape.category = Category::LValue;
        }
        let param =
            Ty::from(TyKind::Class(class)).qualified(ty.qualifiers).reference(ty.ref_qualifier == Some(true));
        self.standard_conversion(shape, param)
    }

    pub fn candidate(&mut self, mut callee: Callee, call: Arguments<'_>) -> Option<Candidate> {
        if let Callee::Function(function) = callee
            && let FunctionData::Inherited(class, constructor) = *function
        {
            return self.inherited_candidate(class, constructor, call);
        }
        let db = self.db;
        let class = if let Callee::Function(function) = callee { self.object_class(function) } else { None };
        let (object, args) = match (call.is_operator, class) {
            (true, Some(_)) => (Some(call.args.first()?.as_expr()?), &call.args[1..]),
            _ => (call.object, call.args),
        };
        match callee {
            Callee::Function(function)
                if let FunctionData::Declared(template) = *function
                    && template.is_template(db) =>
            {
                callee = Callee::Function(
                    self.deduce_call(template, call.explicit.unwrap_or_default(), args, call.pos)?.into(),
                );
            }
            _ if call.explicit.is_some() => return None,
            _ => {}
        }
        let (ty, function) = match callee {
            Callee::Function(function) => (signature(db, function).as_function()?, Some(function)),
            Callee::Builtin(ty, _) => (ty.as_function()?, None),
        };
        // No constructor copies its own class by value: passing the argument would call it again.
        let constructed = function
            .filter(|_| class.is_none())
            .map(Function::entity)
            .filter(|entity| entity.decl(db).is_constructor(entity.tree(db)));
        let own_class = constructed.and_then(|constructor| constructor.scope.as_class());
        if args.len() == 1
            && own_class.is_some()
            && ty.params.first().and_then(|param| param.as_class()) == own_class
        {
            return None;
        }
        let lacks_args = args.len() < ty.params.len()
            && function.and_then(|function| self.default_argument(function, args.len())).is_none();
        if lacks_args || (args.len() > ty.params.len() && !ty.variadic) {
            return None;
        }
        let (mut conversions, mut result, mut has_object) =
            (SmallVec::<[Conversion; 4]>::new(), Conversion::EXACT, false);
        match class.zip(object) {
            Some((class, object)) => {
                let conversion = self.object_conversion(object, class, ty)?;
                (result.distance, has_object) = (conversion.distance, true);
                conversions.push(conversion);
            }
            None if !call.is_operator => conversions.push(Conversion::of_form(Form::Ignored)),
            None => {}
        }
        for (index, arg) in args.iter().enumerate() {
            conversions.push(match ty.params.get(index) {
                Some(param) if param.has_error() => return None,
                Some(&param) => self.classify(arg, param, call.user)?,
                None => Conversion::of_form(Form::Ellipsis),
            });
        }
        if function.is_some_and(|function| is_ignored_move(db, function)) {
            return None;
        }
        let mut preference = function.map_or(Preference::HostDevice, |function| self.preference(function));
        // A candidate is out of reach too if an argument converts only on the other side.
        for (arg, conversion) in args.iter().rev().zip(conversions.iter().rev()) {
            if let (Operand::Expr(_), Some(via)) = (arg, conversion.via)
                && let through @ (Preference::Never | Preference::WrongSide) = self.preference(via)
            {
                preference = preference.min(through);
            }
        }
        Some(Candidate { callee, conversions, has_object, result, preference })
    }

    fn is_better(&self, a: &Candidate, b: &Candidate, count: usize) -> bool {
        let by_conversions = a.compare_conversions(b);
        if by_conversions != Some(Ordering::Equal) {
            return by_conversions == Some(Ordering::Less);
        }
        let template = |candidate: &Candidate| match candidate.callee {
            Callee::Function(function) if let FunctionData::Declared(entity) = *function.original() => {
                entity.args.as_ref().map(|_| entity.template())
            }
            _ => None,
        };
        let by_template = || match (template(a), template(b)) {
            (Some(a), Some(b)) => {
                is_more_specialized(self.db, b, a, count).cmp(&is_more_specialized(self.db, a, b, count))
            }
            (a, b) => a.is_some().cmp(&b.is_some()),
        };
        a.result
            .compare(&b.result)
            .then_with(by_template)
            .then(a.callee.inheritance_depth().cmp(&b.callee.inheritance_depth()))
            .then(b.preference.cmp(&a.preference))
            .is_lt()
    }

    pub(super) fn best(&self, mut viable: Vec<Candidate>, count: usize) -> Result<Candidate, Unresolved> {
        keep_callable(&mut viable, |candidate| candidate.preference);
        let is_same = |a: &Candidate, b: &Candidate| match (a.callee, b.callee) {
            (Callee::Function(a), Callee::Function(b)) => self.is_same_function(a, b),
            (a, b) => a == b,
        };
        // Among the declarations of one function the last wins, which is the user's if there is one.
        let best = viable
            .iter()
            .reduce(|best, next| if self.is_better(best, next, count) { best } else { next })
            .ok_or(Unresolved::NoMatch)?;
        let is_rival = |other: &&Candidate| {
            !std::ptr::eq(*other, best) && !self.is_better(best, other, count) && !is_same(best, other)
        };
        let rivals: Vec<Callee> = viable.iter().filter(is_rival).map(|other| other.callee).collect();
        if rivals.is_empty() {
            Ok(best.clone())
        } else {
            Err(Unresolved::Ambiguous([best.callee].into_iter().chain(rivals).collect()))
        }
    }

    /// Whether it is no template's, and no conversion could be better than any of its own.
    fn beats_any_template(&self, candidate: &Candidate, args: &[Operand]) -> bool {
        let is_perfect = |(arg, conversion): (&Operand, &Conversion)| {
            arg.as_expr().is_some_and(|arg| {
                conversion.compare(&Conversion::EXACT).is_eq()
                    && conversion.added_qualifiers == 0
                    && (conversion.binds_rvalue != Some(false) || self.body[arg].category == Category::LValue)
                    && self.ty(arg).as_function().is_none()
            })
        };
        matches!(candidate.callee, Callee::Function(it) if matches!(*it, FunctionData::Declared(it) if it.args.is_none()))
            && candidate.preference > Preference::WrongSide
            && !candidate.has_object
            && args.iter().rev().zip(candidate.conversions.iter().rev()).all(is_perfect)
    }

    pub fn resolve_overload(
        &mut self,
        callees: impl IntoIterator<Item = Callee>,
        call: Arguments<'_>,
    ) -> Result<Candidate, Unresolved> {
        let (mut viable, mut templates) = (Vec::new(), SmallVec::<[(usize, Callee); 8]>::new());
        for callee in callees {
            match callee {
                Callee::Function(function) if matches!(*function, FunctionData::Declared(entity) if entity.is_template(self.db)) => {
                    templates.push((viable.len(), callee))
                }
                _ => viable.extend(self.candidate(callee, call)),
            }
        }
        // As in GCC, which is what ends a recursion of signatures at a plain overload.
        if !templates.is_empty() && !viable.iter().any(|plain| self.beats_any_template(plain, call.args)) {
            let plain_count = viable.len();
            for (place, template) in templates {
                if let Some(candidate) = self.candidate(template, call) {
                    viable.insert(place + viable.len() - plain_count, candidate);
                }
            }
        }
        // What a using-declaration brings in counts as a member of the class that has it, whose own hides it only if they are alike.
        let nearest = viable.iter().filter(|it| it.has_object).map(|it| it.conversions[0].distance).min();
        for candidate in viable.iter_mut().filter(|it| it.has_object) {
            candidate.set_object_distance(nearest.unwrap_or(0));
        }
        self.best(viable, call.args.len())
    }

    /// Resolves a call among declared functions, and reports a failure for `what` is called.
    pub fn choose_function(
        &mut self,
        functions: &[Function],
        call: Arguments<'_>,
        what: impl FnOnce(&Self) -> String,
    ) -> Option<Function> {
        match self.resolve_overload(functions.iter().copied().map(Callee::Function), call) {
            Ok(Candidate { callee: Callee::Function(function), .. }) => return Some(function),
            Ok(_) => {}
            Err(failure) => self.report_unresolved(failure, functions, call, &what(self)),
        }
        None
    }

    pub fn report_unresolved(
        &mut self,
        failure: Unresolved,
        functions: &[Function],
        call: Arguments<'_>,
        what: &str,
    ) {
        let db = self.db;
        if call.args.iter().any(|arg| self.is_broken(arg)) {
            return;
        }
        let types = call.args.iter().map(|arg| self.show_operand(arg)).collect::<Vec<_>>().join(", ");
        let (message, shown) = match failure {
            Unresolved::NoMatch => {
                (format!("no matching {what}, with arguments ({types})"), functions.to_vec())
            }
            Unresolved::Ambiguous(rivals) => {
                let declared = rivals.into_iter().filter_map(|callee| {
                    if let Callee::Function(function) = callee { Some(function) } else { None }
                });
                (format!("ambiguous {what}, with arguments ({types})"), declared.collect())
            }
        };
        // A candidate whose own declaration is wrong is the likelier cause.
        let declared = shown.iter().filter_map(|function| function.declared());
        let is_invalid =
            |&entity: &Entity| declared_type(db, entity, ()).problems.iter().any(Problem::is_error);
        match declared
            .clone()
            .find(is_invalid)
            .filter(|entity| shown.len() == 1 || entity.source.item.is_user())
        {
            Some(invalid) => self.adopt(&declared_type(db, invalid, ()).problems, invalid, call.pos),
            None => {
                self.error(call.pos, message);
                for entity in declared {
                    if self.attempts > 0 {
                        break;
                    }
                    let args = &call.args
                        [usize::from(call.is_operator && self.object_class(entity.into()).is_some())..];
                    let explicit = call.explicit.unwrap_or_default();
                    let note = match entity
                        .is_template(db)
                        .then(|| self.substitution_failure(entity, explicit, args, call.pos))
                        .flatten()
                    {
                        Some(failure) => format!("candidate template ignored: {}", failure.message),
                        None => {
                            format!("candidate has type {}", self.show(declared_type(db, entity, ()).value))
                        }
                    };
                    self.note(entity.site(db), note);
                }
            }
        }
    }
}
