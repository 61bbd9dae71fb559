//! Template argument deduction, and partial ordering.
//!
//! Matching passes over whatever it cannot deduce from. Callers substitute the result into the
//! template's syntax again, and that is what decides.

use kernc_hir::Pos;
use kernc_source::Db;

use super::args::{ParamKind, distribute, packs, param_kinds, placeholders};
use crate::checker::Checker;
use crate::decls::{bases, declared_type};
use crate::expr::Operand;
use crate::model::*;

#[derive(Clone)]
pub(super) struct Deduction {
    pub args: Vec<Option<Arg>>,
    is_pack: Vec<bool>,
    /// Whether `T&&` matches an lvalue reference, as in a function template's own parameters.
    forwards: bool,
    /// The parameters before this one are a class's, whose `T&&` is a plain rvalue reference.
    pub first_forwarding: u32,
    /// Whether the arguments are a pattern too, so that what is not deduced matches no bare parameter.
    pub is_ordering: bool,
}

/// A list of arguments without its packs' brackets.
fn flatten(args: &[Arg]) -> Vec<Arg> {
    args.iter()
        .flat_map(|arg| if let Arg::Pack(inner) = arg { inner.to_vec() } else { vec![arg.clone()] })
        .collect()
}

fn as_args(types: &[Ty]) -> Vec<Arg> {
    let as_arg = |&ty: &Ty| match *ty.kind() {
        TyKind::Expansion(pattern) => Arg::Expansion(Box::new(Arg::Type(pattern))),
        _ => Arg::Type(ty),
    };
    types.iter().map(as_arg).collect()
}

fn is_bare_param(ty: Ty) -> bool {
    matches!(ty.kind, TyKind::Param(_) | TyKind::Auto { .. }) && ty.qualifiers.is_empty()
}

impl Deduction {
    pub fn new(db: &dyn Db, template: Entity) -> Self {
        Self::of_packs(packs(db, template))
    }

    pub fn of_packs(is_pack: Vec<bool>) -> Self {
        Self {
            args: vec![None; is_pack.len()],
            is_pack,
            forwards: false,
            first_forwarding: 0,
            is_ordering: false,
        }
    }

    /// The arguments, with those that follow from the types of the deduced values.
    pub fn finish(mut self, db: &dyn Db, template: Entity) -> Vec<Option<Arg>> {
        if self.args.contains(&None)
            && self.args.iter().any(|arg| matches!(arg, Some(Arg::Int(..) | Arg::Constant(..))))
        {
            for (index, &(kind, _)) in param_kinds(db, template, ()).value.iter().enumerate() {
                if let (ParamKind::Value(pattern), &Some(Arg::Int(_, ty) | Arg::Constant(_, ty))) =
                    (kind, &self.args[index])
                    && !pattern.has_auto()
                {
                    self.ty(pattern, ty, false);
                }
            }
        }
        self.args
    }

    fn bind(&mut self, index: u32, arg: Arg) -> bool {
        match (self.args.get_mut(index as usize), arg) {
            (Some(Some(Arg::Int(known, _))), Arg::Int(value, _)) => *known == value,
            (Some(slot), arg) => *slot.get_or_insert_with(|| arg.clone()) == arg,
            (None, _) => false,
        }
    }

    /// `loosely` lets the pattern have more qualifiers, as it may behind a reference or a pointer.
    pub fn ty(&mut self, pattern: Ty, actual: Ty, loosely: bool) -> bool {
        let (wanted, present) = (pattern.qualifiers(), actual.qualifiers());
        match (pattern.kind(), actual.kind()) {
            (TyKind::Member(..) | TyKind::Dependent(_), actual) => {
                !(self.is_ordering && matches!(actual, TyKind::Param(_)))
            }
            (TyKind::Param(_) | TyKind::Auto { .. }, _) => {
                let index = if let TyKind::Param(index) = *pattern.kind() { index } else { 0 };
                (loosely || present.contains(wanted))
                    && self.bind(index, Arg::Type(actual.with_qualifiers(present - wanted)))
            }
            (TyKind::Array(p, m), TyKind::Array(a, n)) => m == n && self.ty(*p, *a, loosely),
            (TyKind::ParamArray(p, index), TyKind::Array(a, Some(length))) => {
                self.bind(*index, Arg::Int((*length).into(), Arithmetic::ULong.into()))
                    && self.ty(*p, *a, loosely)
            }
            (TyKind::ParamArray(p, index), TyKind::ParamArray(a, other)) => {
                self.bind(*index, Arg::Param(*other)) && self.ty(*p, *a, loosely)
            }
            _ if !loosely && wanted != present => false,
            (TyKind::Reference { to, rvalue: true }, TyKind::Reference { rvalue: false, .. })
                if self.forwards && is_bare_param(*to) =>
            {
                self.ty(*to, actual, false)
            }
            (TyKind::Pointer(p), TyKind::Pointer(a)) => self.ty(*p, *a, loosely),
            (TyKind::MemberPointer { class: c, to: p }, TyKind::MemberPointer { class: d, to: a }) => {
                self.ty(*c, *d, false) && self.ty(*p, *a, loosely)
            }
            (TyKind::Reference { to: p, rvalue: x }, TyKind::Reference { to: a, rvalue: y }) => {
                x == y && self.ty(*p, *a, false)
            }
            (TyKind::Function(p), TyKind::Function(a)) => {
                (p.variadic, p.qualifiers, p.ref_qualifier) == (a.variadic, a.qualifiers, a.ref_qualifier)
                    && match (p.noexcept_param, a.noexcept_param) {
                        (Some(u32::MAX), _) => true,
                        (Some(index), Some(other)) => self.bind(index, Arg::Param(other)),
                        (Some(index), None) => {
                            self.bind(index, Arg::Int(a.noexcept.into(), Arithmetic::Bool.into()))
                        }
                        (None, open) => {
                            open.is_none() && (p.noexcept == a.noexcept || (loosely && a.noexcept))
                        }
                    }
                    && self.ty(p.result, a.result, false)
                    && self.list(&as_args(&p.params), &as_args(&a.params))
            }
            (TyKind::Class(p), TyKind::Class(a)) if let (Some(x), Some(y)) = (&p.args, &a.args) => {
                p.template() == a.template() && self.list(x, y)
            }
            (TyKind::ParamSpecialization(index, x), TyKind::Class(a)) if let Some(y) = &a.args => {
                self.bind(*index, Arg::Template(a.template())) && self.list(x, y)
            }
            (TyKind::ParamSpecialization(index, x), TyKind::ParamSpecialization(other, y)) => {
                self.bind(*index, Arg::Param(*other)) && self.list(x, y)
            }
            (p, a) => p == a,
        }
    }

    fn arg(&mut self, pattern: &Arg, actual: &Arg) -> bool {
        match (pattern, actual) {
            (_, Arg::Expansion(_)) => false,
            (Arg::Type(p), Arg::Type(a)) => self.ty(*p, *a, false),
            (Arg::Param(index), _) => self.bind(*index, actual.clone()),
            (Arg::Dependent(_), _) => !(self.is_ordering && matches!(actual, Arg::Param(_))),
            (Arg::Int(p, _), Arg::Int(a, _)) => p == a,
            _ => pattern == actual,
        }
    }

    pub fn list(&mut self, patterns: &[Arg], actuals: &[Arg]) -> bool {
        let (patterns, actuals) = (flatten(patterns), flatten(actuals));
        for (index, pattern) in patterns.iter().enumerate() {
            let rest = actuals.get(index..).unwrap_or_default();
            match pattern {
                Arg::Expansion(_) if index + 1 < patterns.len() => return true,
                Arg::Expansion(pattern) => {
                    return self.pack(rest, |deduction, actual| match actual {
                        Arg::Expansion(actual) => deduction.arg(pattern, actual),
                        _ => deduction.arg(pattern, actual),
                    });
                }
                _ if rest.first().is_some_and(|actual| self.arg(pattern, actual)) => {}
                _ => return false,
            }
        }
        patterns.len() == actuals.len()
    }

    /// Matches one pattern against each of `actuals`, and gathers what that gives for each pack.
    fn pack<T>(&mut self, actuals: &[T], mut matches: impl FnMut(&mut Self, &T) -> bool) -> bool {
        let packs: Vec<usize> = (0..self.args.len()).filter(|&index| self.is_pack[index]).collect();
        let earlier: Vec<_> = packs.iter().map(|&index| self.args[index].take()).collect();
        let mut gathered = vec![Vec::new(); packs.len()];
        for actual in actuals {
            if !matches(self, actual) {
                return false;
            }
            for (&index, elements) in packs.iter().zip(&mut gathered) {
                elements.extend(self.args[index].take());
            }
        }
        packs.iter().zip(earlier).zip(gathered).all(|((&index, earlier), elements)| {
            self.args[index] = earlier;
            elements.is_empty() || self.bind(index as u32, Arg::Pack(elements.into()))
        })
    }

    /// Matches a parameter against an argument of this type, as a call does.
    fn argument(&mut self, db: &dyn Db, param: Ty, actual: Ty, is_lvalue: bool) -> bool {
        let (pattern, actual) = match *param.kind() {
            TyKind::Reference { to, rvalue: true }
                if is_lvalue
                    && is_bare_param(to)
                    && !matches!(to.kind, TyKind::Param(index) if index < self.first_forwarding) =>
            {
                (to, actual.reference(false))
            }
            TyKind::Reference { to, .. } => (to, actual),
            _ => (param.unqualified(), crate::expr::decayed(actual)),
        };
        let before = self.clone();
        if self.ty(pattern, actual, true) {
            return true;
        }
        // A specialization of a template may be a base of the argument.
        let (pattern, actual) = pattern.pointee().zip(actual.pointee()).unwrap_or((pattern, actual));
        let mut pending: Vec<Entity> = actual.as_class().into_iter().collect();
        while let Some(class) = pending.pop() {
            for base in &bases(db, class, ()).value {
                self.clone_from(&before);
                if self.ty(pattern, TyKind::Class(base.class).into(), true) {
                    return true;
                }
                pending.push(base.class);
            }
        }
        false
    }
}

/// Whether the first function template is more specialized, for a call with `count` arguments.
pub(crate) fn is_more_specialized(db: &dyn Db, a: Entity, b: Entity, count: usize) -> bool {
    let params = |template| {
        let all = declared_type(db, template, ()).value.as_function().map_or(&[][..], |ty| &ty.params);
        let is_pack = all.last().is_some_and(|ty| matches!(ty.kind(), TyKind::Expansion(_)));
        if is_pack { all } else { &all[..count.min(all.len())] }
    };
    let (x, y) = (params(a), params(b));
    let covers = |template, patterns: &[Ty], actuals: &[Ty]| {
        let strip = |&ty: &Ty| match *ty.kind() {
            TyKind::Expansion(inner) => TyKind::Expansion(inner.without_reference().unqualified()).into(),
            _ => ty.without_reference().unqualified(),
        };
        let (patterns, mut actuals): (Vec<Ty>, Vec<Ty>) =
            (patterns.iter().map(strip).collect(), actuals.iter().map(strip).collect());
        // Two fixed types have been ranked by their conversions already.
        for (pattern, actual) in
            patterns.iter().zip(&mut actuals).filter(|(p, a)| !p.is_dependent() && !a.is_dependent())
        {
            *actual = *pattern;
        }
        Deduction { is_ordering: true, ..Deduction::new(db, template) }
            .list(&as_args(&patterns), &as_args(&actuals))
    };
    let is_narrower = |(&a, &b): (&Ty, &Ty)| match (a.kind(), b.kind()) {
        (TyKind::Reference { rvalue: false, .. }, TyKind::Reference { rvalue: true, .. }) => true,
        (TyKind::Reference { to: p, rvalue: x }, TyKind::Reference { to: q, rvalue: y }) => {
            x == y && p.qualifiers() != q.qualifiers() && p.qualifiers().contains(q.qualifiers())
        }
        _ => false,
    };
    covers(b, y, x)
        && (!covers(a, x, y) || (x.iter().zip(y).any(is_narrower) && !y.iter().zip(x).any(is_narrower)))
}

impl Checker<'_> {
    /// Deduces a function template's arguments by `matches`, which gets its type with the explicit
    /// ones in place. A substitution failure is reported.
    fn substitute_function(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        pos: Pos,
        matches: impl FnOnce(&mut Self, &mut Deduction, &FunctionType) -> bool,
    ) -> Option<Entity> {
        let db = self.db;
        let mut deduction = Deduction::new(db, template);
        let given = distribute(db, template, explicit.to_vec())?;
        // Deduction may add to a pack that is given.
        let with_rest = |(given, open): (&Option<Arg>, Arg)| match (given, open) {
            (Some(Arg::Pack(first)), Arg::Pack(rest)) => Arg::Pack([&first[..], &rest[..]].concat().into()),
            (given, open) => given.clone().unwrap_or(open),
        };
        let open = given.iter().zip(placeholders(db, template)).map(with_rest);
        let pattern = if explicit.is_empty() { template } else { template.with_args(Some(open.collect())) };
        let pattern = self.take(declared_type(db, pattern, ()), pattern, pos);
        if pattern.has_error() || !matches(self, &mut deduction, pattern.as_function()?) {
            return None;
        }
        let joined = |(given, deduced): (Option<Arg>, Option<Arg>)| match (given, deduced) {
            (Some(Arg::Pack(first)), Some(Arg::Pack(rest))) => Some(Arg::Pack([first, rest].concat().into())),
            (given, deduced) => given.or(deduced),
        };
        let function = self.complete_args(
            template,
            given.into_iter().zip(deduction.finish(db, template)).map(joined).collect(),
            pos,
        )?;
        (!self.substituted_type(function, pos).has_error()).then_some(function)
    }

    /// The same, where a failure is no error.
    fn deduce_function(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        pos: Pos,
        matches: impl FnOnce(&mut Self, &mut Deduction, &FunctionType) -> bool,
    ) -> Option<Entity> {
        self.attempt(|cx| cx.substitute_function(template, explicit, pos, matches))?
    }

    /// Why substitution fails for a call, if that is what rules the template out.
    pub fn substitution_failure(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        args: &[Operand],
        pos: Pos,
    ) -> Option<Problem> {
        let count = self.error_count();
        self.substitute_function(template, explicit, pos, |cx, deduction, pattern| {
            cx.deduce_arguments(deduction, pattern, args)
        });
        self.body.problems.drain(count..).find(Problem::is_error)
    }

    pub fn deduce_call(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        args: &[Operand],
        pos: Pos,
    ) -> Option<Entity> {
        self.deduce_function(template, explicit, pos, |cx, deduction, pattern| {
            cx.deduce_arguments(deduction, pattern, args)
        })
    }

    pub(super) fn deduce_arguments(
        &mut self,
        deduction: &mut Deduction,
        pattern: &FunctionType,
        mut rest: &[Operand],
    ) -> bool {
        for (index, &param) in pattern.params.iter().enumerate() {
            match *param.kind() {
                TyKind::Expansion(inner) if index + 1 == pattern.params.len() => {
                    return deduction
                        .pack(rest, |deduction, arg| self.deduce_argument(deduction, inner, arg));
                }
                TyKind::Expansion(_) => {}
                _ if rest.split_off_first().is_none_or(|arg| self.deduce_argument(deduction, param, arg)) => {
                }
                _ => return false,
            }
        }
        rest.is_empty() || pattern.variadic
    }

    fn deduce_argument(&mut self, deduction: &mut Deduction, param: Ty, arg: &Operand) -> bool {
        match arg {
            _ if !param.is_deducible() => true,
            Operand::Expr(expr) => deduction.argument(
                self.db,
                param,
                self.ty(*expr),
                self.body[*expr].category == Category::LValue,
            ),
            // Of several functions, one decides only if no other fits.
            Operand::Overloads(set) => {
                let only = self.only_function(set);
                if only.is_none()
                    && set.functions.iter().any(|function| function.entity().is_template(self.db))
                {
                    return true;
                }
                let fit = |&function: &Function| {
                    let ty = self.type_as_value(function);
                    let ty = self.method_pointer_type(function).unwrap_or(if set.is_address {
                        ty.pointer()
                    } else {
                        ty
                    });
                    let mut trial = deduction.clone();
                    trial.argument(self.db, param, ty, !set.is_address).then_some(trial)
                };
                let mut fits: Vec<_> = only
                    .as_ref()
                    .map_or(&set.functions[..], std::slice::from_ref)
                    .iter()
                    .filter_map(fit)
                    .collect();
                fits.dedup_by(|a, b| a.args == b.args);
                if let [_] = fits[..] {
                    *deduction = fits.remove(0);
                    return true;
                }
                only.is_none()
            }
            Operand::List(list) => {
                let element = match *param.without_reference().kind() {
                    TyKind::Array(element, _) => Some(element),
                    TyKind::ParamArray(element, index) => {
                        let length = Arg::Int(list.elements.len() as i128, Arithmetic::ULong.into());
                        if list.elements.is_empty() || !deduction.bind(index, length) {
                            return false;
                        }
                        Some(element)
                    }
                    _ => self.list_element(param),
                };
                element.is_none_or(|element| {
                    list.elements.iter().all(|each| self.deduce_argument(deduction, element, &each.value))
                })
            }
        }
    }

    /// The specialization that has exactly this type.
    pub fn deduce_by_type(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        ty: &FunctionType,
        pos: Pos,
    ) -> Option<Entity> {
        let matches = |_: &mut Self, deduction: &mut Deduction, pattern: &FunctionType| {
            deduction.forwards = true;
            (pattern.result.has_auto() || deduction.ty(pattern.result, ty.result, false))
                && deduction.list(&as_args(&pattern.params), &as_args(&ty.params))
        };
        let function = self.deduce_function(template, explicit, pos, matches)?;
        let found = declared_type(self.db, function, ()).value.as_function()?;
        (found.params == ty.params
            && found.qualifiers == ty.qualifiers
            && (found.result == ty.result || found.result.has_auto()))
        .then_some(function)
    }

    /// The specialization of a conversion function template that yields `to`.
    pub fn deduce_conversion(&mut self, template: Entity, to: Ty, pos: Pos) -> Option<Entity> {
        self.deduce_function(template, &[], pos, |_, deduction, pattern| {
            let (result, target) = (pattern.result.without_reference(), to.without_reference());
            match pattern.result.is_reference() && to.is_reference() {
                true => deduction.ty(result, target, true),
                false => deduction.ty(crate::expr::decayed(result), target.unqualified(), true),
            }
        })
    }

    /// The type that `declared`, which holds `auto`, becomes for this initializer.
    pub fn deduce_auto(&mut self, declared: Ty, init: ExprId) -> Ty {
        let Expr { ty: actual, category, .. } = self.body[init];
        let mut deduction = Deduction::of_packs(vec![false]);
        fn substitute(ty: Ty, deduced: Ty) -> Ty {
            match *ty.kind() {
                TyKind::Pointer(to) => substitute(to, deduced).pointer().qualified(ty.qualifiers()),
                TyKind::Reference { to, rvalue } => substitute(to, deduced).reference(rvalue),
                _ => deduced.qualified(ty.qualifiers()),
            }
        }
        let is_deduced = deduction.argument(self.db, declared, actual, category == Category::LValue);
        match deduction.args[0] {
            _ if actual.is_error() => actual,
            Some(Arg::Type(deduced)) if is_deduced => substitute(declared, deduced),
            _ => self.invalid_type(
                self.pos(init),
                format!("cannot deduce {} from {}", self.show(declared), self.show(actual)),
            ),
        }
    }
}
